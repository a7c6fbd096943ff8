package oauth_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"patchbay/backend/config"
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
	Equal(t, strings.Count(b.Log("s"), "HTTP/1.1 401"), 2) // the probe and initialize, before the sign-in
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

func TestARefreshNamesItsScopesOnlyWhereThatWorks(t *testing.T) {
	for _, c := range []struct {
		withholds, refuses, sent string
	}{
		{"", "", "read write"},
		{"", "read write", "read write;"},
		{"write", "read write", ""},
		{"write", "", ";read write"},
	} {
		var sent []string
		g := bend(t, "token", func(r *http.Request) (refusal members, _ func(members)) {
			if r.FormValue("grant_type") == "refresh_token" {
				if sent = append(sent, r.FormValue("scope")); r.FormValue("scope") == c.refuses {
					refusal = members{"error": "invalid_request"}
				}
			}
			return refusal, nil
		})
		g.Server.OAuth.Scopes, g.Withholds = "read write", c.withholds
		b := g.SignedIn()
		revokeAccess(g)
		b.Text("s", "echo", "")
		g.With(func() { Equal(t, strings.Join(sent, ";"), c.sent) })
	}
}

func TestAnyRefusedRefreshLeadsToASignIn(t *testing.T) {
	for code, signIns := range map[string]int32{
		"invalid_request": 2, "unauthorized_client": 2, "invalid_client": 2, "invalid_refresh_token": 2, "": 2, "temporarily_unavailable": 1,
	} {
		g := bend(t, "token", func(r *http.Request) (refusal members, _ func(members)) {
			if r.FormValue("grant_type") == "refresh_token" {
				refusal = members{"error": code}
			}
			return refusal, nil
		})
		b := g.SignedIn(automatic)
		revokeAccess(g)
		Equal(t, b.Call("s", "echo", "").Outcome == wire.OK, signIns == 2)
		Equal(t, g.Opened.Load(), signIns)
	}
}

func TestARefreshTokenOutlastsAnExpiredClientSecret(t *testing.T) {
	secret := "the-first-secret"
	g := bend(t, "token", func(r *http.Request) (refusal members, _ func(members)) {
		if _, sent, _ := r.BasicAuth(); sent != secret {
			refusal = members{"error": "invalid_client"}
		}
		return refusal, nil
	})
	g.Server.OAuth.ClientID, g.Server.OAuth.ClientSecret = "app", secret
	b := g.SignedIn()
	expire := func(next string) {
		g.With(func() { clear(g.Access); secret = next })
		Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageAuth), "could not be renewed", "may have expired")
		Equal(t, b.SignInState("s"), oauth.Expired)
		status := authStatus(b)
		Equal(t, status.HasToken || status.ExpiresAt != 0 || len(status.Scopes) > 0, false)
	}
	expire("the-second-secret")
	b.Use("s", config.Server{OAuth: config.OAuth{ClientSecret: "the-second-secret"}})
	b.Text("s", "echo", "")
	Equal(t, g.Opened.Load(), 1)

	expire("the-third-secret")
	Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t)
	b.Pool.SignIns.RevokeTokens(t.Context())
	g.With(func() { Equal(t, len(g.Refresh), 0) })
}
