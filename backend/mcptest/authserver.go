package mcptest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Authority is an authorization server at /tenant, in front of an MCP server.
// It rotates refresh tokens and holds clients to PKCE and to the resource.
type Authority struct {
	Next http.Handler // the MCP server

	mu sync.Mutex
	// Change these through With once it is serving.
	Metadata  map[string]any // laid over its own; nil removes a member
	Resource  map[string]any // the same for the protected resource metadata
	Lifetime  int            // expires_in
	Needs     string         // a scope that the MCP server insists on
	Withholds string         // a scope that it never grants
	Down      bool           // the token endpoint answers 503
	Requests  map[string][]url.Values
	Access    map[string]string // the scopes of each valid token
	Refresh   map[string]string
	Issued    []string // every secret that it has handed out
	codes     map[string]url.Values
}

// NewAuthority returns a sound one.
func NewAuthority(next http.Handler) *Authority {
	return &Authority{
		Next: next, Lifetime: 3600, Requests: map[string][]url.Values{},
		Access: map[string]string{}, Refresh: map[string]string{}, codes: map[string]url.Values{},
	}
}

// With reads or changes it while nothing else does.
func (a *Authority) With(use func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	use()
}

// Seen returns the parameters of each request to an endpoint, such as "token".
func (a *Authority) Seen(endpoint string) (seen []url.Values) {
	a.With(func() { seen = slices.Clone(a.Requests[endpoint]) })
	return seen
}

func (a *Authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	allowed := false
	a.With(func() { allowed = a.serve(w, r, "http://"+r.Host) })
	if allowed {
		a.Next.ServeHTTP(w, r)
	}
}

func (a *Authority) serve(w http.ResponseWriter, r *http.Request, base string) (allowed bool) {
	endpoint, ours := strings.CutPrefix(r.URL.Path, "/tenant/")
	if ours {
		_ = r.ParseForm()
		r.Form["headers"] = slices.Collect(maps.Keys(r.Header))
		a.Requests[endpoint] = append(a.Requests[endpoint], r.Form)
	}
	switch issuer := base + "/tenant"; endpoint {
	case "/described":
		writeJSON(w, http.StatusOK, map[string]any{"resource": base + "/mcp", "authorization_servers": []string{issuer}, "scopes_supported": []string{"read"}}, a.Resource)
	case ".well-known/openid-configuration":
		writeJSON(w, http.StatusOK, map[string]any{
			"issuer": issuer, "authorization_endpoint": issuer + "/authorize", "token_endpoint": issuer + "/token",
			"registration_endpoint": issuer + "/register", "revocation_endpoint": issuer + "/revoke",
			"code_challenge_methods_supported": []string{"S256"}, "authorization_response_iss_parameter_supported": true,
		}, a.Metadata)
	case "register":
		writeJSON(w, http.StatusCreated, map[string]any{"client_id": rand.Text(), "client_secret": a.issue(), "token_endpoint_auth_method": "client_secret_post"})
	case "authorize":
		code := a.issue()
		a.codes[code] = r.Form
		http.Redirect(w, r, r.Form.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": r.Form["state"], "iss": {issuer}}.Encode(), http.StatusFound)
	case "token":
		a.token(w, r.Form)
	case "revoke":
		delete(a.Access, r.Form.Get("token"))
		delete(a.Refresh, r.Form.Get("token"))
	case "/mcp", "/messages":
		scopes, valid := a.Access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
		challenge, status := `Bearer resource_metadata="`+base+`/described"`, http.StatusUnauthorized
		if valid && strings.Contains(scopes, a.Needs) {
			return true
		} else if valid {
			challenge, status = challenge+`, error="insufficient_scope", scope="`+a.Needs+`"`, http.StatusForbidden
		}
		w.Header().Set("WWW-Authenticate", challenge)
		w.WriteHeader(status)
	default:
		http.NotFound(w, r)
	}
	return false
}

func (a *Authority) token(w http.ResponseWriter, form url.Values) {
	if a.Down {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	scopes, valid := form.Get("scope"), true
	switch form.Get("grant_type") {
	case "authorization_code":
		asked, hash := a.codes[form.Get("code")], sha256.Sum256([]byte(form.Get("code_verifier")))
		scopes, valid = asked.Get("scope"), asked.Get("code_challenge") == base64.RawURLEncoding.EncodeToString(hash[:]) && asked.Get("resource") == form.Get("resource")
		delete(a.codes, form.Get("code"))
	case "refresh_token":
		scopes, valid = a.Refresh[form.Get("refresh_token")]
		delete(a.Refresh, form.Get("refresh_token"))
	}
	if !valid {
		writeJSON(w, http.StatusBadRequest, map[string]any{"error": "invalid_grant"})
		return
	}
	scopes = strings.Join(slices.DeleteFunc(strings.Fields(scopes), func(scope string) bool { return scope == a.Withholds }), " ")
	access, refresh := a.issue(), a.issue()
	a.Access[access], a.Refresh[refresh] = scopes, scopes
	writeJSON(w, http.StatusOK, map[string]any{"access_token": access, "refresh_token": refresh, "token_type": "Bearer", "expires_in": a.Lifetime, "scope": scopes})
}

func (a *Authority) issue() string {
	a.Issued = append(a.Issued, rand.Text())
	return a.Issued[len(a.Issued)-1]
}

func writeJSON(w http.ResponseWriter, status int, layers ...map[string]any) {
	document := map[string]any{}
	for _, layer := range layers {
		maps.Copy(document, layer)
	}
	maps.DeleteFunc(document, func(_ string, value any) bool { return value == nil })
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(document)
}
