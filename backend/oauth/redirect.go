package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	_ "embed"
	"errors"
	"html"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// DefaultRedirectURI is stable, so that it can be registered.
const DefaultRedirectURI = "http://127.0.0.1:47862/callback"

//go:embed page.html
var page string

var (
	errWrongState   = errors.New("a response with the wrong state was ignored: it is not from this sign-in, perhaps from an older tab")
	errInvalidScope = errors.New("a scope was refused")
)

// redirect is the loopback listener of one sign-in (RFC 8252).
type redirect struct {
	uri       string
	state     string
	authority authority
	responses chan url.Values
	ignored   func(error)
	server    *http.Server

	concluded chan struct{}
	outcome   error
}

// listen takes the redirect URI's port. A client that we register ourselves
// can move to a free one; any other must have the one that it registered.
func (c *Client) listen(at authority, earlier *grant) (*redirect, error) {
	uri := cmp.Or(c.settings.RedirectURI, DefaultRedirectURI)
	_, given := c.settings.givenIdentity(at)
	movable := c.settings.RedirectURI == "" && !given && at.RegistrationURL != ""
	if movable && earlier != nil {
		uri = cmp.Or(earlier.Client.RedirectURI, uri)
	}
	address, err := url.Parse(uri)
	if err != nil {
		return nil, err
	}
	host := platform.ListenAddress(address.Host)
	listener, err := net.Listen("tcp", host)
	if err != nil && movable {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err == nil {
			address.Host = listener.Addr().String()
			c.trace.note(Step{Title: "Listen for the redirect", OK: true, Detail: host + " is busy, so using " + address.Host})
		}
	}
	if err != nil {
		return nil, c.trace.failed("Listen for the redirect", failf("cannot listen at the redirect URI %s: %v", uri, err).
			WithHint("Another program, or another sign-in, has that port. End it, or set another redirect URI that the client has registered."))
	}
	back := &redirect{
		uri: address.String(), state: rand.Text(), authority: at, responses: make(chan url.Values, 1), concluded: make(chan struct{}),
		ignored: func(why error) {
			c.trace.note(Step{Title: "Approve in the browser", Detail: why.Error(), Ignored: true})
		},
	}
	back.server = &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.Host != address.Host || r.URL.Path != cmp.Or(address.Path, "/") || r.Header.Get("Origin") != "" {
			http.NotFound(w, r)
			return
		}
		back.serve(w, r.URL.Query())
	})}
	go func() { _ = back.server.Serve(listener) }()
	return back, nil
}

// take passes on a response that belongs to this sign-in.
func (r *redirect) take(response url.Values) error {
	if subtle.ConstantTimeCompare([]byte(response.Get("state")), []byte(r.state)) != 1 {
		return errWrongState
	}
	select {
	case r.responses <- response:
	default:
	}
	return nil
}

func (r *redirect) serve(w http.ResponseWriter, response url.Values) {
	err := r.take(response)
	if err == nil {
		<-r.concluded
		err = r.outcome
	} else if response.Has("code") || response.Has("error") {
		r.ignored(err)
	}
	status, mark, heading, text := http.StatusOK, "ok", "Signed in", "You can close this tab and go back to Patchbay."
	if err != nil {
		status, mark, heading, text = http.StatusBadRequest, "failed", "Not signed in", strings.ToUpper(err.Error()[:1])+err.Error()[1:]
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, strings.NewReplacer("{mark}", mark, "{heading}", heading, "{text}", html.EscapeString(text)).Replace(page))
}

// codeIn checks the issuer (RFC 9207) before it reads anything else.
func (r *redirect) codeIn(response url.Values) (string, *wire.Failure) {
	const mixUp = "It may come from another authorization server, so nothing of it was used. Check the issuer in the server's metadata or its OAuth settings (--issuer)."
	description := strings.TrimRight(". "+response.Get("error_description"), ". ")
	switch {
	case response.Has("iss") && !r.authority.answersAs(response.Get("iss")):
		return "", failf("the response names an issuer other than %s", r.authority.Issuer).WithHint(mixUp)
	case !response.Has("iss") && r.authority.sendsIssuer:
		return "", failf("the response lacks the iss parameter that %s says it sends", r.authority.Issuer).WithHint(mixUp)
	case response.Get("error") == "access_denied":
		return "", failf("access was denied%s", description).WithHint("Sign in again and approve the request.")
	case response.Has("error"):
		failure := failf("the authorization server refused: %s%s", response.Get("error"), description)
		if response.Get("error") == "invalid_scope" {
			failure.Cause = errInvalidScope
		}
		return "", failure.WithHint(cmp.Or(tokenHints[response.Get("error")], "The sign-in trace shows the request."))
	case response.Get("code") == "":
		return "", failf("the response has no code")
	}
	return response.Get("code"), nil
}

// close lets the browser's page say how the sign-in ended, and stops listening.
func (r *redirect) close(outcome error) {
	r.outcome = outcome
	close(r.concluded)
	// A browser may hold a spare connection open that never asks for anything.
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	if r.server.Shutdown(ctx) != nil {
		_ = r.server.Close()
	}
}
