package core

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/oauth"
	"patchbay/backend/store"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// A grant belongs to a URL, so it would outlive the last saved server that has
// the URL. Whatever removes or replaces a server calls findSignIn before, while
// the URL can still be read, and release after.

// signIn is where a server's tokens are. The zero value is a server with none.
type signIn struct {
	peer    *peer
	saved   store.Server
	url     string        // resolved
	client  *oauth.Client // the peer's, if it has one for the URL
	stored  bool          // the store's grant for the URL is part of it
	unknown error         // why there is no telling whether it has tokens
}

// findSignIn needs the key only for a sealed URL that a stored grant may belong to.
func (c *Core) findSignIn(ctx context.Context, saved store.Server) signIn {
	if saved.Definition.URL == "" {
		return signIn{}
	}
	found := signIn{peer: c.peer(saved.Definition.Name), saved: saved}
	client := found.peer.currentAuth()
	if client != nil && client.UnstoredGrant() != nil {
		found.url = client.Server.URL
	} else if found.url, found.unknown = c.urlToLookUp(ctx, saved); found.url == "" {
		return found
	}
	if client != nil && client.Server.URL == found.url {
		found.client = client
	}
	sealed, err := c.store.Grant(found.url)
	found.stored, found.unknown = sealed != nil, err
	return found
}

// urlToLookUp returns a server's resolved URL, or "" if no grant can be its alone.
func (c *Core) urlToLookUp(ctx context.Context, saved store.Server) (string, error) {
	// First, because a reference may take the login shell to resolve.
	if some, err := c.store.HasGrantBesides(); !some {
		return "", err
	}
	if url, err := c.resolveURL(saved.Definition); err == nil && !wire.MaskPattern.MatchString(url) {
		return url, nil
	}
	servers, err := c.store.Servers()
	if err != nil {
		return "", err
	}
	var readable []string
	for _, server := range servers {
		if url, err := c.resolveURL(server.Definition); err == nil {
			readable = append(readable, url)
		}
	}
	if unclaimed, err := c.store.HasGrantBesides(readable...); !unclaimed {
		return "", err
	}
	return c.unsealURL(ctx, saved)
}

// withContextOf gives a part of a definition what its references depend on.
func withContextOf(whole, part config.Server) config.Server {
	part.Inputs, part.Folder, part.BareVariables = whole.Inputs, whole.Folder, whole.BareVariables
	return part
}

func urlOnly(server config.Server) config.Server {
	return withContextOf(server, config.Server{URL: server.URL})
}

// resolveURL fills in the references of the URL alone, and leaves its masks.
func (c *Core) resolveURL(server config.Server) (string, error) {
	resolved, _, err := urlOnly(server).Resolve(c.environment.Lookup, textfile.Read)
	return resolved.URL, err
}

// unsealURL is resolveURL with the values in place of the masks.
func (c *Core) unsealURL(ctx context.Context, saved store.Server) (string, error) {
	url, err := c.resolveURL(saved.Definition)
	if err != nil || !wire.MaskPattern.MatchString(url) {
		return url, err
	}
	unsealed, err := c.peer(saved.Definition.Name).restore(ctx, saved, urlOnly(saved.Definition))
	if err != nil {
		return "", err
	}
	return c.resolveURL(unsealed)
}

// serversAt returns the names of the saved servers that have a resolved URL.
// One whose URL cannot be read does not count: a needless sign-out costs less
// than tokens left behind.
func (c *Core) serversAt(ctx context.Context, url string) (names []string, err error) {
	servers, err := c.store.Servers()
	for _, server := range servers {
		theirs, _ := c.resolveURL(server.Definition)
		if mask := wire.MaskPattern.FindStringIndex(theirs); mask != nil && strings.HasPrefix(url, theirs[:mask[0]]) {
			theirs, _ = c.unsealURL(ctx, server)
		}
		if theirs == url {
			names = append(names, server.Definition.Name)
		}
	}
	return names, err
}

// releaseAfterChange is release for a server that has been saved anew.
func (c *Core) releaseAfterChange(ctx context.Context, previous signIn, now config.Server) (notice string) {
	if previous.unknown != nil && previous.saved.Definition.URL == now.URL {
		return "" // it could not be read, but seems to be what it was
	}
	return c.release(ctx, previous, "the previous URL of "+now.Name, now.Name).Notice
}

// Release is what became of the sign-in that a server has left.
type Release struct {
	Notice    string `json:"notice"` // empty when there was none
	SignedOut bool   `json:"signedOut"`
	Failed    bool   `json:"failed"` // tokens may be left behind
}

// release signs out of what a server has left, unless a saved server still has
// its URL. The notice calls it by the label. successor is the server's name
// now, or "" if it was removed.
func (c *Core) release(ctx context.Context, left signIn, label, successor string) Release {
	if left.unknown != nil {
		return left.failed(label, left.unknown)
	}
	hasOwnTokens := left.client != nil && left.client.UnstoredGrant() != nil
	if !left.stored && !hasOwnTokens {
		return Release{}
	}
	users, err := c.serversAt(ctx, left.url)
	switch {
	case err != nil:
		return left.failed(label, err)
	case slices.Contains(users, successor):
		return Release{}
	case len(users) > 0 && !hasOwnTokens:
		return Release{Notice: fmt.Sprintf("The sign-in of %s stays, because %s has the same URL.", label, users[0])}
	case len(users) > 0:
		left.stored = false // that grant stays for the others
	}
	hadTokens, err := c.signOut(ctx, left, label)
	switch {
	case err != nil:
		return left.failed(label, err)
	case !hadTokens: // another process has been first
		return Release{}
	}
	return Release{Notice: "Signed out of " + label + ".", SignedOut: true}
}

func (s signIn) failed(label string, why error) Release {
	return Release{Failed: true, Notice: fmt.Sprintf(
		"If %s was signed in, its tokens are still stored and not revoked, until you run 'patchbay logout URL'. The cause: %s.",
		label, s.peer.masks.Mask(why.Error()))}
}
