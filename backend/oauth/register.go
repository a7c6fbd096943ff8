package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// The ways for a client to prove itself to a token endpoint.
const (
	methodNone  = "none"
	methodBasic = "client_secret_basic"
	methodPost  = "client_secret_post"
	methodKey   = "private_key_jwt"
)

func methodFor(client identity, at authority) string {
	switch {
	case client.KeyFile != "":
		return methodKey
	case client.Secret == "":
		return methodNone
	case slices.Contains(at.Methods, methodPost) && !slices.Contains(at.Methods, methodBasic):
		return methodPost
	}
	return methodBasic
}

// identify picks the client for a sign-in: the user's, the one that this issuer
// already knows, or a new one. Nothing of one issuer's is shown to another.
func (c *Client) identify(ctx context.Context, at authority, earlier *grant, redirectURI string, scopes []string) (identity, error) {
	const title = "Client"
	known := earlier != nil && sameIssuer(earlier.Authority.Issuer, at.Issuer)
	client, given := c.settings.givenIdentity(at)
	switch {
	case c.settings.ClientID != "" && earlier != nil && !known:
		return client, c.trace.failed(title, failf("the client %s was set up for %s, but the server now names the issuer %s", client.ID, earlier.Authority.Issuer, at.Issuer).
			WithHint("If that is expected, sign out, and give the client id that the new issuer knows."))
	case given:
	case known && earlier.Client.serves(redirectURI):
		client = earlier.Client
		// An issuer may hold a client to the scopes that it registered. If it takes no new one, the old one may yet do.
		if client.Dynamic && at.RegistrationURL != "" && !includes(earlier.Requested, scopes) {
			if wider, err := c.register(ctx, at, redirectURI, scopes); !errors.Is(err, ErrNeedsClient) {
				return wider, err
			}
		}
	case at.RegistrationURL != "":
		return c.register(ctx, at, redirectURI, scopes)
	default:
		return client, c.trace.failed(title, c.needsClient("the authorization server offers no dynamic registration", at, redirectURI))
	}
	c.trace.note(Step{Title: title, OK: true, Detail: "Signing in as " + client.ID + " (" + client.Method + ")"})
	return client, nil
}

func (c *Client) needsClient(reason string, at authority, redirectURI string) *wire.Failure {
	if at.takesClientURL {
		failure := failf("%s, so a client metadata URL or a client id is needed", reason)
		failure.Cause = errNeedsClientURL
		return failure.WithHint("Publish a client ID metadata document with the redirect URI " + redirectURI +
			", then give its https address (--client-metadata-url). Or give a client that is registered there (--client-id, --client-secret).")
	}
	if c.settings.ClientMetadataURL != "" {
		reason = "client metadata URLs are not taken there, and " + reason
	}
	failure := failf("%s, so a client id is needed", reason)
	failure.Cause = ErrNeedsClient
	return failure.WithHint("Register a client there with the redirect URI " + redirectURI + ", then give its id and any secret (--client-id, --client-secret).")
}

// register makes a client by RFC 7591.
func (c *Client) register(ctx context.Context, at authority, redirectURI string, scopes []string) (identity, error) {
	method := methodNone
	for _, choice := range []string{methodPost, methodBasic, methodNone} {
		if slices.Contains(at.Methods, choice) {
			method = choice
		}
	}
	metadata := []string{
		"client_name", `"Patchbay"`, "application_type", `"native"`, "redirect_uris", "[" + wire.Quote(redirectURI) + "]",
		"grant_types", `["authorization_code","refresh_token"]`, "response_types", `["code"]`, "token_endpoint_auth_method", wire.Quote(method),
	}
	if len(scopes) > 0 {
		metadata = append(metadata, "scope", wire.Quote(strings.Join(scopes, " ")))
	}
	recorder := c.newRecorder(at.Inside)
	document, err := fetch(ctx, recorder, http.MethodPost, at.RegistrationURL, wire.Object(metadata...))
	answer, refused := errors.AsType[absence](err)
	if refused {
		err = errors.New(string(answer))
	}
	if refused && len(scopes) > 0 {
		// Some issuers refuse to register a scope that they would grant.
		c.trace.note(recorder.step("Register a client", "Refused with scopes, so trying without", err))
		return c.register(ctx, at, redirectURI, nil)
	}
	client := identity{ID: document.Get("client_id").String(), Secret: document.Get("client_secret").Str, Dynamic: true, RedirectURI: redirectURI}
	client.SecretExpiresAt = document.Get("client_secret_expires_at").Int()
	client.Method = cmp.Or(document.Get("token_endpoint_auth_method").Str, method)
	if client.Secret == "" {
		client.Method = methodNone
	} else if !document.Get("token_endpoint_auth_method").Exists() && !slices.Contains(at.Methods, method) {
		client.Method = methodFor(client, at)
	}
	if err == nil && client.ID == "" {
		err = errors.New("the response has no client_id")
	}
	if ctx.Err() != nil {
		return client, context.Cause(ctx)
	}
	if err != nil {
		c.trace.note(recorder.step("Register a client", at.RegistrationURL, err))
		return client, c.needsClient("registering a client failed ("+err.Error()+")", at, redirectURI)
	}
	c.trace.note(recorder.step("Register a client", "Registered as "+client.ID+" ("+client.Method+")", nil))
	return client, nil
}
