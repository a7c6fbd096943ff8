package oauth_test

import (
	"strings"
	"testing"

	. "patchbay/backend/coretest"
)

func TestNamesUnderLocalhostNeedNoResolver(t *testing.T) {
	g := GuardSound(t)
	g.Server.URL = strings.Replace(g.Server.URL, "127.0.0.1", "shop.localhost", 1)
	g.Server.OAuth.RedirectURI = strings.Replace(g.Server.OAuth.RedirectURI, "127.0.0.1", "back.localhost", 1)
	Equal(t, g.SignedIn().Text("s", "echo", ""), "{}")
}
