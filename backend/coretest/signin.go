package coretest

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/oauth"
	"patchbay/backend/platform"
	"patchbay/backend/servers"
)

// Guarded is a server behind an authority, and a person with a browser.
type Guarded struct {
	*mcptest.Authority
	T      *testing.T
	Server config.Server
	Opened atomic.Int32 // how often the browser was opened
	// Tamper changes the response before the browser brings it back; false closes the tab.
	Tamper func(back *url.URL) bool
}

// Guard puts a handler behind an authority, as the server "s".
func Guard(t *testing.T, next http.Handler) *Guarded {
	g := &Guarded{Authority: mcptest.NewAuthority(next), T: t, Tamper: func(*url.URL) bool { return true }}
	g.Server = Served(t, "s", g.Authority)
	g.Server.OAuth.RedirectURI = mcptest.RedirectURI(t)
	return g
}

// GuardSound is Guard for a server with no faults.
func GuardSound(t *testing.T) *Guarded { return Guard(t, mcptest.Handler(mcptest.Options{})) }

var browser = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true, DialContext: platform.Dial(&net.Dialer{})},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// VisitPage gets a page and follows no redirect. The status is zero if nothing answers.
func VisitPage(address string) (status int, location, page string) {
	response, err := browser.Get(address)
	if err != nil {
		return 0, "", ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header.Get("Location"), string(body)
}

// Person is an option of Open: a browser that agrees to every sign-in.
func (g *Guarded) Person(o *core.Options) {
	o.Pool.Login.Browse = func(_ context.Context, _ servers.Ref, address string) error {
		g.Opened.Add(1)
		_, location, _ := VisitPage(address)
		back, err := url.Parse(location)
		if err == nil && g.Tamper(back) {
			VisitPage(back.String())
		}
		return err
	}
}

// SignedIn opens a bench that has saved the server and signed in to it.
func (g *Guarded) SignedIn(options ...func(*core.Options)) *Bench {
	b := Open(g.T, append(options, g.Person)...).Add(g.Server)
	Check(g.T, b.Pool.SignIns.Login(g.T.Context(), b.Ref("s")))
	return b
}

// SignInState returns where a server's sign-in stands.
func (b *Bench) SignInState(server string) oauth.State {
	return Must(b.Pool.SignIns.Status(b.T.Context(), b.Ref(server)))(b.T).State
}
