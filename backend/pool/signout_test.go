package pool_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/pool"
	"patchbay/backend/roster"
	"patchbay/backend/session"
)

// guardWith puts another handler in the place of the revocation endpoint.
func guardWith(t *testing.T, revoke http.HandlerFunc) *Guarded {
	g := GuardSound(t)
	mux := http.NewServeMux()
	mux.Handle("/", g.Authority)
	mux.Handle("/tenant/revoke", revoke)
	g.Server.URL = Served(t, "s", mux).URL
	return g
}

// addTwin adds a second server with the same URL, and connects to it.
func addTwin(g *Guarded, b *Bench) {
	twin := g.Server
	twin.Name = "twin"
	b.Add(twin).Text("twin", "echo", "")
}

func validTokens(g *Guarded) (count int) {
	g.With(func() { count = len(g.Access) + len(g.Refresh) })
	return count
}

func revokeTokens(b *Bench) string {
	var messages []string
	for _, revocation := range b.Pool.SignIns.RevokeTokens(b.T.Context()) {
		messages = append(messages, revocation.Message)
	}
	return strings.Join(messages, "\n")
}

func removeServer(b *Bench, server string) pool.Released {
	return Must(b.Roster.Remove(b.T.Context(), server))(b.T).Released
}

func TestSigningOutRevokesOnce(t *testing.T) {
	g := GuardSound(t)
	b := g.SignedIn()
	Equal(t, Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t), "Signed out of s.")
	Equal(t, revokeTokens(b), "The tokens of s are revoked.")
	Equal(t, validTokens(g), 0)
	Equal(t, Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t), "Not signed in to s.")
	Equal(t, b.Pool.SignIns.HasTokensToRevoke(), false)
	Equal(t, b.Restart().SignInState("s"), oauth.SignedOut)
}

func TestSigningOutRevokesTheSignInsThatWereReplaced(t *testing.T) {
	g := GuardSound(t)
	b := g.SignedIn()
	Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
	b = b.Restart(g.Person)
	g.With(func() { g.Needs = "write" })
	Contains(t, b.Call("s", "echo", "").Failure.Message, "write")
	Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
	Equal(t, validTokens(g), 6) // none yet, which might end the new one too

	b = b.Restart()
	Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t)
	Equal(t, revokeTokens(b), "The tokens of s are revoked.")
	Equal(t, validTokens(g), 0)
	b.NowhereStored(g.Issued...)
}

func TestAnEarlierSignInThatIsNotRevokedIsToldOf(t *testing.T) {
	var asked atomic.Int32
	g := guardWith(t, func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) > 2 {
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	b := g.SignedIn()
	Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
	Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t)
	Contains(t, revokeTokens(b), "tokens of an earlier one were not revoked")
}

func TestAllWhoShareAURLAreSignedOutBeforeTheIssuerAnswers(t *testing.T) {
	answer := make(chan struct{})
	g := guardWith(t, func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-answer:
		case <-t.Context().Done():
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	b := g.SignedIn()
	addTwin(g, b)
	Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t)
	outcome := make(chan string, 1)
	go func() { outcome <- revokeTokens(b) }()
	for _, name := range []string{"s", "twin"} {
		Equal(t, b.SignInState(name), oauth.SignedOut)
		Equal(t, b.Server(name).Status, session.Disconnected)
		Contains(t, b.Call(name, "echo", "").Failure.Message, "sign in")
	}
	close(answer)
	Contains(t, <-outcome, "were not revoked")

	Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
	Equal(t, b.SignInState("twin"), oauth.SignedIn)
}

func TestTheOutcomeSaysWhatTheIssuerDid(t *testing.T) {
	noEndpoint := GuardSound(t)
	noEndpoint.Metadata = map[string]any{"revocation_endpoint": nil}
	refuses := func(kind string) *Guarded {
		return guardWith(t, func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("token_type_hint") == kind {
				w.WriteHeader(http.StatusBadRequest)
			}
		})
	}
	for says, g := range map[string]*Guarded{
		"not revoked: the issuer has no revocation endpoint": noEndpoint,
		"not revoked: the issuer answered 400":               refuses("refresh_token"),
		"its last access token may work":                     refuses("access_token"),
	} {
		b := g.SignedIn()
		Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t)
		Contains(t, revokeTokens(b), says)
	}
}

func TestATokenThatNeedsNoPersonIsItsServersAlone(t *testing.T) {
	g := GuardSound(t)
	machine := g.Server
	machine.Name, machine.OAuth = "ci", config.OAuth{Grant: config.ClientCredentials, ClientID: "ci", ClientSecret: "machine-secret"}
	b := g.SignedIn().Add(machine)
	b.Text("ci", "echo", "")
	Equal(t, Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("ci")))(t), "Signed out of ci.")
	Contains(t, revokeTokens(b), "are revoked")
	Equal(t, b.Server("s").Status, session.Connected)

	b.Text("ci", "echo", "")
	Equal(t, removeServer(b, "ci").Notice, "Signed out of ci.")
	Contains(t, revokeTokens(b), "are revoked")
	Equal(t, validTokens(g), 2)
	Equal(t, b.Restart().SignInState("s"), oauth.SignedIn)
}

func TestUndoingARemovalTellsOfTheSignInAsItIsNow(t *testing.T) {
	g := GuardSound(t)
	b := g.SignedIn()
	addTwin(g, b)
	Equal(t, removeServer(b, "s"), pool.Released{Notice: "The sign-in of s stays, because twin has the same URL."})
	Equal(t, b.Server("twin").Status, session.Connected)
	Equal(t, Must(b.UndoRemove("s"))(t).Notice, "")
	Equal(t, b.SignInState("s"), oauth.SignedIn)

	removeServer(b, "s")
	Equal(t, removeServer(b, "twin"), pool.Released{Notice: "Signed out of twin.", SignedOut: true})
	Contains(t, revokeTokens(b), "are revoked")
	Equal(t, validTokens(g), 0)
	Contains(t, Must(b.UndoRemove("s"))(t).Notice, "signed out")
	Equal(t, b.SignInState("s"), oauth.SignedOut)

	Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
	Equal(t, Must(b.UndoRemove("twin"))(t).Notice, "")
	Equal(t, b.SignInState("twin"), oauth.SignedIn)
}

func TestOnlyAnEditOfTheURLSignsOut(t *testing.T) {
	for _, query := range []string{"", "?api_key=key-7d1f0b9a3c"} {
		g := GuardSound(t)
		g.Server.URL += query
		b := g.SignedIn().Restart()
		edited := b.Server("s").Definition
		edited.Name = "renamed"
		Equal(t, Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t), "")
		Equal(t, b.SignInState("renamed"), oauth.SignedIn)

		edited = Stdio("renamed", mcptest.Options{})
		Equal(t, Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "renamed", Server: edited}))(t), "Signed out of the previous URL of renamed.")
		Contains(t, revokeTokens(b), "are revoked")
		Equal(t, validTokens(g), 0)
		Equal(t, b.Add(g.Server).SignInState("s"), oauth.SignedOut)
	}
}

func TestASealedURLIsSharedAndWithNoKeyIsRemovedAllTheSame(t *testing.T) {
	g := GuardSound(t)
	g.Server.URL += "?api_key=key-7d1f0b9a3c"
	b := g.SignedIn()
	addTwin(g, b)
	Contains(t, removeServer(b, "twin").Notice, "s has the same URL")
	b = b.Restart(NoPassphrase)
	Contains(t, removeServer(b, "s").Notice, "still stored and not revoked", "passphrase")
	Equal(t, len(Must(b.Roster.List())(t)), 0)
}

func TestSigningOutEndsTheSignInOfAnEarlierGrant(t *testing.T) {
	g := GuardSound(t)
	b := g.SignedIn()
	edited := b.Server("s").Definition
	edited.OAuth = config.OAuth{Grant: config.ClientCredentials, ClientID: "ci", ClientSecret: "machine-secret"}
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t)
	Equal(t, Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("s")))(t), "Signed out of s.")
	Equal(t, revokeTokens(b), "The tokens of s are revoked.")
	Equal(t, validTokens(g), 0)
}

func TestSigningOutNamesAllWhoLoseTheSignIn(t *testing.T) {
	g := GuardSound(t)
	other, machine := g.Server, g.Server
	other.Name, other.OAuth.ClientID = "other", "someone-else"
	machine.Name, machine.OAuth = "ci", config.OAuth{Grant: config.ClientCredentials, ClientID: "ci", ClientSecret: "machine-secret"}
	b := g.SignedIn().Add(other).Add(machine)
	Equal(t, Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("other")))(t), "Signed out of other and s: a URL has one sign-in.")
	Equal(t, revokeTokens(b), "The tokens of other and s are revoked.")
	Equal(t, Must(b.Pool.SignIns.Logout(t.Context(), b.Ref("other")))(t), "Not signed in to other.")
}

func TestASignInLeavesNoTokensForAServerThatWentMeanwhile(t *testing.T) {
	edit := func(change func(*config.Server)) func(*Bench) error {
		return func(b *Bench) error {
			edited := b.Server("s").Definition
			change(&edited)
			_, err := b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited})
			return err
		}
	}
	remove := func(b *Bench) error {
		_, err := b.Roster.Remove(t.Context(), "s")
		return err
	}
	for _, c := range []struct {
		change    func(*Bench) error
		automatic bool
		says      string
		tokens    int
	}{
		{remove, false, "are revoked", 0},
		{remove, true, "are revoked", 0},
		{edit(func(s *config.Server) { s.URL += "?other" }), false, "are revoked", 0},
		{edit(func(s *config.Server) { s.Name = "renamed" }), false, "stays, because renamed has", 2},
	} {
		g := GuardSound(t)
		b := Open(t, g.Person, func(o *core.Options) { o.Pool.Login.Automatic = c.automatic }).Add(g.Server)
		elsewhere := Open(t, At(b.Home))
		g.Tamper = func(*url.URL) bool { return c.change(elsewhere) == nil }
		if c.automatic {
			Contains(t, b.Call("s", "echo", "").Failure.Message, "during the sign-in", c.says)
		} else {
			Contains(t, fmt.Sprint(b.Pool.SignIns.Login(t.Context(), b.Ref("s"))), "during the sign-in", c.says)
		}
		Equal(t, validTokens(g), c.tokens)
		fresh := g.Server
		fresh.Name = "fresh"
		Equal(t, b.Add(fresh).SignInState("fresh") == oauth.SignedIn, c.tokens > 0)
	}
}

func TestASignOutElsewhereEndsTheSession(t *testing.T) {
	g := GuardSound(t)
	window := g.SignedIn().Restart(g.Person)
	window.Text("s", "echo", "")
	window.Pool.DropOutdated()
	Equal(t, window.Pool.State(window.Ref("s")).Status, session.Connected)

	terminal := Open(t, At(window.Home))
	Must(terminal.Pool.SignIns.Logout(t.Context(), terminal.Ref("s")))(t)
	window.Pool.DropOutdated()
	Equal(t, window.Pool.State(window.Ref("s")).Status, session.Disconnected)
}

func TestSigningInJustAfterASignOutElsewhereAsksForTheSameScopes(t *testing.T) {
	g := GuardSound(t)
	window := g.SignedIn().Restart(g.Person)
	scopes := func() string {
		return fmt.Sprint(Must(window.Pool.SignIns.Status(t.Context(), window.Ref("s")))(t).Scopes)
	}
	window.Text("s", "echo", "")
	before := scopes()
	terminal := Open(t, At(window.Home))
	Must(terminal.Pool.SignIns.Logout(t.Context(), terminal.Ref("s")))(t)
	Check(t, window.Pool.SignIns.Login(t.Context(), window.Ref("s")))
	window.Pool.DropOutdated()
	Equal(t, scopes(), before)
	Equal(t, window.Pool.State(window.Ref("s")).Status, session.Connected)
}

func TestASignInElsewhereClearsTheRefusal(t *testing.T) {
	g := GuardSound(t)
	window := Open(t).Add(g.Server)
	window.Call("s", "echo", "")
	window.Pool.DropOutdated()
	Equal(t, window.Pool.State(window.Ref("s")).Status, session.Failed)

	terminal := Open(t, At(window.Home), g.Person)
	Check(t, terminal.Pool.SignIns.Login(t.Context(), terminal.Ref("s")))
	window.Pool.DropOutdated()
	Equal(t, window.Pool.State(window.Ref("s")).Status, session.Disconnected)
	window.Text("s", "echo", "")
}
