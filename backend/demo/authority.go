package demo

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"patchbay/backend/platform"
)

// The one client that needs no registration. Its secret guards nothing.
const (
	ClientID     = "demo"
	ClientSecret = "demo-secret"
)

const (
	shopScope   = "shop"
	cancelScope = "orders:cancel"

	resourceMetadataPath = "/.well-known/oauth-protected-resource/mcp"
	largestForm          = 64 << 10
)

var scopeMeanings = map[string]string{shopScope: "Browse the shop and place orders", cancelScope: "Cancel orders"}

// authority is an authorization server that lets anyone in, and forgets them when it ends.
type authority struct {
	key []byte

	mu      sync.Mutex
	clients map[string]client
	asked   map[string]*approval // by the id in the consent form
	codes   map[string]*approval
	access  map[string]*approval
	refresh map[string]*approval // spent ones too, so that their reuse shows
}

type client struct {
	Name         string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"` // none allows any on loopback
}

// approval is one consent, and the family of tokens that comes of it.
type approval struct {
	request url.Values
	subject string
	refresh string // the one that is not spent
	revoked bool
}

// WithOAuth puts the demo at /mcp behind an authorization server at the same address.
func WithOAuth(shop http.Handler) http.Handler {
	a := &authority{
		key: []byte(rand.Text() + rand.Text()), clients: map[string]client{ClientID: {Name: "The demo client"}},
		asked: map[string]*approval{}, codes: map[string]*approval{}, access: map[string]*approval{}, refresh: map[string]*approval{},
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", a.guard(shop))
	mux.HandleFunc("GET "+resourceMetadataPath, describeResource)
	mux.HandleFunc("GET /.well-known/oauth-authorization-server", describeIssuer)
	mux.HandleFunc("POST /register", a.register)
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /authorize": a.askConsent, "POST /consent": a.takeConsent, "POST /token": a.token, "POST /revoke": a.revoke,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Body = http.MaxBytesReader(w, r.Body, largestForm); r.ParseForm() != nil {
				refuse(w, "invalid_request", "The form cannot be read.")
				return
			}
			a.mu.Lock()
			defer a.mu.Unlock()
			handle(w, r)
		})
	}
	return OnlyLocal(mux.ServeHTTP)
}

func issuerOf(r *http.Request) string   { return "http://" + r.Host }
func resourceOf(r *http.Request) string { return issuerOf(r) + "/mcp" }

func describeResource(w http.ResponseWriter, r *http.Request) {
	writeJSON(w, http.StatusOK, map[string]any{
		"resource": resourceOf(r), "resource_name": "Demo tea shop", "authorization_servers": []string{issuerOf(r)}, "scopes_supported": []string{shopScope},
	})
}

func describeIssuer(w http.ResponseWriter, r *http.Request) {
	issuer := issuerOf(r)
	writeJSON(w, http.StatusOK, map[string]any{
		"issuer": issuer, "authorization_endpoint": issuer + "/authorize", "token_endpoint": issuer + "/token",
		"registration_endpoint": issuer + "/register", "revocation_endpoint": issuer + "/revoke",
		"scopes_supported": []string{shopScope, cancelScope}, "response_types_supported": []string{"code"},
		"grant_types_supported":                 []string{"authorization_code", "refresh_token", "client_credentials"},
		"token_endpoint_auth_methods_supported": []string{"none", "client_secret_basic", "client_secret_post"},
		"code_challenge_methods_supported":      []string{"S256"}, "authorization_response_iss_parameter_supported": true,
	})
}

func (a *authority) register(w http.ResponseWriter, r *http.Request) {
	var asked client
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, largestForm)).Decode(&asked)
	if err != nil || len(asked.RedirectURIs) == 0 || slices.ContainsFunc(asked.RedirectURIs, func(uri string) bool { return !onLoopback(uri) }) {
		refuse(w, "invalid_redirect_uri", "Send JSON with redirect_uris, all on loopback.")
		return
	}
	id := "client-" + rand.Text()[:10]
	a.mu.Lock()
	a.clients[id] = asked
	a.mu.Unlock()
	writeJSON(w, http.StatusCreated, map[string]any{
		"client_id": id, "client_name": asked.Name, "redirect_uris": asked.RedirectURIs, "token_endpoint_auth_method": "none",
	})
}

func onLoopback(uri string) bool {
	parsed, err := platform.WebURL(uri)
	return err == nil && platform.Loopback(parsed.Hostname())
}

func refuse(w http.ResponseWriter, code, description string) {
	status := http.StatusBadRequest
	if code == "invalid_client" {
		status = http.StatusUnauthorized
	}
	writeJSON(w, status, map[string]any{"error": code, "error_description": description})
}

func writeJSON(w http.ResponseWriter, status int, document map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(document)
}
