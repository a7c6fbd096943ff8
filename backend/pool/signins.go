package pool

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/oauth"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// SignIns signs in to servers and out of them. It is safe for concurrent use.
type SignIns struct {
	pool    *Pool
	data    *datafolder.Folder
	servers *servers.Directory

	mu       sync.Mutex
	toRevoke []forgottenGrant
}

// authOf returns the client of a server without connecting.
func (s *SignIns) authOf(ctx context.Context, ref servers.Ref) (*peer, *oauth.Client, error) {
	p, err := s.pool.peerToUse(ref)
	if err != nil {
		return nil, nil, err
	}
	resolved, err := p.resolve(ctx)
	var client *oauth.Client
	if err == nil {
		client, err = p.authFor(resolved.Server)
	}
	switch {
	case err != nil:
		return nil, nil, p.explain(err, wire.StageSettings)
	case client == nil:
		return nil, nil, reject.Invalid("%s runs on stdio, where there is no sign-in: give it credentials in its environment", ref)
	}
	return p, client, nil
}

// Login signs in to a server and connects to it. It returns when both are done.
func (s *SignIns) Login(ctx context.Context, ref servers.Ref) error {
	p, client, err := s.authOf(ctx, ref)
	if err != nil {
		return err
	}
	if client.Server.HasHeader("Authorization") {
		return reject.Invalid("%s has an Authorization header of its own, which is sent in place of a token: remove it to sign in", ref)
	}
	p.followSignOut(client) // which may be too recent to have been noticed
	// Its refusal says where its metadata is, and a connection where it is itself.
	if !client.Challenged() {
		if _, err := p.link.Session(ctx); err != nil && !slices.Contains([]wire.Stage{wire.StageAuth, wire.StageSecrets, wire.StageHandshake}, wire.AsFailure(err, "").Stage) {
			return p.outcome(err, wire.StageHandshake)
		}
	}
	if err := p.login(ctx, client, false); err != nil {
		return p.outcome(err, wire.StageAuth)
	}
	// An old session may belong to another account, and its streams have given up.
	if len(p.calls()) == 0 {
		p.link.Close()
	}
	_, err = p.link.Session(ctx)
	return p.outcome(err, wire.StageHandshake)
}

// Cancel ends the server's sign-in, if one is under way.
func (s *SignIns) Cancel(ref servers.Ref) {
	if client := s.pool.peer(ref).currentAuth(); client != nil {
		client.Cancel()
	}
}

// PasteRedirect takes the address that the browser ended at, where it could not
// reach this machine. After an error the sign-in goes on waiting.
func (s *SignIns) PasteRedirect(ref servers.Ref, address string) error {
	client := s.pool.peer(ref).currentAuth()
	if client == nil {
		return reject.Invalid("no sign-in is waiting for the browser")
	}
	if err := client.Paste(address); err != nil {
		return reject.Invalid("%w", err)
	}
	return nil
}

// Status returns where signing in to a server stands. It sends nothing.
func (s *SignIns) Status(ctx context.Context, ref servers.Ref) (oauth.Status, error) {
	p, client, err := s.authOf(ctx, ref)
	if err != nil {
		return oauth.Status{}, err
	}
	status, err := client.Status(ctx)
	return status, p.outcome(err, wire.StageSecrets)
}

// IsStored reports whether the server's tokens outlast this process.
func (s *SignIns) IsStored(ctx context.Context, ref servers.Ref) bool {
	_, client, err := s.authOf(ctx, ref)
	return err == nil && client.StoresGrant()
}

// AccessToken returns the server's access token, or "".
func (s *SignIns) AccessToken(ctx context.Context, ref servers.Ref) (string, error) {
	_, client, err := s.authOf(ctx, ref)
	if err != nil {
		return "", err
	}
	return client.AccessToken(ctx)
}

// UnderWay reports whether a sign-in to the server is waiting for the browser or the issuer.
func (s *SignIns) UnderWay(ref servers.Ref) bool {
	client := s.pool.peer(ref).currentAuth()
	return client != nil && client.SigningIn()
}

// UsesOAuth reports whether a server is known to use OAuth. It sends nothing and opens no secret.
func (s *SignIns) UsesOAuth(server config.Server) bool {
	if server.HasHeader("Authorization") {
		return false
	}
	if !reflect.DeepEqual(server.Clone().OAuth, config.Server{}.Clone().OAuth) {
		return true
	}
	resolved, err := s.servers.URL(server)
	if err != nil {
		return false
	}
	if client := s.pool.peer(servers.SavedAs(server.Name)).currentAuth(); client != nil && client.Server.URL == resolved && client.Challenged() {
		return true
	}
	grant, _ := s.data.Store.Secrets.Grant(resolved) // one that cannot be read tells us nothing
	return grant != nil
}
