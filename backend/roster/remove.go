package roster

import (
	"context"
	"errors"

	"patchbay/backend/events"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/store"
)

// removedServer is what Restore needs.
type removedServer struct {
	rows       store.Removed
	signedInAt string // its URL, if a grant was stored for that
}

// Remove ends a server's session and forgets it, with its sign-in unless
// another server shares that. Its history stays. Follow it with SignIns.RevokeTokens.
func (r *Roster) Remove(ctx context.Context, name string) (pool.Released, error) {
	server, err := r.data.Store.Servers.Get(name)
	if err != nil {
		return pool.Released{}, err
	}
	held := r.signIns.Find(ctx, server)
	if err := ctx.Err(); err != nil { // the user has backed out at the passphrase
		return pool.Released{}, err
	}
	if err := r.servers.NoteRemoved(name); err != nil {
		return pool.Released{}, err
	}
	rows, err := r.data.Store.Servers.Remove(name)
	if err != nil {
		return pool.Released{}, err
	}
	r.removed.Store(name, removedServer{rows: rows, signedInAt: held.StoredFor()})
	released := r.signIns.Release(ctx, held, name, "")
	r.pool.ReleaseRemoved()
	return released, nil
}

// Restore undoes this process's Remove, but for the sign-in. The
// notice says so if that has gone, at the removal or since.
func (r *Roster) Restore(name string) (notice string, err error) {
	entry, _ := r.removed.Load(name)
	removed, ok := entry.(removedServer)
	if !ok {
		return "", reject.NotFound("no server called %q was removed", name)
	}
	err = r.data.Store.Servers.Restore(removed.rows)
	if errors.Is(err, store.ErrNameTaken) {
		return "", nameTaken(name)
	}
	r.data.Events.Changed(events.Servers)
	if err != nil || removed.signedInAt == "" {
		return "", err
	}
	if sealed, err := r.data.Store.Secrets.Grant(removed.signedInAt); err == nil && sealed == nil {
		notice = "Restored " + name + ", signed out. Sign in again to use it."
	}
	return notice, nil
}
