package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/oauth"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// A grant belongs to a URL, so it would outlive the last saved server that has
// the URL. Whatever removes or replaces a server calls Find before, while
// the URL can still be read, and Release after.

// SignIn is where a server's tokens are. The zero value is a server with none.
type SignIn struct {
	peer    *peer
	saved   store.Server
	url     string        // resolved
	client  *oauth.Client // the peer's, if it has one for the URL
	stored  bool          // the store's grant for the URL is part of it
	unknown error         // why there is no telling whether it has tokens
}

// StoredFor returns the URL that the store has a grant for, or "" if it has none.
func (s SignIn) StoredFor() string {
	if !s.stored {
		return ""
	}
	return s.url
}

// Find returns where a saved server's tokens are. It needs the key only for a sealed URL that a stored grant may belong to.
func (s *SignIns) Find(ctx context.Context, saved store.Server) SignIn {
	if saved.Definition.URL == "" {
		return SignIn{}
	}
	found := SignIn{peer: s.pool.peer(servers.SavedAs(saved.Definition.Name)), saved: saved}
	client := found.peer.currentAuth()
	if client != nil && client.UnstoredGrant() != nil {
		found.url = client.Server.URL
	} else {
		found.url, found.unknown = s.urlToLookUp(ctx, saved)
	}
	if found.url == "" {
		return found
	}
	if client != nil && client.Server.URL == found.url {
		found.client = client
	}
	sealed, err := s.data.Store.Secrets.Grant(found.url)
	found.stored, found.unknown = sealed != nil, err
	return found
}

// urlToLookUp returns a server's resolved URL, or "" if no grant can be its alone.
func (s *SignIns) urlToLookUp(ctx context.Context, saved store.Server) (string, error) {
	// First, because a reference may take the login shell to resolve.
	if some, err := s.data.Store.Secrets.HasGrantBesides(); !some {
		return "", err
	}
	if url, err := s.servers.URL(saved.Definition); err == nil && !wire.MaskPattern.MatchString(url) {
		return url, nil
	}
	all, err := s.data.Store.Servers.All()
	if err != nil {
		return "", err
	}
	var readable []string
	for _, server := range all {
		if url, err := s.servers.URL(server.Definition); err == nil {
			readable = append(readable, url)
		}
	}
	if unclaimed, err := s.data.Store.Secrets.HasGrantBesides(readable...); !unclaimed {
		return "", err
	}
	return s.servers.UnsealedURL(ctx, saved)
}

// serversAt returns the names of definitionsAt.
func (s *SignIns) serversAt(ctx context.Context, url string) ([]string, error) {
	found, err := s.definitionsAt(ctx, url)
	return xslices.Map(found, func(server config.Server) string { return server.Name }), err
}

// definitionsAt returns the saved servers that have a resolved URL.
// One whose URL cannot be read does not count: a needless sign-out costs less
// than tokens left behind.
func (s *SignIns) definitionsAt(ctx context.Context, url string) (found []config.Server, err error) {
	all, err := s.data.Store.Servers.All()
	for _, server := range all {
		theirs, _ := s.servers.URL(server.Definition)
		if mask := wire.MaskPattern.FindStringIndex(theirs); mask != nil && strings.HasPrefix(url, theirs[:mask[0]]) {
			theirs, _ = s.servers.UnsealedURL(ctx, server)
		}
		if theirs == url {
			found = append(found, server.Definition)
		}
	}
	return found, err
}

// ReleaseAfterChange is Release for a server that has been saved anew.
func (s *SignIns) ReleaseAfterChange(ctx context.Context, previous SignIn, now config.Server) (notice string) {
	if previous.unknown != nil && previous.saved.Definition.URL == now.URL {
		return "" // it could not be read, but seems to be what it was
	}
	return s.Release(ctx, previous, "the previous URL of "+now.Name, now.Name).Notice
}

// Released is what became of the sign-in that a server has left.
type Released struct {
	Notice    string `json:"notice"` // empty when there was none
	SignedOut bool   `json:"signedOut"`
	Failed    bool   `json:"failed"` // tokens may be left behind
}

// Release signs out of what a server has left, unless a saved server still has
// its URL. The notice calls it by the label. successor is the server's name
// now, or "" if it was removed.
func (s *SignIns) Release(ctx context.Context, left SignIn, label, successor string) Released {
	if left.unknown != nil {
		return left.failed(label, left.unknown)
	}
	hasOwnTokens := left.client != nil && left.client.UnstoredGrant() != nil
	if !left.stored && !hasOwnTokens {
		return Released{}
	}
	users, err := s.serversAt(ctx, left.url)
	switch {
	case err != nil:
		return left.failed(label, err)
	case slices.Contains(users, successor):
		return Released{}
	case len(users) > 0 && !hasOwnTokens:
		return Released{Notice: fmt.Sprintf("The sign-in of %s stays, because %s has the same URL.", label, users[0])}
	case len(users) > 0:
		left.stored = false // that grant stays for the others
	}
	hadTokens, err := s.signOut(ctx, left, label)
	switch {
	case err != nil:
		return left.failed(label, err)
	case !hadTokens: // another process has been first
		return Released{}
	}
	return Released{Notice: "Signed out of " + label + ".", SignedOut: true}
}

func (s SignIn) failed(label string, why error) Released {
	return Released{Failed: true, Notice: fmt.Sprintf(
		"If %s was signed in, its tokens are still stored and not revoked, until you run 'patchbay logout URL'. The cause: %s.",
		label, s.peer.masks.Mask(why.Error()))}
}

// undoIfLeft fails a sign-in whose saved server left the URL while the browser was awaited.
// The process that did that found no tokens to release, so it falls to this one.
func (s *SignIns) undoIfLeft(ctx context.Context, p *peer, client *oauth.Client) error {
	if p.ref.Origin != servers.Saved || !client.StoresGrant() {
		return nil
	}
	removed := errors.Is(s.servers.Check(p.ref), reject.ErrNotFound)
	now, err := s.servers.Resolve(ctx, p.ref)
	moved := err == nil && now.URL != client.Server.URL
	if !removed && !moved {
		return nil
	}
	left := SignIn{peer: p, url: client.Server.URL, client: client}
	outcome := s.discard(context.WithoutCancel(ctx), left, p.ref.String())
	return reject.Invalid("%s was removed, renamed or given another URL during the sign-in. %s", p.ref, outcome)
}

// discard deletes and revokes a new grant unless a saved server has its URL, and says which.
// Unlike signOut it ends no session, since a call may be waiting for it.
func (s *SignIns) discard(ctx context.Context, left SignIn, label string) string {
	users, err := s.serversAt(ctx, left.url)
	if err != nil {
		return left.failed(label, err).Notice
	}
	if len(users) > 0 {
		return fmt.Sprintf("The sign-in stays, because %s has the same URL.", users[0])
	}
	grant := forgottenGrant{from: left, label: label}
	if grant.sealed, err = s.data.Store.Secrets.TakeGrant(ctx, left.url); err != nil {
		return left.failed(label, err).Notice
	}
	left.client.Forget()
	if grant.sealed == nil { // another waiter has been first
		return "Its tokens are deleted."
	}
	return grant.describe(s.revoke(ctx, grant)).Message
}
