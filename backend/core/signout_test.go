package core_test

import (
	"net/http"
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/pool"
	"patchbay/backend/roster"
	"patchbay/backend/session"
)

// guardWith puts another handler in the place of the revocation endpoint.
func guardWith(t *testing.T, revoke http.HandlerFunc) *guarded {
	g := guardSound(t)
	mux := http.NewServeMux()
	mux.Handle("/", g.Authority)
	mux.Handle("/tenant/revoke", revoke)
	g.server = served(t, "s", mux)
	return g
}

// twin adds a second server with the same URL, and connects to it.
func (g *guarded) twin(b *bench) {
	twin := g.server
	twin.Name = "twin"
	b.add(twin).text("twin", "echo", "")
}

func (g *guarded) validTokens() (count int) {
	g.With(func() { count = len(g.Access) + len(g.Refresh) })
	return count
}

func (b *bench) state(server string) oauth.State {
	return must(b.Pool.SignIns.Status(b.t.Context(), b.ref(server)))(b.t).State
}

func (b *bench) revoke() string {
	var messages []string
	for _, revocation := range b.Pool.SignIns.RevokeTokens(b.t.Context()) {
		messages = append(messages, revocation.Message)
	}
	return strings.Join(messages, "\n")
}

func (b *bench) remove(server string) pool.Released {
	return must(b.Roster.Remove(b.t.Context(), server))(b.t)
}

func TestSigningOutRevokesOnce(t *testing.T) {
	g := guardSound(t)
	b := g.signedIn()
	equal(t, must(b.Pool.SignIns.Logout(t.Context(), b.ref("s")))(t), "Signed out of s.")
	equal(t, b.revoke(), "The tokens of s are revoked.")
	equal(t, g.validTokens(), 0)
	equal(t, must(b.Pool.SignIns.Logout(t.Context(), b.ref("s")))(t), "Not signed in to s.")
	equal(t, b.Pool.SignIns.HasTokensToRevoke(), false)
	equal(t, b.restart().state("s"), oauth.SignedOut)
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
	b := g.signedIn()
	g.twin(b)
	must(b.Pool.SignIns.Logout(t.Context(), b.ref("s")))(t)
	outcome := make(chan string, 1)
	go func() { outcome <- b.revoke() }()
	for _, name := range []string{"s", "twin"} {
		equal(t, b.state(name), oauth.SignedOut)
		equal(t, b.server(name).Status, session.Disconnected)
		contains(t, b.call(name, "echo", "").Failure.Message, "sign in")
	}
	close(answer)
	contains(t, <-outcome, "were not revoked")

	check(t, b.Pool.SignIns.Login(t.Context(), b.ref("s")))
	equal(t, b.state("twin"), oauth.SignedIn)
}

func TestTheOutcomeSaysWhatTheIssuerDid(t *testing.T) {
	noEndpoint := guardSound(t)
	noEndpoint.Metadata = map[string]any{"revocation_endpoint": nil}
	refuses := func(kind string) *guarded {
		return guardWith(t, func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("token_type_hint") == kind {
				w.WriteHeader(http.StatusBadRequest)
			}
		})
	}
	for says, g := range map[string]*guarded{
		"not revoked: the issuer has no revocation endpoint": noEndpoint,
		"not revoked: the issuer answered 400":               refuses("refresh_token"),
		"its last access token may work":                     refuses("access_token"),
	} {
		b := g.signedIn()
		must(b.Pool.SignIns.Logout(t.Context(), b.ref("s")))(t)
		contains(t, b.revoke(), says)
	}
}

func TestATokenThatNeedsNoPersonIsItsServersAlone(t *testing.T) {
	g := guardSound(t)
	machine := g.server
	machine.Name, machine.OAuth = "ci", config.OAuth{Grant: config.ClientCredentials, ClientID: "ci", ClientSecret: "machine-secret"}
	b := g.signedIn().add(machine)
	b.text("ci", "echo", "")
	equal(t, must(b.Pool.SignIns.Logout(t.Context(), b.ref("ci")))(t), "Signed out of ci.")
	contains(t, b.revoke(), "are revoked")
	equal(t, b.server("s").Status, session.Connected)

	b.text("ci", "echo", "")
	equal(t, b.remove("ci").Notice, "Signed out of ci.")
	contains(t, b.revoke(), "are revoked")
	equal(t, g.validTokens(), 2)
	equal(t, b.restart().state("s"), oauth.SignedIn)
}

func TestUndoingARemovalTellsOfTheSignInAsItIsNow(t *testing.T) {
	g := guardSound(t)
	b := g.signedIn()
	g.twin(b)
	equal(t, b.remove("s"), pool.Released{Notice: "The sign-in of s stays, because twin has the same URL."})
	equal(t, b.server("twin").Status, session.Connected)
	equal(t, must(b.Roster.Restore("s"))(t), "")
	equal(t, b.state("s"), oauth.SignedIn)

	b.remove("s")
	equal(t, b.remove("twin"), pool.Released{Notice: "Signed out of twin.", SignedOut: true})
	contains(t, b.revoke(), "are revoked")
	equal(t, g.validTokens(), 0)
	contains(t, must(b.Roster.Restore("s"))(t), "signed out")
	equal(t, b.state("s"), oauth.SignedOut)

	check(t, b.Pool.SignIns.Login(t.Context(), b.ref("s")))
	equal(t, must(b.Roster.Restore("twin"))(t), "")
	equal(t, b.state("twin"), oauth.SignedIn)
}

func TestOnlyAnEditOfTheURLSignsOut(t *testing.T) {
	for _, query := range []string{"", "?api_key=key-7d1f0b9a3c"} {
		g := guardSound(t)
		g.server.URL += query
		b := g.signedIn().restart()
		edited := b.server("s").Definition
		edited.Name = "renamed"
		equal(t, must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t), "")
		equal(t, b.state("renamed"), oauth.SignedIn)

		edited = stdio("renamed", mcptest.Options{})
		equal(t, must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "renamed", Server: edited}))(t), "Signed out of the previous URL of renamed.")
		contains(t, b.revoke(), "are revoked")
		equal(t, g.validTokens(), 0)
		equal(t, b.add(g.server).state("s"), oauth.SignedOut)
	}
}

func TestASealedURLIsSharedAndWithNoKeyIsRemovedAllTheSame(t *testing.T) {
	g := guardSound(t)
	g.server.URL += "?api_key=key-7d1f0b9a3c"
	b := g.signedIn()
	g.twin(b)
	contains(t, b.remove("twin").Notice, "s has the same URL")
	b = b.restart(noPassphrase)
	contains(t, b.remove("s").Notice, "still stored and not revoked", "passphrase")
	equal(t, len(must(b.Roster.List())(t)), 0)
}
