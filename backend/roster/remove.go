package roster

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/events"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/store"
)

// removedServer is what Restore needs.
type removedServer struct {
	rows       store.Removed
	signedInAt string        // its URL, if a grant was stored for that
	unsealed   config.Hidden // its secrets that were kept for this run
	setAsideAs string        // the name of its history and drafts, once a renamed server has taken its own
}

// removal tells apart the removed servers of one name.
type removal struct{ name, id string }

// Removed is what has come of a Remove.
type Removed struct {
	pool.Released
	Removal string `json:"removal"` // for Restore
}

// Remove ends a server's session and forgets it, with its sign-in unless
// another server shares that. Its history stays. Follow it with SignIns.RevokeTokens.
func (r *Roster) Remove(ctx context.Context, name string) (Removed, error) {
	server, err := r.data.Store.Servers.Get(name)
	if err != nil {
		return Removed{}, err
	}
	held := r.signIns.Find(ctx, server)
	if err := ctx.Err(); err != nil { // the user has backed out at the passphrase
		return Removed{}, err
	}
	if err := r.servers.NoteRemoved(name); err != nil {
		return Removed{}, err
	}
	id, err := r.servers.LastRemoval(name)
	if err != nil {
		return Removed{}, err
	}
	rows, err := r.data.Store.Servers.Remove(name)
	if err != nil {
		return Removed{}, err
	}
	r.removed.Store(removal{name, id}, removedServer{rows: rows, signedInAt: held.StoredFor(), unsealed: r.servers.HeldUnsealed(name)})
	released := r.signIns.Release(ctx, held, name, "")
	r.pool.ReleaseRemoved()
	return Removed{released, id}, nil
}

// Restored is a server that is back.
type Restored struct {
	Name   string `json:"name"`   // another than it had, if that is taken
	Notice string `json:"notice"` // what the user should be told, if anything
}

// Restore undoes this process's Remove, but for the sign-in. The
// notice says so if that has gone, at the removal or since.
func (r *Roster) Restore(name, id string) (Restored, error) {
	entry, _ := r.removed.Load(removal{name, id})
	removed, ok := entry.(removedServer)
	if !ok && r.servers.IsSaved(name) {
		return Restored{}, nameTaken(name)
	}
	if !ok {
		return Restored{}, reject.NotFound("no server called %q was removed", name)
	}
	if r.servers.IsSaved(removed.setAsideAs) || !r.data.Store.Servers.IsLastUnder(removed.setAsideAs, removed.rows) {
		removed.setAsideAs = "" // that is another server's by now
	}
	restored, err := r.placeFor(name, removed)
	if err != nil {
		return Restored{}, err
	}
	err = r.data.Store.Servers.Restore(removed.rows, restored.Name, removed.setAsideAs)
	if errors.Is(err, store.ErrNameTaken) {
		return Restored{}, nameTaken(restored.Name)
	} else if err != nil {
		return Restored{}, err
	}
	r.removed.Delete(removal{name, id})
	r.servers.HoldUnsealed(restored.Name, removed.unsealed)
	if removed.setAsideAs != "" {
		r.followRename(removed.setAsideAs, restored.Name)
	}
	r.data.Events.Changed(events.Servers, events.Calls)
	if r.lostSignIn(removed) {
		restored.Notice = strings.TrimSpace(restored.Notice + " Restored " + restored.Name + ", signed out. Sign in again to use it.")
	}
	return restored, nil
}

// placeFor chooses the name that a removed server comes back under. It gets its own only if
// nothing of another server's is filed there, since a replay would send that one's calls to it.
func (r *Roster) placeFor(name string, removed removedServer) (Restored, error) {
	saved := r.data.Store.Servers
	if !r.servers.IsSaved(name) && saved.IsLastUnder(name, removed.rows) {
		return Restored{Name: name}, nil
	}
	const backAs = "Another server has had the name %q since, so this one is back as %q."
	if removed.setAsideAs == "" {
		spare, err := saved.SpareName(name)
		return Restored{Name: spare, Notice: fmt.Sprintf(backAs+" Its history stays under the old name.", name, spare)}, err
	}
	if used, err := saved.InUse(name); err != nil || !used {
		return Restored{Name: name}, err
	}
	return Restored{Name: removed.setAsideAs, Notice: fmt.Sprintf(backAs, name, removed.setAsideAs)}, nil
}

func (r *Roster) lostSignIn(removed removedServer) bool {
	if removed.signedInAt == "" {
		return false
	}
	sealed, err := r.data.Store.Secrets.Grant(removed.signedInAt)
	return err == nil && sealed == nil
}

// nameToSetAside returns a name for the work of a removed server that a rename would
// otherwise mix with another's; or "". Calls of a tap or a recording are left to join the server, unless they have drafts.
func (r *Roster) nameToSetAside(from, to string) (string, error) {
	if from == "" || from == to {
		return "", nil
	}
	if drafts, err := r.data.Store.Servers.DraftKeys(to); err != nil || len(drafts) == 0 && !r.servers.WasRemoved(to) {
		return "", err
	}
	if used, err := r.data.Store.Servers.InUse(to); err != nil || !used {
		return "", err
	}
	spare, err := r.data.Store.Servers.SpareName(to)
	if err != nil {
		return "", err
	}
	return spare, r.servers.NoteRemoved(spare)
}

// followSetAside lets the calls in memory and Restore find a removed server's work, and says where it is.
func (r *Roster) followSetAside(name, spare string) (notice string) {
	if spare == "" {
		return ""
	}
	r.followRename(name, spare)
	for key, entry := range r.removed.Range {
		if removed := entry.(removedServer); key.(removal).name == name && removed.setAsideAs == "" {
			removed.setAsideAs = spare
			r.removed.Store(key, removed)
		}
	}
	return fmt.Sprintf("The history and drafts that were under %q are kept as %q.", name, spare)
}
