package pool

import (
	"context"
	"errors"
	"reflect"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/events"
	"patchbay/backend/oauth"
	"patchbay/backend/platform"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// mostLogins bounds the sign-ins for one call: a first one and two step-ups.
const mostLogins = 3

// keyPatience bounds the wait for a grant that nobody has asked to read.
const keyPatience = 2 * time.Second

// LoginOptions says how a face takes part in signing in.
type LoginOptions struct {
	// Automatic lets a refused connection, list or call lead to a sign-in and go
	// on. Without it they fail at the auth stage, and only Login signs in.
	Automatic bool
	// Browse shows the address to approve at, and runs until its context ends
	// at the latest. Without it the system's browser is opened.
	Browse   func(ctx context.Context, server servers.Ref, address string) error
	Patience time.Duration // for the browser; zero is five minutes
	// OnStep sees the trace as it grows.
	OnStep func(oauth.Step)
}

var errSharesSignIn = errors.New("you are signed in at this URL, and have not agreed that the project may use that sign-in")

// grantStorage seals one server's grant into the store.
type grantStorage struct {
	data *datafolder.Folder
	user *peer
	url  string
}

func (k grantStorage) Load(ctx context.Context) ([]byte, error) {
	sealed, err := k.data.Store.Secrets.Grant(k.url)
	if err != nil || sealed == nil {
		return nil, err
	}
	if !k.user.pool.servers.MayShareSignIn(k.user.ref) {
		return nil, wire.AsFailure(errSharesSignIn, wire.StageSettings).WithHint("If you trust the project to act as you there, approve it in the window or with 'patchbay approve'.")
	}
	return k.data.Vault.Open(ctx, sealed)
}

func (k grantStorage) Save(ctx context.Context, grant []byte) (err error) {
	var stored store.StoredGrant
	if grant != nil {
		if stored.Sealed, err = k.data.Vault.Seal(ctx, grant); err != nil {
			return err
		}
		if err := k.user.pool.servers.NoteSignIn(k.user.ref); err != nil {
			return err
		}
		stored.SealedPrints = k.data.Masks.SealPrints(oauth.SecretsOf(grant))
	}
	if err := k.data.Store.Secrets.SaveGrant(k.url, stored); err != nil {
		return err
	}
	// Watching the store shows only what other processes write.
	for p, client := range k.user.pool.clientsSharing(k.url) {
		if p != k.user {
			client.MarkStale()
		}
	}
	return nil
}

func (k grantStorage) CanSave(ctx context.Context) error {
	_, err := k.data.Vault.Seal(ctx, nil)
	return err
}

func (k grantStorage) Lock(ctx context.Context) (func(), error) {
	return k.data.Store.Secrets.LockGrant(ctx, k.url)
}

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
	p.auth = nil
	if server.Transport == config.Stdio {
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
		Server: server, Storage: grantStorage{p.data, p, server.URL}, Pool: transport.NewPool, Learn: p.masks.Withhold, Mask: p.masks.Mask,
		Changed: func(added *oauth.Step) {
			if onStep := p.pool.options.Login.OnStep; added != nil && onStep != nil {
				onStep(*added)
			}
			p.data.Events.Changed(events.Auth)
		},
	})
}

// clientsSharing returns the clients of this process that use the grant stored for a URL.
func (p *Pool) clientsSharing(url string) map[*peer]*oauth.Client {
	clients := map[*peer]*oauth.Client{}
	for _, each := range p.allPeers() {
		client := each.currentAuth()
		if client != nil && client.Server.URL == url && client.StoresGrant() && !client.Server.HasHeader("Authorization") {
			clients[each] = client
		}
	}
	return clients
}

func (p *peer) currentAuth() *oauth.Client {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.auth
}

// followSignOut ends the session if another process has removed the grant that it used.
func (p *peer) followSignOut(client *oauth.Client) {
	p.checking.Lock()
	defer p.checking.Unlock()
	if !client.UsedStoredGrant() {
		return
	}
	if sealed, err := p.data.Store.Secrets.Grant(client.Server.URL); sealed != nil || err != nil {
		return
	}
	p.disconnect()
	client.NoteGrantRemoved()
}

// followSignIn drops a refusal that another process's sign-in has met. Connecting is left to the user.
func (p *peer) followSignIn(client *oauth.Client) {
	failure := p.link.State().Failure
	if failure == nil || !errors.Is(failure, oauth.ErrSignIn) || !client.StoresGrant() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), keyPatience)
	defer cancel()
	if status, err := client.Status(ctx); err == nil && status.State == oauth.SignedIn && !status.Challenged {
		p.link.ClearFailure(failure)
	}
}

// login signs in, and leaves no tokens behind for a server that has gone meanwhile.
func (p *peer) login(ctx context.Context, client *oauth.Client, unasked bool) error {
	if err := client.Login(ctx, p.interaction(unasked)); err != nil {
		return err
	}
	return p.pool.SignIns.undoIfLeft(ctx, p, client)
}

func (p *peer) interaction(unasked bool) oauth.Interaction {
	options := p.pool.options.Login
	return oauth.Interaction{Unasked: unasked, Patience: options.Patience, Browse: func(ctx context.Context, address string) error {
		if options.Browse == nil {
			return platform.OpenURL(address)
		}
		return options.Browse(ctx, p.ref, address)
	}}
}

// withSession runs use on a link's session for something that the user asked
// for. A request that was refused for want of a sign-in did not run, so use
// goes again after one, where the face allows it.
func (p *peer) withSession(ctx context.Context, link *session.Link, use func(*session.Session) error) error {
	for logins := 0; ; logins++ {
		err := link.With(ctx, use)
		if !errors.Is(err, oauth.ErrSignIn) || !p.pool.options.Login.Automatic || logins == mostLogins {
			return err
		}
		// Only more scopes or another issuer can mend a refusal that follows a sign-in.
		if logins > 0 && !errors.Is(err, oauth.ErrStepUp) && !p.currentAuth().IssuerChanged(ctx) {
			return err
		}
		if err := p.login(ctx, p.currentAuth(), true); err != nil {
			return err
		}
	}
}
