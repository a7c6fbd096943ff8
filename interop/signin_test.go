//go:build interop

package interop_test

import (
	"net/http"
	"net/url"
	"testing"

	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
)

func TestSignInAtThePythonSDKsIssuer(t *testing.T) {
	needs(t, "python")
	server := listening(t, t.TempDir(), python, source("python/guarded_server.py"))
	for name, c := range map[string]struct{ chosen, granted string }{
		"the server's scope": {"", "orders:read"},
		"the user's scopes":  {"orders:read orders:write", "orders:read orders:write"},
		"a step-up":          {"orders:write", "orders:read orders:write"},
	} {
		t.Run(name, func(t *testing.T) {
			server.OAuth.Scopes, server.OAuth.RedirectURI = c.chosen, mcptest.RedirectURI(t)
			browser := &Guarded{Tamper: func(*url.URL) bool { return true }}
			b := Open(t, browser.Person, func(o *core.Options) { o.Pool.Login.Automatic = true }).Add(server)
			Equal(t, b.Text("s", "scopes", ""), c.granted)

			// A refused token is refreshed, with no browser.
			visits := browser.Opened.Load()
			b.Text("s", "expire", "")
			Equal(t, b.Text("s", "scopes", ""), c.granted)
			Equal(t, browser.Opened.Load(), visits)

			token := Must(b.Pool.SignIns.AccessToken(t.Context(), b.Ref("s")))(t)
			Equal(t, isRefused(t, server.URL, token), false)
			Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t)
			b.Pool.SignIns.RevokeTokens(t.Context())
			Equal(t, b.SignInState("s"), oauth.SignedOut)
			Equal(t, isRefused(t, server.URL, token), true)
		})
	}
}

func isRefused(t *testing.T, address, token string) bool {
	request := Must(http.NewRequestWithContext(t.Context(), http.MethodPost, address, nil))(t)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	Check(t, err)
	defer response.Body.Close()
	return response.StatusCode == http.StatusUnauthorized
}
