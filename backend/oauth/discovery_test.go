package oauth_test

import (
	"errors"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/oauth"
)

func TestBadMetadataIsRefusedBeforeAnyBrowser(t *testing.T) {
	cases := []struct {
		metadata, resource map[string]any
		says               string
	}{
		{map[string]any{"code_challenge_methods_supported": nil}, nil, "does not offer PKCE"},
		{map[string]any{"issuer": "https://other.example"}, nil, "its issuer is"},
		{map[string]any{"authorization_endpoint": "javascript:alert(1)"}, nil, "authorization_endpoint"},
		{map[string]any{"token_endpoint": "http://auth.example/token"}, nil, "neither https"},
		{nil, map[string]any{"resource": "https://other.example/mcp"}, "is not this server"},
		{map[string]any{"registration_endpoint": nil}, nil, "a client id is needed"},
	}
	for _, c := range cases {
		g := GuardSound(t)
		g.Metadata, g.Resource = c.metadata, c.resource
		b := Open(t, g.Person).Add(g.Server)
		err := b.Pool.SignIns.Login(t.Context(), b.Ref("s"))
		Contains(t, err.Error(), c.says)
		Equal(t, authStatus(b).NeedsClient, errors.Is(err, oauth.ErrNeedsClient))
		Equal(t, g.Opened.Load(), 0)
	}
}

func TestOverridesReplaceDiscovery(t *testing.T) {
	g := GuardSound(t)
	g.Metadata = map[string]any{"code_challenge_methods_supported": nil}
	issuer := strings.TrimSuffix(g.Server.URL, "/mcp") + "/tenant"
	g.Server.OAuth = config.OAuth{Resource: config.NoResource, AuthorizationURL: issuer + "/authorize", TokenURL: issuer + "/token", RegistrationURL: issuer + "/register"}
	g.SignedIn().Text("s", "echo", "")
	Equal(t, g.Seen("authorize")[0].Has("resource") || g.Seen("token")[0].Has("resource"), false)
}
