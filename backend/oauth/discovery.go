package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// authority is an authorization server, and what it calls our MCP server.
type authority struct {
	Issuer           string   `json:"issuer"`
	Resource         string   `json:"resource"`    // config.NoResource to leave it out
	MetadataURL      string   `json:"metadataUrl"` // where the MCP server described itself
	Inside           bool     `json:"inside"`      // the MCP server is at a private address
	AuthorizationURL string   `json:"authorizationUrl"`
	TokenURL         string   `json:"tokenUrl"`
	RegistrationURL  string   `json:"registrationUrl"`
	RevocationURL    string   `json:"revocationUrl"`
	Methods          []string `json:"methods"`        // of client authentication
	RefusesOffline   bool     `json:"refusesOffline"` // it offers offline_access, but not to this user or client

	defaultScopes  []string
	offersOffline  bool
	takesClientURL bool
	sendsIssuer    bool
	needsDPoP      bool
	isEntra        bool
	tenantIssuer   string // with tenantPlaceholder, if Issuer stands for many tenants
}

// errAbsent means that an address holds no document, as against a bad one.
var errAbsent = errors.New("no document")

// absence is errAbsent with what the address answered.
type absence string

func (a absence) Error() string { return "no document (" + string(a) + ")" }
func (a absence) Unwrap() error { return errAbsent }

// discover finds the authority in the order that the specification gives.
func (c *Client) discover(ctx context.Context, metadataURL string) (authority, error) {
	found := authority{Resource: c.canonical(), Inside: c.network.inside.Load()}
	issuers, err := c.describeResource(ctx, metadataURL, &found)
	manual := c.settings.TokenURL != "" && (c.settings.AuthorizationURL != "" || !c.settings.interactive())
	if err != nil && !errors.Is(err, errAbsent) && c.settings.Issuer == "" && !manual {
		return found, err
	}
	// A 2025-03-26 server has no such metadata, and is its own issuer.
	guessed := c.settings.Issuer == "" && issuers == nil
	if c.settings.Issuer != "" || guessed {
		issuers = []string{cmp.Or(c.settings.Issuer, origin(c.address))}
	}
	found.Issuer, err = issuers[0], nil
	for _, issuer := range issuers {
		if manual {
			c.trace.note(Step{Title: "Endpoints", OK: true, Detail: "Using those in the server's settings"})
			break
		}
		if err = c.describeIssuer(ctx, issuer, &found); err == nil {
			break
		}
	}
	if errors.Is(err, errAbsent) && guessed {
		base := origin(c.address)
		found.AuthorizationURL, found.TokenURL, found.RegistrationURL, err = base+"/authorize", base+"/token", base+"/register", nil
		c.trace.note(Step{Title: "Endpoints", OK: true, Detail: "There is no metadata, so trying the defaults of 2025-03-26: /authorize, /token and /register"})
	}
	found.Resource = cmp.Or(c.settings.Resource, found.Resource)
	found.AuthorizationURL = cmp.Or(c.settings.AuthorizationURL, found.AuthorizationURL)
	found.TokenURL = cmp.Or(c.settings.TokenURL, found.TokenURL)
	found.RegistrationURL = cmp.Or(c.settings.RegistrationURL, found.RegistrationURL)
	if found.Resource == config.NoResource {
		c.trace.note(Step{Title: "Resource", OK: true, Detail: "Left out as the settings say, against the specification"})
	}
	return found, err
}

// IssuerChanged reports whether the server, having refused a token, no longer
// names the issuer that it came from.
func (c *Client) IssuerChanged(ctx context.Context) bool {
	held, refusal := c.grants.grant.Load(), c.challenge.Load()
	if held == nil || refusal == nil || c.settings.Issuer != "" {
		return false
	}
	named, err := c.describeResource(ctx, refusal.metadataURL, &authority{Inside: c.network.inside.Load()})
	return err == nil && !slices.ContainsFunc(named, func(issuer string) bool { return sameIssuer(issuer, held.Authority.Issuer) })
}

// describeResource reads the protected resource metadata (RFC 9728) and
// returns the issuers that it names.
func (c *Client) describeResource(ctx context.Context, named string, found *authority) (issuers []string, err error) {
	const wellKnown = "/.well-known/oauth-protected-resource"
	base := origin(c.address)
	own := base + wellKnown + strings.TrimPrefix(c.canonical(), base)
	addresses := union([]string{named, strings.TrimSuffix(own+"?"+c.address.RawQuery, "?"), own, base + wellKnown})
	err = c.firstDocument(ctx, "Protected resource metadata", found.Inside, addresses, func(address string, document gjson.Result) (string, error) {
		resource := document.Get("resource").Str
		if c.settings.Resource == "" && !c.within(resource) {
			return "", failf("it describes the resource %q, which is not this server (%s)", resource, c.canonical()).
				WithHint("Correct the server's metadata. If that is another name for this server, set it as the resource in the server's OAuth settings (--resource).")
		}
		if issuers = wire.Strings(document.Get("authorization_servers")); issuers == nil {
			return "", errors.New("it names no authorization_servers")
		}
		found.Resource, found.MetadataURL = resource, address
		found.defaultScopes, found.needsDPoP = wire.Strings(document.Get("scopes_supported")), document.Get("dpop_bound_access_tokens_required").Bool()
		return "The resource " + resource + " takes tokens from " + strings.Join(issuers, ", "), nil
	})
	return issuers, err
}

// within reports whether a resource is the server, or a part of its origin that holds it.
func (c *Client) within(resource string) bool {
	parsed, err := platform.WebURL(resource)
	return err == nil && strings.HasPrefix(c.canonical()+"/", origin(parsed)+strings.TrimSuffix(parsed.EscapedPath(), "/")+"/")
}

// describeIssuer reads the authorization server metadata (RFC 8414, or OpenID's).
func (c *Client) describeIssuer(ctx context.Context, issuer string, found *authority) error {
	const title = "Authorization server metadata"
	parsed, err := platform.WebURL(issuer)
	if err != nil {
		return c.trace.failed(title, failf("the server names the issuer %q, which is not an http or https address", issuer))
	}
	base, path := origin(parsed), strings.TrimSuffix(parsed.EscapedPath(), "/")
	addresses := union([]string{
		base + "/.well-known/oauth-authorization-server" + path, base + "/.well-known/openid-configuration" + path,
		base + path + "/.well-known/openid-configuration",
	})
	return c.firstDocument(ctx, title, found.Inside, addresses, func(_ string, document gjson.Result) (string, error) {
		if err := c.settings.checkIssuer(issuer, document); err != nil {
			return "", err
		}
		found.Issuer, found.Methods = document.Get("issuer").Str, wire.Strings(document.Get("token_endpoint_auth_methods_supported"))
		found.AuthorizationURL, found.TokenURL = document.Get("authorization_endpoint").Str, document.Get("token_endpoint").Str
		found.RegistrationURL, found.RevocationURL = document.Get("registration_endpoint").Str, document.Get("revocation_endpoint").Str
		found.offersOffline = slices.Contains(wire.Strings(document.Get("scopes_supported")), offlineAccess)
		found.takesClientURL = document.Get("client_id_metadata_document_supported").Bool()
		found.sendsIssuer = document.Get("authorization_response_iss_parameter_supported").Bool()
		found.isEntra = document.Get("cloud_instance_name").Exists()
		detail := "The issuer is " + found.Issuer
		if found.Issuer != issuer {
			detail += ". It was named as " + issuer + ", and stricter clients refuse the difference"
		}
		if standsForTenants(issuer, found.Issuer) {
			found.Issuer, found.tenantIssuer = issuer, found.Issuer
		}
		if c.settings.interactive() && !document.Get(pkceMethods).Exists() {
			detail += ". It does not mention PKCE, which is used all the same, since the settings name this issuer"
		}
		return detail, nil
	})
}

func (s settings) checkIssuer(issuer string, document gjson.Result) error {
	if theirs := document.Get("issuer").Str; !sameIssuer(theirs, issuer) && !standsForTenants(issuer, theirs) {
		return fmt.Errorf("its issuer is %q, not %q", theirs, issuer)
	}
	needed := map[string]string{"token_endpoint": s.TokenURL}
	if s.interactive() {
		if err := s.checkPKCE(issuer, document.Get(pkceMethods)); err != nil {
			return err
		}
		needed["authorization_endpoint"] = s.AuthorizationURL
	}
	for name, override := range needed {
		endpoint := cmp.Or(override, document.Get(name).Str)
		if parsed, err := platform.WebURL(endpoint); err != nil || platform.Cleartext(parsed) {
			return fmt.Errorf("its %s, %q, is neither https nor http on this machine", name, endpoint)
		}
	}
	return nil
}

const pkceMethods = "code_challenge_methods_supported"

// checkPKCE takes the user's word for an issuer that is silent on PKCE, as Entra ID and Cognito are.
func (s settings) checkPKCE(issuer string, methods gjson.Result) error {
	if slices.Contains(wire.Strings(methods), "S256") || !methods.Exists() && s.Issuer != "" {
		return nil
	}
	failure := failf("it does not offer PKCE (S256 in %s)", pkceMethods)
	if methods.Exists() {
		return failure.WithHint("Turn on PKCE with S256 at the authorization server.")
	}
	return failure.WithHint("Entra ID and Cognito have PKCE and do not say so. If this issuer has it too, set the issuer to " + issuer + " in the server's OAuth settings (--issuer).")
}

// sameIssuer overlooks a trailing slash, which leads to the very same document.
func sameIssuer(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }

// firstDocument tries addresses until read takes one's document. Its error is
// errAbsent only if each of them answered, and with none.
func (c *Client) firstDocument(ctx context.Context, title string, inside bool, addresses []string, read func(string, gjson.Result) (string, error)) error {
	failure := failf("no %s was found", strings.ToLower(title))
	failure.Cause = errAbsent
	failure.Hint = "Correct the server's metadata, or give the authorization and token URLs in its OAuth settings (--authorization-url, --token-url)."
	for _, address := range addresses {
		if address == "" {
			continue
		}
		client := c.newRecorder(inside)
		document, err := fetch(ctx, client, http.MethodGet, address, "")
		detail := ""
		if err == nil {
			detail, err = read(address, document)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		step := client.step(title, cmp.Or(detail, address), err)
		c.trace.note(step)
		if err == nil {
			return nil
		}
		failure.Evidence += step.Detail + "\n"
		if !errors.Is(err, errAbsent) && failure.Cause != nil {
			failure.Message, failure.Cause = "the "+strings.ToLower(title)+" cannot be used. "+step.Detail, nil
			failure.Hint = cmp.Or(wire.AsFailure(err, wire.StageAuth).Hint, failure.Hint)
		}
	}
	return failure
}

// fetch sends JSON, if any, and returns the JSON object that comes back.
func fetch(ctx context.Context, client *recorder, method, address, body string) (gjson.Result, error) {
	if _, err := platform.WebURL(address); err != nil {
		return gjson.Result{}, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return gjson.Result{}, err
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := client.Do(request)
	if err != nil {
		return gjson.Result{}, withoutURL(err)
	}
	defer func() { _ = response.Body.Close() }()
	received, _ := io.ReadAll(response.Body) // the recorder has it in memory
	text := strings.TrimPrefix(string(received), "\uFEFF")
	switch document := gjson.Parse(text); {
	case response.StatusCode >= http.StatusInternalServerError:
		return gjson.Result{}, errors.New(response.Status)
	case response.StatusCode/100 != 2:
		return gjson.Result{}, absence(strings.TrimSpace(response.Status + " " + document.Get("error").Str + " " + document.Get("error_description").Str))
	case wire.CheckJSON(text) != nil || !document.IsObject():
		return gjson.Result{}, absence("the response is not a JSON object")
	default:
		return document, nil
	}
}
