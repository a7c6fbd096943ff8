package oauth

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

const (
	offlineAccess  = "offline_access"
	jwtBearerGrant = "urn:ietf:params:oauth:grant-type:jwt-bearer"
)

// tokenCall is the x/oauth2 call for one type of grant.
type tokenCall func(ctx context.Context, client oauth2.Config) (*oauth2.Token, error)

// withoutPerson is the call for client credentials. Another grant_type in params makes
// it serve the grants by assertion too, which x/oauth2 has no call for.
func withoutPerson(scopes []string, params url.Values) tokenCall {
	return func(ctx context.Context, client oauth2.Config) (*oauth2.Token, error) {
		request := clientcredentials.Config{
			ClientID: client.ClientID, ClientSecret: client.ClientSecret, TokenURL: client.Endpoint.TokenURL, AuthStyle: client.Endpoint.AuthStyle,
			Scopes: scopes, EndpointParams: params,
		}
		return request.Token(ctx)
	}
}

// redeem asks the grant's token endpoint for tokens, and returns the grant with them.
func (c *Client) redeem(ctx context.Context, title string, before grant, more url.Values, call tokenCall) (*grant, error) {
	params := c.settings.extras(before.Authority)
	maps.Copy(params, more)
	token, err := c.requestToken(ctx, title, before, call, params)
	if err != nil {
		return nil, err
	}
	after := before
	after.Access, after.Refresh = token.AccessToken, cmp.Or(token.RefreshToken, before.Refresh)
	after.Bound, after.IssuedAt, after.ExpiresAt = before.Key != "" && strings.EqualFold(token.TokenType, "DPoP"), time.Now(), token.Expiry
	if idToken, _ := token.Extra("id_token").(string); idToken != "" {
		after.IDToken = idToken
	}
	if scope, _ := token.Extra("scope").(string); scope != "" {
		after.Granted = grantedIn(scope, before.Requested)
	} else if after.Granted == nil {
		after.Granted = before.Requested
	}
	return &after, nil
}

// grantedIn reads a response's scopes. Slack and GitHub put commas between them.
func grantedIn(scope string, requested []string) []string {
	if strings.Contains(scope, " ") || slices.Contains(requested, scope) {
		return strings.Fields(scope)
	}
	return strings.Split(scope, ",")
}

// requestToken makes one token request of any grant type, with params added to it.
func (c *Client) requestToken(ctx context.Context, title string, as grant, call tokenCall, params url.Values) (*oauth2.Token, error) {
	recorder := c.newRecorder(as.Authority.Inside)
	recorder.Transport = withParams(lenient(c.withProof(recorder.Transport, as.Key, "")), params)
	c.Learn("client_secret", as.Client.Secret) // a refusal may repeat what it was sent
	client := oauth2.Config{ClientID: as.Client.ID, Endpoint: oauth2.Endpoint{TokenURL: as.Authority.TokenURL, AuthStyle: oauth2.AuthStyleInParams}}
	switch as.Client.Method {
	case methodBasic:
		client.ClientSecret, client.Endpoint.AuthStyle = as.Client.Secret, oauth2.AuthStyleInHeader
		c.Learn("client_credentials", url.QueryEscape(as.Client.ID)+":"+url.QueryEscape(as.Client.Secret))
	case methodPost:
		client.ClientSecret = as.Client.Secret
		params.Del("client_secret") // the client's own wins over an extra parameter
	}
	var token *oauth2.Token
	var err error
	for range 2 { // the first may only fetch a DPoP nonce
		if err := addAssertion(params, as); err != nil {
			return nil, c.trace.failed(title, wire.AsFailure(err, wire.StageSettings))
		}
		token, err = call(context.WithValue(ctx, oauth2.HTTPClient, &recorder.Client), client)
		if errorCode(err) != "use_dpop_nonce" {
			break
		}
	}
	if err == nil {
		c.trace.note(recorder.step(title, "Got a token of the type "+token.Type(), nil))
		return token, nil
	}
	failure := tokenFailure(err)
	c.trace.note(recorder.step(title, "", errors.New(failure.Message)))
	return nil, failure
}

// tokenFailure tells a refusal from an outage, which no sign-in would mend.
func tokenFailure(err error) *wire.Failure {
	failure := failf("the token request failed: %v", err).WithHint("The sign-in trace (--verbose) shows the exchange. Nothing stored was changed.")
	failure.Cause = err
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// Not its body, which may repeat what we sent.
		reason := strings.TrimSuffix(cmp.Or(refusal.ErrorCode, refusal.Response.Status)+": "+refusal.ErrorDescription, ": ")
		failure.Message, failure.Hint = "the authorization server refused the token request: "+reason, cmp.Or(tokenHints[refusal.ErrorCode], failure.Hint)
		status := refusal.Response.StatusCode
		if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || slices.Contains(outageCodes, refusal.ErrorCode) {
			failure.Stage, failure.Status, failure.Message = wire.StageHTTP, status, "the authorization server cannot give a token now: "+reason
		}
	} else if lost, ok := errors.AsType[*url.Error](err); ok && !errors.Is(err, errPrivate) && !errors.Is(err, errCleartext) {
		failure.Stage, failure.Status, failure.Message = wire.StageConnect, 0, "the authorization server gave no answer to the token request: "+lost.Err.Error()
	}
	return failure
}

// outageCodes are OAuth's and Slack's, which sends them with the status 200.
var outageCodes = []string{"temporarily_unavailable", "server_error", "internal_error", "service_unavailable", "ratelimited"}

const (
	clientHint   = "Check the client id and its secret or key, which may have expired (--client-id, --client-secret)."
	resourceHint = "The authorization server does not know this resource: in the server's OAuth settings, give another, or none to leave it out (--resource none)."
)

var tokenHints = map[string]string{
	"invalid_client":      clientHint,
	"unauthorized_client": clientHint + " The client must also be allowed this grant.", // Keycloak's for a wrong secret
	"invalid_client_id":   clientHint,                                                  // Slack
	"bad_client_secret":   clientHint,                                                  // Slack
	"invalid_scope":       "Check the scopes in the server's OAuth settings (--scope).",
	"invalid_target":      resourceHint,
	"invalid_resource":    resourceHint, // Entra ID
}

func errorCode(err error) string {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return refusal.ErrorCode
	}
	return ""
}

// obtainAlone gets a token by a grant that needs no person. Call it exclusively.
func (c *Client) obtainAlone(ctx context.Context, refusal *challenge, earlier *grant) (*grant, error) {
	c.beginTrace()
	next := grant{Kind: c.settings.Grant}
	var err error
	// The settings' secrets stay with the issuer that they were first shown to.
	if earlier != nil {
		next.Authority = earlier.Authority
	} else if next.Authority, err = c.discover(ctx, refusal.metadataURL); err != nil {
		return nil, err
	}
	next.Client, _ = c.settings.givenIdentity(next.Authority)
	next.Requested = c.settings.scopesFor(next.Authority, refusal, earlier)
	if next.Key, err = c.settings.keyFor(next.Authority, refusal, earlier); err != nil {
		return nil, err
	}
	var params url.Values
	switch c.settings.Grant {
	case config.JWTBearer:
		params = url.Values{"grant_type": {jwtBearerGrant}, "assertion": {c.settings.Assertion}}
	case config.Enterprise:
		assertion, err := c.exchangeIDToken(ctx, next)
		if err != nil {
			return nil, err
		}
		params = url.Values{"grant_type": {jwtBearerGrant}, "assertion": {assertion}}
	}
	held, err := c.redeem(ctx, "Get a token", next, nil, withoutPerson(next.Requested, params))
	if err != nil {
		return nil, err
	}
	held = held.succeeding(c.grants.grant.Load())
	return held, c.adopt(ctx, held)
}

// exchangeIDToken has the identity provider vouch for the user (RFC 8693).
func (c *Client) exchangeIDToken(ctx context.Context, target grant) (string, error) {
	provider := grant{
		Authority: authority{TokenURL: c.settings.IdPTokenURL},
		Client:    identity{ID: c.settings.IdPClientID, Secret: c.settings.IdPClientSecret},
	}
	provider.Client.Method = methodFor(provider.Client, provider.Authority)
	params := url.Values{
		"grant_type":           {"urn:ietf:params:oauth:grant-type:token-exchange"},
		"requested_token_type": {"urn:ietf:params:oauth:token-type:id-jag"},
		"subject_token_type":   {"urn:ietf:params:oauth:token-type:id_token"},
		"subject_token":        {c.settings.Assertion},
		"audience":             {target.Authority.Issuer},
	}
	if target.Authority.Resource != config.NoResource {
		params.Set("resource", target.Authority.Resource)
	}
	token, err := c.requestToken(ctx, "Exchange the ID token", provider, withoutPerson(target.Requested, params), url.Values{})
	if err != nil {
		return "", err
	}
	return token.AccessToken, nil
}
