package core

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Server is a saved server and where its connection stands.
type Server struct {
	Definition config.Server // with masks in place of hidden values
	session.State
	// CatalogRevision changes whenever Catalog would return something else.
	CatalogRevision string
	// Unapproved marks an imported command that the window has yet to ask about.
	Unapproved    bool
	Subscriptions []Subscription
}

// Servers returns the saved servers in the order that they were added.
func (c *Core) Servers() ([]Server, error) {
	saved, err := c.store.Servers()
	servers := make([]Server, len(saved))
	for i, server := range saved {
		p := c.peer(server.Definition.Name)
		servers[i] = Server{Definition: server.Definition, State: p.link.State(), Unapproved: server.Unapproved, Subscriptions: p.subscriptions()}
		if failure := servers[i].Failure; failure != nil {
			servers[i].Failure = p.explain(failure, wire.StageHandshake)
		}
		if servers[i].CatalogRevision, err = p.catalogRevision(); err != nil {
			return nil, err
		}
	}
	return servers, err
}

func (c *Core) saved(name string) (store.Server, error) {
	server, err := c.store.Server(name)
	if errors.Is(err, store.ErrNotFound) {
		err = notFound("there is no saved server called %q", name)
	}
	return server, err
}

// Edit is a server to add or change.
type Edit struct {
	PreviousName string        `json:"previousName"` // empty to add
	Server       config.Server `json:"server"`       // a mask in it keeps the saved value
	// KeepForRun holds secrets in memory only, where they cannot be sealed.
	KeepForRun bool `json:"keepForRun"`
}

// SaveServer saves a server and closes its old session. The notice, if any,
// is something that the user should be told. A new URL signs out of the old
// one, so follow it with RevokeTokens.
func (c *Core) SaveServer(ctx context.Context, edit Edit) (notice string, err error) {
	server := pinFolder(edit.Server)
	var before store.Server
	if edit.PreviousName != "" {
		if before, err = c.saved(edit.PreviousName); err != nil {
			return "", err
		}
	}
	if server, err = c.peer(edit.PreviousName).restore(ctx, before, server); err != nil {
		return "", err
	}
	earlier, _ := before.Definition.Restore(c.peer(edit.PreviousName).hiddenAtHand(before)) // a value that cannot be had is left empty
	if server, err = server.KeepSecrets(earlier); err != nil {
		return "", invalid("%w", err)
	}
	if err := errors.Join(config.CheckName(server.Name), server.Check(), server.CheckMasks()); err != nil {
		return "", invalid("%w", err)
	}
	if _, err := c.saved(server.Name); err == nil && server.Name != edit.PreviousName {
		return "", nameTaken(server.Name) // before a passphrase is asked for in vain
	}
	stored, kept, err := c.seal(ctx, server, edit.KeepForRun)
	if err != nil {
		return "", err
	}
	stored.Unapproved = before.Unapproved
	previous := c.findSignIn(ctx, before)
	wasSigningIn := c.peer(edit.PreviousName).signingIn()
	// Before, so that the old session's last frames follow a new name; after,
	// for a session that a call has opened in between.
	c.Disconnect(edit.PreviousName)
	_ = c.journal.Flush() // saving reports what is wrong with the store
	if err := c.store.SaveServers(store.Change{Previous: edit.PreviousName, Server: stored}); errors.Is(err, store.ErrNameTaken) {
		return "", nameTaken(server.Name)
	} else if err != nil {
		return "", err
	}
	c.Disconnect(edit.PreviousName)
	c.peer(server.Name).keep(kept)
	if len(server.Plain) > 0 {
		_ = c.store.ReleaseSettings(server.Name, server.Plain)
	}
	notice = c.releaseAfterChange(ctx, previous, stored.Definition)
	if wasSigningIn {
		notice = strings.TrimSpace(notice + " Saving " + server.Name + " cancelled the sign-in that was under way. Sign in again.")
	}
	c.events.publish(ServersChanged, 0)
	c.events.publish(CallsChanged, 0)
	return notice, nil
}

func nameTaken(name string) error { return invalid("a server called %q already exists", name) }

// pinFolder makes a server that names files from here work from anywhere.
func pinFolder(server config.Server) config.Server {
	here := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil && !filepath.IsAbs(path)
	}
	if server = server.Clone(); server.Folder != "" {
		return server
	}
	relativeProgram := filepath.Base(server.Command) != server.Command && here(server.Command)
	if server.Cwd == "" && !isDemo(server) && (relativeProgram || slices.ContainsFunc(server.Args, here)) {
		server.Cwd = "."
	}
	for _, path := range server.Paths() {
		if absolute, err := filepath.Abs(*path); err == nil && here(*path) {
			*path = absolute
		}
	}
	return server
}

// removedServer is what RestoreServer needs.
type removedServer struct {
	rows       store.Removed
	signedInAt string // its URL, if a grant was stored for that
}

// RemoveServer ends a server's session and forgets it, with its sign-in unless
// another server shares that. Its history stays. Follow it with RevokeTokens.
func (c *Core) RemoveServer(ctx context.Context, name string) (Release, error) {
	server, err := c.saved(name)
	if err != nil {
		return Release{}, err
	}
	held := c.findSignIn(ctx, server)
	if err := ctx.Err(); err != nil { // the user has backed out at the passphrase
		return Release{}, err
	}
	rows, err := c.store.RemoveServer(name)
	if err != nil {
		return Release{}, err
	}
	removed := removedServer{rows: rows}
	if held.stored {
		removed.signedInAt = held.url
	}
	c.mu.Lock()
	c.removed[name] = removed
	c.mu.Unlock()
	released := c.release(ctx, held, name, "")
	c.Disconnect(name)
	return released, nil
}

// RestoreServer undoes this process's RemoveServer, but for the sign-in. The
// notice says so if that has gone, at the removal or since.
func (c *Core) RestoreServer(name string) (notice string, err error) {
	c.mu.Lock()
	removed, ok := c.removed[name]
	c.mu.Unlock()
	if !ok {
		return "", notFound("no server called %q was removed", name)
	}
	err = c.store.RestoreServer(removed.rows)
	if errors.Is(err, store.ErrNameTaken) {
		return "", nameTaken(name)
	}
	c.events.publish(ServersChanged, 0)
	if err != nil || removed.signedInAt == "" {
		return "", err
	}
	if sealed, err := c.store.Grant(removed.signedInAt); err == nil && sealed == nil {
		notice = "Restored " + name + ", signed out. Sign in again to use it."
	}
	return notice, nil
}

// dropOutdatedSessions closes the sessions of servers that another process has
// changed or removed.
func (c *Core) dropOutdatedSessions() {
	for _, p := range c.allPeers() {
		p.mu.Lock()
		opened := p.openedAs
		p.mu.Unlock()
		if auth := p.currentAuth(); auth != nil {
			auth.Stale()
		}
		if opened == nil {
			continue
		}
		now, err := c.saved(p.name)
		now.ProbeHarms, now.Unapproved = opened.ProbeHarms, opened.Unapproved
		if errors.Is(err, ErrNotFound) || err == nil && !reflect.DeepEqual(now, *opened) {
			c.Disconnect(p.name)
		}
	}
}
