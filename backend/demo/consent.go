package demo

import (
	"cmp"
	"crypto/rand"
	_ "embed"
	"html"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

//go:embed consent.html
var consentPage string

func (a *authority) askConsent(w http.ResponseWriter, r *http.Request) {
	asker, known := a.clients[r.Form.Get("client_id")]
	back := r.Form.Get("redirect_uri")
	if !known || !onLoopback(back) || asker.RedirectURIs != nil && !slices.Contains(asker.RedirectURIs, back) {
		http.Error(w, "The demo does not know this client or its redirect URI. It forgets its clients when it is restarted: cancel the sign-in and start another.",
			http.StatusBadRequest)
		return
	}
	code, description := checkAccess(r)
	if r.Form.Get("response_type") != "code" || r.Form.Get("code_challenge_method") != "S256" || r.Form.Get("code_challenge") == "" {
		code, description = "invalid_request", "Ask for a code, with PKCE (S256)."
	}
	if code != "" {
		sendBack(w, r, r.Form, url.Values{"error": {code}, "error_description": {description}})
		return
	}
	id := rand.Text()
	a.asked[id] = &approval{request: r.Form, subject: "guest"}
	var scopes strings.Builder
	for _, scope := range scopesIn(r.Form) {
		scopes.WriteString("<li>" + scopeMeanings[scope] + " <code>" + html.EscapeString(scope) + "</code></li>")
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, strings.NewReplacer(
		"{client}", html.EscapeString(cmp.Or(asker.Name, "A client")), "{scopes}", scopes.String(), "{id}", id,
	).Replace(consentPage))
}

func (a *authority) takeConsent(w http.ResponseWriter, r *http.Request) {
	asked := take(a.asked, r.Form.Get("id"))
	switch {
	case asked == nil:
		http.Error(w, "This request has been answered already. Start another sign-in.", http.StatusBadRequest)
	case r.Form.Get("choice") == "approve":
		code := "demo-code-" + rand.Text()
		a.codes[code] = asked
		sendBack(w, r, asked.request, url.Values{"code": {code}})
	default:
		sendBack(w, r, asked.request, url.Values{"error": {"access_denied"}})
	}
}

func sendBack(w http.ResponseWriter, r *http.Request, request, response url.Values) {
	back, _ := url.Parse(request.Get("redirect_uri")) // askConsent has parsed it
	query := back.Query()
	maps.Copy(query, response)
	query["state"], query["iss"] = request["state"], []string{issuerOf(r)}
	back.RawQuery = query.Encode()
	http.Redirect(w, r, back.String(), http.StatusSeeOther)
}

// checkAccess returns the error, if any, in the resource and scopes asked for.
func checkAccess(r *http.Request) (code, description string) {
	if r.Form.Has("resource") && r.Form.Get("resource") != resourceOf(r) {
		return "invalid_target", "The only resource is " + resourceOf(r) + "."
	}
	if slices.ContainsFunc(scopesIn(r.Form), func(scope string) bool { return scopeMeanings[scope] == "" }) {
		return "invalid_scope", "The scopes are " + shopScope + " and " + cancelScope + "."
	}
	return "", ""
}

func scopesIn(request url.Values) []string {
	return strings.Fields(cmp.Or(request.Get("scope"), shopScope))
}

// take removes what may be used only once.
func take(from map[string]*approval, key string) *approval {
	defer delete(from, key)
	return from[key]
}
