package oauth_test

import (
	"strings"
	"sync"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/wire"
)

func TestATokenThatHasRunOutIsRefreshedBeforeItIsSent(t *testing.T) {
	g := GuardSound(t)
	g.Lifetime = -1
	b := Open(t, g.Person, automatic).Add(g.Server)
	b.Text("s", "echo", "")
	Eventually(t, "it is logged", func() bool { return strings.Contains(b.Log("s"), "in result tools/call") })
	Equal(t, strings.Count(b.Log("s"), "HTTP/1.1 401"), 1)
	Equal(t, g.Seen("token")[1].Get("grant_type"), "refresh_token")
}

func TestProcessesRaceSafelyOnARotatingRefreshToken(t *testing.T) {
	g := Guard(t, mcptest.Handler(mcptest.Options{Revision: wire.Revision20260728, Capabilities: "{}"}))
	first := g.SignedIn()
	all := []*Bench{first, Open(t, At(first.Home)), Open(t, At(first.Home)), Open(t, At(first.Home))}
	for round := range 4 {
		var calls sync.WaitGroup
		for _, b := range all {
			calls.Go(func() { b.Text("s", "echo", "") })
		}
		calls.Wait()
		Equal(t, len(g.Seen("token")), 1+round)
		revokeAccess(g)
	}
}

func TestOnlyARevokedRefreshTokenIsForgotten(t *testing.T) {
	g := GuardSound(t)
	b := g.SignedIn()
	g.With(func() { clear(g.Access); g.Down = true })
	Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageHTTP), "503")
	g.With(func() { g.Down = false })
	b.Text("s", "echo", "")

	g.With(func() { clear(g.Access); clear(g.Refresh) })
	b = b.Restart(g.Person)
	Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageAuth), "expired or was revoked", "Sign in again")
	Equal(t, authStatus(b).State, oauth.Expired)
	Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
	Equal(t, len(g.Seen("register")), 1)
}
