package core_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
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
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/servers"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

// guarded is a server behind an authority, and a person with a browser.
type guarded struct {
	*mcptest.Authority
	t      *testing.T
	server config.Server
	opened atomic.Int32
	// tamper changes the response before the browser brings it back; false closes the tab.
	tamper func(back *url.URL) bool
}

func guard(t *testing.T, next http.Handler) *guarded {
	g := &guarded{Authority: mcptest.NewAuthority(next), t: t, tamper: func(*url.URL) bool { return true }}
	g.server = served(t, "s", g.Authority)
	g.server.OAuth.RedirectURI = mcptest.RedirectURI(t)
	return g
}

func guardSound(t *testing.T) *guarded { return guard(t, mcptest.Handler(mcptest.Options{})) }

var browser = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func visitPage(address string) (status int, location, page string) {
	response, err := browser.Get(address)
	if err != nil {
		return 0, "", ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header.Get("Location"), string(body)
}

func (g *guarded) person(o *core.Options) {
	o.Pool.Login.Browse = func(_ context.Context, _ servers.Ref, address string) error {
		g.opened.Add(1)
		_, location, _ := visitPage(address)
		back, err := url.Parse(location)
		if err == nil && g.tamper(back) {
			visitPage(back.String())
		}
		return err
	}
}

func automatic(o *core.Options) { o.Pool.Login.Automatic = true }

func (g *guarded) signedIn(options ...func(*core.Options)) *bench {
	b := open(g.t, append(options, g.person)...).add(g.server)
	check(g.t, b.Pool.SignIns.Login(g.t.Context(), b.ref("s")))
	return b
}

func (g *guarded) revokeAccess() { g.With(func() { clear(g.Access) }) }

func (b *bench) auth() oauth.Status {
	return must(b.Pool.SignIns.Status(b.t.Context(), b.ref("s")))(b.t)
}

func TestSigningInLastsAndKeepsItsSecrets(t *testing.T) {
	options := mcptest.Options{}
	for kind, next := range map[config.Transport]http.Handler{config.HTTP: mcptest.Handler(options), config.SSE: mcptest.SSEHandler(options)} {
		g := guard(t, next)
		g.server.Transport, g.server.Headers = kind, []config.Pair{{Name: "X-Tenant", Value: "a"}}
		b := open(t, g.person).add(g.server)
		contains(t, failureOf(t, b.call("s", "echo", ""), wire.StageAuth), "401", "sign in")
		equal(t, g.opened.Load(), 0)

		check(t, b.Pool.SignIns.Login(t.Context(), b.ref("s")))
		token := must(b.Pool.SignIns.AccessToken(t.Context(), b.ref("s")))(t)
		b.text("s", "echo", `{"a":"`+token+`"}`)
		eventually(t, "the stream that the server pushes on is open", func() bool {
			b.text("s", "push", `{"line":{"jsonrpc":"2.0","method":"notifications/pushed"}}`)
			return strings.Contains(b.log("s"), "in notification notifications/pushed")
		})
		status := b.auth()
		equal(t, string(status.State)+" "+strings.Join(status.Scopes, ""), "signedIn read")
		shown := string(must(json.Marshal(status))(t))
		contains(t, shown, "/.well-known/oauth-authorization-server/tenant", "404", "grant_type=authorization_code")
		equal(t, slices.Contains(g.Seen("token")[0]["headers"], "X-Tenant"), false)

		g.revokeAccess()
		b = b.restart(g.person)
		equal(t, b.text("s", "echo", ""), "{}")
		equal(t, g.Seen("token")[1].Get("resource"), g.server.URL)
		equal(t, g.opened.Load(), 1)
		contains(t, failureOf(t, b.call("s", "echo", `{"a":"[masked:refresh_token]"}`), wire.StageSettings), "not stored")
		b.restart().nowhereStored(g.Issued...)
		for _, secret := range g.Issued {
			equal(t, strings.Contains(shown, secret), false)
		}
	}
}

func TestATokenThatHasRunOutIsRefreshedBeforeItIsSent(t *testing.T) {
	g := guardSound(t)
	g.Lifetime = -1
	b := open(t, g.person, automatic).add(g.server)
	b.text("s", "echo", "")
	eventually(t, "it is logged", func() bool { return strings.Contains(b.log("s"), "in result tools/call") })
	equal(t, strings.Count(b.log("s"), "HTTP/1.1 401"), 1)
	equal(t, g.Seen("token")[1].Get("grant_type"), "refresh_token")
}

func TestProcessesRaceSafelyOnARotatingRefreshToken(t *testing.T) {
	g := guard(t, mcptest.Handler(mcptest.Options{Revision: wire.Revision20260728, Capabilities: "{}"}))
	first := g.signedIn()
	all := []*bench{first, open(t, at(first.home)), open(t, at(first.home)), open(t, at(first.home))}
	for round := range 4 {
		var calls sync.WaitGroup
		for _, b := range all {
			calls.Go(func() { b.text("s", "echo", "") })
		}
		calls.Wait()
		equal(t, len(g.Seen("token")), 1+round)
		g.revokeAccess()
	}
}

func TestConcurrentRefusalsMakeOneSignIn(t *testing.T) {
	g := guardSound(t)
	b := open(t, g.person, automatic).add(g.server)
	var calls sync.WaitGroup
	for range 10 {
		calls.Go(func() { equal(t, b.do("ping", "", "").Outcome, wire.OK) })
	}
	calls.Wait()
	equal(t, g.opened.Load(), 1)
}

func TestStepUpKeepsEarlierScopesAndIsBounded(t *testing.T) {
	g := guardSound(t)
	g.server.OAuth.Scopes = "mine"
	g.server.OAuth.Params = []config.Pair{{Name: "audience", Value: "api"}}
	g.Metadata = map[string]any{"scopes_supported": []string{"offline_access"}}
	b := g.signedIn().restart(g.person, automatic)
	g.With(func() { g.Needs = "write" })
	b.text("s", "echo", "")
	asked := g.Seen("authorize")
	equal(t, asked[0].Get("scope")+", "+asked[1].Get("scope")+", "+asked[1].Get("audience"), "mine offline_access, mine offline_access write, api")
	equal(t, len(g.Seen("register")), 1)

	g.With(func() { g.Needs, g.Withholds = "admin", "admin" })
	for range 2 {
		contains(t, failureOf(t, b.call("s", "echo", ""), wire.StageAuth), "were asked for")
	}
	equal(t, g.opened.Load(), 3)
}

func TestACancelledSignInStaysCancelled(t *testing.T) {
	g := guardSound(t)
	g.tamper = func(*url.URL) bool { return false }
	b := open(t, g.person, automatic).add(g.server)
	first, second := b.start("s", "echo", ""), b.start("s", "echo", "")
	eventually(t, "the browser is awaited", func() bool { return len(g.Seen("authorize")) == 1 })
	contains(t, b.auth().URL, "/tenant/authorize?")
	b.Pool.SignIns.Cancel(b.ref("s"))
	contains(t, failureOf(t, must(first.Wait())(t), wire.StageAuth), "cancelled")
	contains(t, failureOf(t, must(second.Wait())(t), wire.StageAuth), "cancelled")
	equal(t, g.opened.Load(), 1)
	status, _, _ := visitPage(g.Seen("authorize")[0].Get("redirect_uri"))
	equal(t, status, 0)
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
		g := guardSound(t)
		b := g.signedIn().restart(g.person, func(o *core.Options) {
			if says == "did not come back" {
				o.Pool.Login.Patience = time.Millisecond
			}
		})
		g.tamper = tamper
		err := b.Pool.SignIns.Login(t.Context(), b.ref("s"))
		contains(t, err.Error(), says)
		shown := string(must(json.Marshal(b.auth()))(t))
		equal(t, strings.Contains(shown, "their words"), strings.Contains(says, "their words"))
		equal(t, strings.Contains(shown, "other.example"), false)
		g.revokeAccess()
		equal(t, b.restart().text("s", "echo", ""), "{}")
		eventually(t, "the browser has been there", func() bool { return len(g.Seen("authorize")) == 2 })
	}
}

func TestStrayRequestsAreIgnoredAndAPastedRedirectWorks(t *testing.T) {
	g := guardSound(t)
	backs := make(chan url.URL, 1)
	g.tamper = func(back *url.URL) bool { backs <- *back; return false }
	b := open(t, g.person).add(g.server)
	done := make(chan error)
	go func() { done <- b.Pool.SignIns.Login(t.Context(), b.ref("s")) }()
	right := <-backs
	wrong := right
	setParam("state", "another")(&wrong)
	status, _, page := visitPage(wrong.String())
	equal(t, status, http.StatusBadRequest)
	contains(t, page, "wrong state")
	equal(t, strings.Contains(page, "their words"), false)
	status, _, _ = visitPage("http://" + right.Host + "/favicon.ico")
	equal(t, status, http.StatusNotFound)
	contains(t, b.Pool.SignIns.PasteRedirect(b.ref("s"), wrong.String()).Error(), "wrong state")
	equal(t, len(g.Seen("token")), 0)
	check(t, b.Pool.SignIns.PasteRedirect(b.ref("s"), " "+right.String()+"\r\n"))
	check(t, <-done)
}

func TestABusyPortMovesOnlyAClientThatWeRegister(t *testing.T) {
	// If this fails, the port is busy already.
	if busy, err := net.Listen("tcp", must(url.Parse(oauth.DefaultRedirectURI))(t).Host); err == nil {
		defer busy.Close()
	}
	moved := guardSound(t)
	moved.server.OAuth.RedirectURI = ""
	moved.signedIn()
	g := guardSound(t)
	g.server.OAuth = config.OAuth{ClientID: "ours", RedirectURI: g.server.URL}
	contains(t, open(t, g.person).add(g.server).Pool.SignIns.Login(t.Context(), servers.SavedAs("s")).Error(), "cannot listen at the redirect URI")
	equal(t, g.opened.Load(), 0)
}

func TestOnlyARevokedRefreshTokenIsForgotten(t *testing.T) {
	g := guardSound(t)
	b := g.signedIn()
	g.With(func() { clear(g.Access); g.Down = true })
	contains(t, failureOf(t, b.call("s", "echo", ""), wire.StageHTTP), "503")
	g.With(func() { g.Down = false })
	b.text("s", "echo", "")

	g.With(func() { clear(g.Access); clear(g.Refresh) })
	b = b.restart(g.person)
	contains(t, failureOf(t, b.call("s", "echo", ""), wire.StageAuth), "expired or was revoked", "Sign in again")
	equal(t, b.auth().State, oauth.Expired)
	check(t, b.Pool.SignIns.Login(t.Context(), b.ref("s")))
	equal(t, len(g.Seen("register")), 1)
}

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
		g := guardSound(t)
		g.Metadata, g.Resource = c.metadata, c.resource
		b := open(t, g.person).add(g.server)
		err := b.Pool.SignIns.Login(t.Context(), b.ref("s"))
		contains(t, err.Error(), c.says)
		equal(t, b.auth().NeedsClient, errors.Is(err, oauth.ErrNeedsClient))
		equal(t, g.opened.Load(), 0)
	}
}

func TestOverridesReplaceDiscovery(t *testing.T) {
	g := guardSound(t)
	g.Metadata = map[string]any{"code_challenge_methods_supported": nil}
	issuer := strings.TrimSuffix(g.server.URL, "/mcp") + "/tenant"
	g.server.OAuth = config.OAuth{Resource: config.NoResource, AuthorizationURL: issuer + "/authorize", TokenURL: issuer + "/token", RegistrationURL: issuer + "/register"}
	g.signedIn().text("s", "echo", "")
	equal(t, g.Seen("authorize")[0].Has("resource") || g.Seen("token")[0].Has("resource"), false)
}

func TestWithNoKeyOnlyGrantsThatNeedNoPersonWork(t *testing.T) {
	g := guardSound(t)
	b := open(t, g.person, noPassphrase).add(g.server)
	equal(t, errors.Is(b.Pool.SignIns.Login(t.Context(), b.ref("s")), vault.ErrNeedsPassphrase), true)
	equal(t, g.opened.Load(), 0)

	b.use("s", config.Server{OAuth: config.OAuth{Grant: config.ClientCredentials, ClientID: "ci", ClientSecret: "machine-secret"}})
	b.text("s", "echo", "")
	g.With(func() { clear(g.Access); g.Needs = "write" })
	b.text("s", "echo", "")
	b.restart().nowhereStored(append(g.Issued, "machine-secret")...)
}

func TestACallThatHasBegunIsNotMadeAgainAfterARefusal(t *testing.T) {
	options := taskServer(wire.Revision20251125, `"status":"working"`)
	for status, stage := range map[int]wire.Stage{http.StatusUnauthorized: wire.StageAuth, http.StatusNotFound: wire.StageHTTP} {
		var calls atomic.Int32
		g := guard(t, faulty(options, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
			switch message.Method {
			case wire.CallTool:
				calls.Add(1)
			case "tasks/get":
				w.WriteHeader(status)
			}
			return message.Method == "tasks/get"
		}))
		failureOf(t, g.signedIn(automatic).call("s", "long", ""), stage)
		equal(t, calls.Load(), 1)
	}
}
