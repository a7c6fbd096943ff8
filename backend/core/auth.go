package core

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/oauth"
	"patchbay/backend/platform"
	"patchbay/backend/session"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// mostLogins bounds the sign-ins for one call: a first one and two step-ups.
const mostLogins = 3

// The oauth package's own shapes and causes serve the faces as they are.
type (
	// AuthStatus is where signing in to a server stands.
	AuthStatus = oauth.Status
	// AuthStep is one step of a sign-in's trace.
	AuthStep = oauth.Step
)

// The values of AuthStatus.State that a command tells apart.
const (
	SignedIn  = oauth.SignedIn
	SignedOut = oauth.SignedOut
)

// ErrNeedsClient is in the error of a sign-in that a client id would mend.
var ErrNeedsClient = oauth.ErrNeedsClient

// LoginOptions says how a face takes part in signing in.
type LoginOptions struct {
	// Automatic lets a refused connection, list or call lead to a sign-in and go
	// on. Without it they fail at the auth stage, and only Login signs in.
	Automatic bool
	// Browse shows the address to approve at, and runs until its context ends
	// at the latest. Without it the system's browser is opened.
	Browse   func(ctx context.Context, server, address string) error
	Patience time.Duration // for the browser; zero is five minutes
	// OnStep sees the trace as it grows.
	OnStep func(AuthStep)
}

// keeper seals one server's grant into the store.
type keeper struct {
	core *Core
	user *peer
	url  string
}

func (k keeper) Load(ctx context.Context) ([]byte, error) {
	sealed, err := k.core.store.Grant(k.url)
	if err != nil || sealed == nil {
		return nil, err
	}
	return k.core.vault.Open(ctx, sealed)
}

func (k keeper) Save(ctx context.Context, grant []byte) (err error) {
	if grant != nil {
		if grant, err = k.core.vault.Seal(ctx, grant); err != nil {
			return err
		}
	}
	if err := k.core.store.SaveGrant(k.url, grant); err != nil {
		return err
	}
	// Watching the store shows only what other processes write.
	for p, client := range k.core.clientsSharing(k.url) {
		if p != k.user {
			client.Stale()
		}
	}
	return nil
}

func (k keeper) CanSave(ctx context.Context) error {
	_, err := k.core.vault.Seal(ctx, nil)
	return err
}

func (k keeper) Lock(ctx context.Context) (func(), error) { return k.core.store.LockGrant(ctx, k.url) }

// authFor returns the client for a resolved server, which is the last one while
// the settings are the same; nil for a server on stdio.
func (p *peer) authFor(server config.Server) (*oauth.Client, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.auth != nil && reflect.DeepEqual(p.auth.Server, server) {
		return p.auth, nil
	}
	if old := p.auth; old != nil {
		p.closing.Go(old.Close)
	}
	if p.auth = nil; server.Transport == config.Stdio {
		return nil, nil
	}
	client, err := p.newAuth(server)
	if err == nil {
		p.auth = client
	}
	return p.auth, err
}

func (p *peer) newAuth(server config.Server) (*oauth.Client, error) {
	return oauth.New(oauth.Options{
		Server: server, Keeper: keeper{p.core, p, server.URL}, Pool: transport.NewPool, Learn: p.masks.Withhold, Mask: p.masks.Mask,
		Changed: func(added *AuthStep) {
			if onStep := p.core.options.Login.OnStep; added != nil && onStep != nil {
				onStep(*added)
			}
			p.core.events.publish(AuthChanged, 0)
		},
	})
}

// clientsSharing returns the clients of this process that use the grant stored for a URL.
func (c *Core) clientsSharing(url string) map[*peer]*oauth.Client {
	clients := map[*peer]*oauth.Client{}
	for _, p := range c.allPeers() {
		client := p.currentAuth()
		if client != nil && client.Server.URL == url && client.StoresGrant() && !client.Server.HasHeader("Authorization") {
			clients[p] = client
		}
	}
	return clients
}

func (p *peer) currentAuth() *oauth.Client {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.auth
}

func (p *peer) signingIn() bool {
	client := p.currentAuth()
	return client != nil && client.SigningIn()
}

// authOf returns the client of a server by its name, without connecting.
func (c *Core) authOf(ctx context.Context, name string) (*peer, *oauth.Client, error) {
	p, err := c.knownPeer(name)
	if err != nil {
		return nil, nil, err
	}
	server, _, err := p.resolved(ctx)
	var client *oauth.Client
	if err == nil {
		client, err = p.authFor(server)
	}
	switch {
	case err != nil:
		return nil, nil, p.explain(err, wire.StageSettings)
	case client == nil:
		return nil, nil, invalid("%s runs on stdio, where there is no sign-in: give it credentials in its environment", name)
	}
	return p, client, nil
}

func (p *peer) interaction(unasked bool) oauth.Interaction {
	options := p.core.options.Login
	return oauth.Interaction{Unasked: unasked, Patience: options.Patience, Browse: func(ctx context.Context, address string) error {
		if options.Browse == nil {
			return platform.OpenURL(address)
		}
		return options.Browse(ctx, p.name, address)
	}}
}

// withSession runs use on the server's session for something that the user
// asked for. A request that was refused for want of a sign-in did not run, so
// use goes again after one, where the face allows it.
func (p *peer) withSession(ctx context.Context, use func(*session.Session) error) error {
	return p.withLink(ctx, p.link, use)
}

// withLink is withSession on any connection to the server.
func (p *peer) withLink(ctx context.Context, link *session.Link, use func(*session.Session) error) error {
	for logins := 0; ; logins++ {
		err := link.With(ctx, use)
		if !errors.Is(err, oauth.ErrSignIn) || !p.core.options.Login.Automatic || logins == mostLogins {
			return err
		}
		// Only more scopes or another issuer can mend a refusal that follows a sign-in.
		if logins > 0 && !errors.Is(err, oauth.ErrStepUp) && !p.currentAuth().IssuerChanged(ctx) {
			return err
		}
		if err := p.currentAuth().Login(ctx, p.interaction(true)); err != nil {
			return err
		}
	}
}

// Login signs in to a server and connects to it. It returns when both are done.
func (c *Core) Login(ctx context.Context, name string) error {
	p, client, err := c.authOf(ctx, name)
	if err != nil {
		return err
	}
	if client.Server.HasHeader("Authorization") {
		return invalid("%s has an Authorization header of its own, which is sent in place of a token: remove it to sign in", name)
	}
	// Its refusal says where its metadata is, and a connection where it is itself.
	if !client.Challenged() {
		if _, err := p.link.Session(ctx); err != nil && !slices.Contains([]wire.Stage{wire.StageAuth, wire.StageSecrets, wire.StageHandshake}, wire.AsFailure(err, "").Stage) {
			return p.outcome(err, wire.StageHandshake)
		}
	}
	if err := client.Login(ctx, p.interaction(false)); err != nil {
		return p.outcome(err, wire.StageAuth)
	}
	// An old session may belong to another account, and its streams have given up.
	if len(c.callsOf(p)) == 0 {
		p.link.Close()
	}
	_, err = p.link.Session(ctx)
	return p.outcome(err, wire.StageHandshake)
}

// CancelLogin ends the server's sign-in, if one is under way.
func (c *Core) CancelLogin(name string) {
	if client := c.peer(name).currentAuth(); client != nil {
		client.Cancel()
	}
}

// PasteRedirect takes the address that the browser ended at, where it could not
// reach this machine. After an error the sign-in goes on waiting.
func (c *Core) PasteRedirect(name, address string) error {
	client := c.peer(name).currentAuth()
	if client == nil {
		return invalid("no sign-in is waiting for the browser")
	}
	if err := client.Paste(address); err != nil {
		return invalid("%w", err)
	}
	return nil
}

// AuthStatus returns where signing in to a server stands. It sends nothing.
func (c *Core) AuthStatus(ctx context.Context, name string) (AuthStatus, error) {
	p, client, err := c.authOf(ctx, name)
	if err != nil {
		return AuthStatus{}, err
	}
	status, err := client.Status(ctx)
	return status, p.outcome(err, wire.StageSecrets)
}

// StoresSignIn reports whether the server's tokens outlast this process.
func (c *Core) StoresSignIn(ctx context.Context, name string) bool {
	_, client, err := c.authOf(ctx, name)
	return err == nil && client.StoresGrant()
}

// RevealToken returns the server's access token, or "".
func (c *Core) RevealToken(ctx context.Context, name string) (string, error) {
	_, client, err := c.authOf(ctx, name)
	if err != nil {
		return "", err
	}
	return client.AccessToken(ctx)
}
