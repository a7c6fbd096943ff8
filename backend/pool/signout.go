package pool

import (
	"context"
	"slices"
	"strings"
	"sync"

	"patchbay/backend/config"
	"patchbay/backend/oauth"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Logout forgets a server's tokens and ends every session of this process that
// used them. It neither reads them nor asks the issuer, since either may fail
// or hang. Follow it with RevokeTokens.
func (s *SignIns) Logout(ctx context.Context, ref servers.Ref) (notice string, err error) {
	p, client, err := s.authOf(ctx, ref)
	if err != nil {
		return "", err
	}
	sealed, err := s.data.Store.Secrets.Grant(client.Server.URL)
	var users []string
	if sealed != nil {
		users, err = s.usersOfGrant(ctx, client.Server.URL)
	}
	if err != nil {
		return "", p.outcome(err, wire.StageAuth)
	}
	// A server that no longer signs in through the browser may have left a grant that no other would end.
	leftOver := sealed != nil && len(users) == 0
	leaving := SignIn{peer: p, url: client.Server.URL, client: client, stored: client.StoresGrant() || leftOver}
	others := slices.DeleteFunc(users, func(name string) bool { return ref.Origin == servers.Saved && name == ref.Name })
	label, why := ref.String(), ""
	if leaving.stored && len(others) > 0 {
		label, why = label+" and "+strings.Join(others, " and "), ": a URL has one sign-in"
	}
	hadTokens, err := s.signOut(ctx, leaving, label)
	switch {
	case err != nil:
		return "", p.outcome(err, wire.StageAuth)
	case !hadTokens:
		return "Not signed in to " + ref.String() + ".", nil
	}
	return "Signed out of " + label + why + ".", nil
}

// usersOfGrant returns the names of the saved servers that look to the grant stored for a URL.
func (s *SignIns) usersOfGrant(ctx context.Context, url string) (names []string, err error) {
	all, err := s.definitionsAt(ctx, url)
	for _, server := range all {
		if server.OAuth.Grant == config.AuthorizationCode && !server.HasHeader("Authorization") {
			names = append(names, server.Name)
		}
	}
	return names, err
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
