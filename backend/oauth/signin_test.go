package oauth_test

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/servers"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

func automatic(o *core.Options) { o.Pool.Login.Automatic = true }

func revokeAccess(g *Guarded) { g.With(func() { clear(g.Access) }) }

func authStatus(b *Bench) oauth.Status {
	return Must(b.Pool.SignIns.Status(b.T.Context(), b.Ref("s")))(b.T)
}

func TestSigningInLastsAndKeepsItsSecrets(t *testing.T) {
	options := mcptest.Options{}
	for kind, next := range map[config.Transport]http.Handler{config.HTTP: mcptest.Handler(options), config.SSE: mcptest.SSEHandler(options)} {
		g := Guard(t, next)
		g.Server.Transport, g.Server.Headers = kind, []config.Pair{{Name: "X-Tenant", Value: "a"}}
		b := Open(t, g.Person).Add(g.Server)
		Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageAuth), "401", "sign in")
		Equal(t, g.Opened.Load(), 0)

		Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
		token := Must(b.Pool.SignIns.AccessToken(t.Context(), b.Ref("s")))(t)
		b.Text("s", "echo", `{"a":"`+token+`"}`)
		Eventually(t, "the stream that the server pushes on is open", func() bool {
			b.Text("s", "push", `{"line":{"jsonrpc":"2.0","method":"notifications/pushed"}}`)
			return strings.Contains(b.Log("s"), "in notification notifications/pushed")
		})
		status := authStatus(b)
		Equal(t, string(status.State)+" "+strings.Join(status.Scopes, ""), "signedIn read")
		shown := string(Must(json.Marshal(status))(t))
		Contains(t, shown, "/.well-known/oauth-authorization-server/tenant", "404", "grant_type=authorization_code")
		Equal(t, slices.Contains(g.Seen("token")[0]["headers"], "X-Tenant"), false)

		revokeAccess(g)
		b = b.Restart(g.Person)
		Equal(t, b.Text("s", "echo", ""), "{}")
		Equal(t, g.Seen("token")[1].Get("resource"), g.Server.URL)
		Equal(t, g.Opened.Load(), 1)
		Contains(t, FailureOf(t, b.Call("s", "echo", `{"a":"[masked:refresh_token]"}`), wire.StageSettings), "not stored")
		b.Restart().NowhereStored(g.Issued...)
		for _, secret := range g.Issued {
			Equal(t, strings.Contains(shown, secret), false)
		}
	}
}

func TestConcurrentRefusalsMakeOneSignIn(t *testing.T) {
	g := GuardSound(t)
	b := Open(t, g.Person, automatic).Add(g.Server)
	var calls sync.WaitGroup
	for range 10 {
		calls.Go(func() { Equal(t, b.Do("ping", "", "").Outcome, wire.OK) })
	}
	calls.Wait()
	Equal(t, g.Opened.Load(), 1)
}

func TestStepUpKeepsEarlierScopesAndIsBounded(t *testing.T) {
	g := GuardSound(t)
	g.Server.OAuth.Scopes = "mine"
	g.Server.OAuth.Params = []config.Pair{{Name: "audience", Value: "api"}}
	g.Metadata = map[string]any{"scopes_supported": []string{"offline_access"}}
	b := g.SignedIn().Restart(g.Person, automatic)
	g.With(func() { g.Needs = "write" })
	b.Text("s", "echo", "")
	asked := g.Seen("authorize")
	Equal(t, asked[0].Get("scope")+", "+asked[1].Get("scope")+", "+asked[1].Get("audience"), "mine offline_access, mine offline_access write, api")
	Equal(t, len(g.Seen("register")), 2)

	g.With(func() { g.Needs, g.Withholds = "admin", "admin" })
	for range 2 {
		Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageAuth), "were asked for")
	}
	Equal(t, g.Opened.Load(), 3)
}

func TestAScopeThatWasHeldBackIsAskedForOnceMore(t *testing.T) {
	for _, relents := range []bool{true, false} {
		g := GuardSound(t)
		g.Server.OAuth.Scopes, g.Withholds = "read write", "write"
		b := g.SignedIn(automatic)
		g.With(func() {
			if g.Needs = "write"; relents {
				g.Withholds = ""
			}
		})
		for range 2 {
			Equal(t, b.Call("s", "echo", "").Outcome == wire.OK, relents)
			b = b.Restart(g.Person, automatic)
		}
		Equal(t, g.Opened.Load(), 2)
		Equal(t, len(g.Seen("register")), 1)
	}
}

func TestStepUpKeepsEarlierScopesAfterASignOutElsewhere(t *testing.T) {
	g := GuardSound(t)
	b := g.SignedIn()
	g.With(func() { g.Needs = "write" })
	Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageAuth), "more scopes")
	Must(Open(t, At(b.Home)).Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t)
	b.Pool.DropOutdated()
	Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
	asked := g.Seen("authorize")
	Equal(t, asked[1].Get("scope"), asked[0].Get("scope")+" write")
}

func TestACancelledSignInStaysCancelled(t *testing.T) {
	g := GuardSound(t)
	g.Tamper = func(*url.URL) bool { return false }
	b := Open(t, g.Person, automatic).Add(g.Server)
	first, second := b.Start("s", "echo", ""), b.Start("s", "echo", "")
	Eventually(t, "the browser is awaited", func() bool { return len(g.Seen("authorize")) == 1 })
	Contains(t, authStatus(b).URL, "/tenant/authorize?")
	b.Pool.SignIns.Cancel(b.Ref("s"))
	Contains(t, FailureOf(t, Must(first.Wait())(t), wire.StageAuth), "cancelled")
	Contains(t, FailureOf(t, Must(second.Wait())(t), wire.StageAuth), "cancelled")
	Equal(t, g.Opened.Load(), 1)
	status, _, _ := VisitPage(g.Seen("authorize")[0].Get("redirect_uri"))
	Equal(t, status, 0)
}

func setParam(name, value string) func(*url.URL) bool {
	return func(back *url.URL) bool {
		query := back.Query()
		query.Set("error_description", "their words")
		if query.Set(name, value); value == "" {
			query.Del(name)
		}
		back.RawQuery = query.Encode()
		return true
	}
}

func TestAFailedSignInSaysWhyAndLosesNothing(t *testing.T) {
	for says, tamper := range map[string]func(*url.URL) bool{
		"access was denied. their words": setParam("error", "access_denied"),
		"an issuer other than":           setParam("iss", "https://other.example"),
		"lacks the iss parameter":        setParam("iss", ""),
		"invalid_grant":                  setParam("code", "made-up"),
		"did not come back":              func(*url.URL) bool { return false },
	} {
		g := GuardSound(t)
		b := g.SignedIn().Restart(g.Person, func(o *core.Options) {
			if says == "did not come back" {
				o.Pool.Login.Patience = time.Millisecond
			}
		})
		g.Tamper = tamper
		err := b.Pool.SignIns.Login(t.Context(), b.Ref("s"))
		Contains(t, err.Error(), says)
		shown := string(Must(json.Marshal(authStatus(b)))(t))
		Equal(t, strings.Contains(shown, "their words"), strings.Contains(says, "their words"))
		Equal(t, strings.Contains(shown, "other.example"), false)
		revokeAccess(g)
		Equal(t, b.Restart().Text("s", "echo", ""), "{}")
		Eventually(t, "the browser has been there", func() bool { return len(g.Seen("authorize")) == 2 })
	}
}

func TestStrayRequestsAreIgnoredAndAPastedRedirectWorks(t *testing.T) {
	g := GuardSound(t)
	backs := make(chan url.URL, 1)
	g.Tamper = func(back *url.URL) bool { backs <- *back; return false }
	b := Open(t, g.Person).Add(g.Server)
	done := make(chan error)
	go func() { done <- b.Pool.SignIns.Login(t.Context(), b.Ref("s")) }()
	right := <-backs
	wrong := right
	setParam("state", "another")(&wrong)
	status, _, page := VisitPage(wrong.String())
	Equal(t, status, http.StatusBadRequest)
	Contains(t, page, "wrong state")
	Equal(t, strings.Contains(page, "their words"), false)
	status, _, _ = VisitPage("http://" + right.Host + "/favicon.ico")
	Equal(t, status, http.StatusNotFound)
	Contains(t, b.Pool.SignIns.PasteRedirect(b.Ref("s"), wrong.String()).Error(), "wrong state")
	Equal(t, len(g.Seen("token")), 0)
	Check(t, b.Pool.SignIns.PasteRedirect(b.Ref("s"), " "+right.String()+"\r\n"))
	Check(t, <-done)
}

func TestABusyPortMovesOnlyAClientThatWeRegister(t *testing.T) {
	// If this fails, the port is busy already.
	if busy, err := net.Listen("tcp", Must(url.Parse(oauth.DefaultRedirectURI))(t).Host); err == nil {
		defer busy.Close()
	}
	moved := GuardSound(t)
	moved.Server.OAuth.RedirectURI = ""
	moved.SignedIn()
	g := GuardSound(t)
	g.Server.OAuth = config.OAuth{ClientID: "ours", RedirectURI: g.Server.URL}
	Contains(t, Open(t, g.Person).Add(g.Server).Pool.SignIns.Login(t.Context(), servers.SavedAs("s")).Error(), "cannot listen at the redirect URI")
	Equal(t, g.Opened.Load(), 0)
}

func TestWithNoKeyOnlyGrantsThatNeedNoPersonWork(t *testing.T) {
	g := GuardSound(t)
	b := Open(t, g.Person, NoPassphrase).Add(g.Server)
	Equal(t, errors.Is(b.Pool.SignIns.Login(t.Context(), b.Ref("s")), vault.ErrNeedsPassphrase), true)
	Equal(t, g.Opened.Load(), 0)

	b.Use("s", config.Server{OAuth: config.OAuth{Grant: config.ClientCredentials, ClientID: "ci", ClientSecret: "machine-secret"}})
	b.Text("s", "echo", "")
	g.With(func() { clear(g.Access); g.Needs = "write" })
	b.Text("s", "echo", "")
	b.Restart().NowhereStored(append(g.Issued, "machine-secret")...)
}

func TestACallThatHasBegunIsNotMadeAgainAfterARefusal(t *testing.T) {
	options := TaskServer(wire.Revision20251125, `"status":"working"`)
	for status, stage := range map[int]wire.Stage{http.StatusUnauthorized: wire.StageAuth, http.StatusNotFound: wire.StageHTTP} {
		var calls atomic.Int32
		g := Guard(t, Faulty(options, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
			switch message.Method {
			case wire.CallTool:
				calls.Add(1)
			case "tasks/get":
				w.WriteHeader(status)
			}
			return message.Method == "tasks/get"
		}))
		result := g.SignedIn(automatic).Call("s", "long", "")
		FailureOf(t, result, stage)
		Equal(t, result.Failure.Code, wire.Begun)
		Equal(t, calls.Load(), 1)
	}
}

func TestASignInElsewhereAnswersARefusal(t *testing.T) {
	g := GuardSound(t)
	window := Open(t).Add(g.Server)
	status := func() oauth.Status { return Must(window.Pool.SignIns.Status(t.Context(), window.Ref("s")))(t) }
	FailureOf(t, window.Call("s", "echo", ""), wire.StageAuth)
	Equal(t, status().Challenged, true)

	command := Open(t, At(window.Home), g.Person)
	Check(t, command.Pool.SignIns.Login(t.Context(), command.Ref("s")))
	window.Pool.DropOutdated()
	Equal(t, status().State, oauth.SignedIn)
	Equal(t, status().Challenged, false)
}
