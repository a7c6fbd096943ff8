package pool

import (
	"context"
	"sync"

	"patchbay/backend/oauth"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Logout forgets a server's tokens and ends every session of this process that
// used them. It neither reads them nor asks the issuer, since either may fail
// or hang. Follow it with RevokeTokens.
func (s *SignIns) Logout(ctx context.Context, ref servers.Ref) (notice string, err error) {
	name := ref.String()
	p, client, err := s.authOf(ctx, ref)
	if err != nil {
		return "", err
	}
	leaving := SignIn{peer: p, url: client.Server.URL, client: client, stored: client.StoresGrant()}
	hadTokens, err := s.signOut(ctx, leaving, name)
	switch {
	case err != nil:
		return "", p.outcome(err, wire.StageAuth)
	case !hadTokens:
		return "Not signed in to " + name + ".", nil
	}
	return "Signed out of " + name + ".", nil
}

// signOut forgets a sign-in, and leaves its tokens for RevokeTokens, whose
// messages call it by the label.
func (s *SignIns) signOut(ctx context.Context, leaving SignIn, label string) (hadTokens bool, err error) {
	clients := map[*peer]*oauth.Client{}
	if leaving.stored {
		clients = s.pool.clientsSharing(leaving.url)
	}
	if leaving.client != nil {
		clients[leaving.peer] = leaving.client
	}
	for _, client := range clients {
		client.Cancel() // or a sign-in under way would store its tokens after all
	}
	var forgotten []forgottenGrant
	if leaving.stored {
		sealed, err := s.data.Store.Secrets.TakeGrant(ctx, leaving.url)
		if err != nil {
			return false, err
		}
		if sealed != nil {
			forgotten = append(forgotten, forgottenGrant{from: leaving, label: label, sealed: sealed})
		}
	}
	// Between the store and memory: a session's goodbye still has its token, but cannot renew it.
	var disconnecting sync.WaitGroup
	for p := range clients {
		disconnecting.Go(p.disconnect)
	}
	disconnecting.Wait()
	for _, client := range clients {
		if unstored := client.Forget(); unstored != nil {
			forgotten = append(forgotten, forgottenGrant{from: leaving, label: label, unsealed: unstored})
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.toRevoke = append(s.toRevoke, forgotten...)
	return len(forgotten) > 0, nil
}
