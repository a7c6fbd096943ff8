package roster

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/events"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/store"
)

// Edit is a server to add or change.
type Edit struct {
	PreviousName string        `json:"previousName"` // empty to add
	Server       config.Server `json:"server"`       // a mask in it keeps the saved value
	// KeepForRun holds secrets in memory only, where they cannot be sealed.
	KeepForRun bool `json:"keepForRun"`
	// Revision, if given, refuses the edit once the saved server has another, so that it undoes no change unseen.
	Revision string `json:"revision,omitempty"`
}

// Save saves a server and closes its old session. The notice, if any,
// is something that the user should be told. A new URL signs out of the old
// one, so follow it with SignIns.RevokeTokens.
func (r *Roster) Save(ctx context.Context, edit Edit) (notice string, err error) {
	server, notice, err := r.saveAlone(ctx, edit)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(notice + r.shareAnswers(ctx, server, edit.KeepForRun)), nil
}

// saveAlone also returns the server with its secrets in place.
func (r *Roster) saveAlone(ctx context.Context, edit Edit) (server config.Server, notice string, err error) {
	server = servers.WithFullPaths(edit.Server)
	var before store.Server
	if edit.PreviousName != "" {
		if before, err = r.data.Store.Servers.Get(edit.PreviousName); err != nil {
			return server, "", err
		}
	}
	if edit.Revision != "" && edit.Revision != before.Revision() {
		return server, "", changedMeanwhile(edit.PreviousName)
	}
	if server, err = r.servers.Restore(ctx, before, server); err != nil {
		return server, "", err
	}
	earlier, _ := before.Definition.Restore(r.servers.HiddenAtHand(before)) // a value that cannot be had is left empty
	if server, err = server.KeepSecrets(earlier); err != nil {
		return server, "", reject.Invalid("%w", err)
	}
	if err := errors.Join(config.CheckName(server.Name), server.Check(), server.CheckMasks()); err != nil {
		return server, "", reject.Invalid("%w", err)
	}
	if r.servers.IsSaved(server.Name) && server.Name != edit.PreviousName {
		return server, "", nameTaken(server.Name) // before a passphrase is asked for in vain
	}
	stored, unsealed, err := r.servers.Seal(ctx, server, edit.KeepForRun)
	if err != nil {
		return server, "", err
	}
	stored.Unapproved = before.Unapproved
	previous := r.signIns.Find(ctx, before)
	wasSigningIn := r.signIns.UnderWay(servers.SavedAs(edit.PreviousName))
	// Before, so that the old session's last frames follow a new name; after,
	// for a session that a call has opened in between.
	r.pool.Disconnect(servers.SavedAs(edit.PreviousName))
	_ = r.data.Journal.Flush() // saving reports what is wrong with the store
	spare, err := r.nameToSetAside(edit.PreviousName, server.Name)
	if err != nil {
		return server, "", err
	}
	if err := r.data.Store.Servers.Save(store.Change{Previous: edit.PreviousName, SetAsideAs: spare, Server: stored}); errors.Is(err, store.ErrNameTaken) {
		return server, "", nameTaken(server.Name)
	} else if err != nil {
		return server, "", err
	}
	r.pool.Disconnect(servers.SavedAs(edit.PreviousName))
	notice = r.followSetAside(server.Name, spare)
	r.followRename(edit.PreviousName, server.Name)
	r.servers.HoldUnsealed(server.Name, unsealed)
	if len(server.Plain) > 0 {
		_ = r.data.Store.Secrets.ReleaseSettings(server.Name, server.Plain)
	}
	notice = strings.TrimSpace(notice + " " + r.signIns.ReleaseAfterChange(ctx, previous, stored.Definition))
	if wasSigningIn {
		notice = strings.TrimSpace(notice + " Saving " + server.Name + " cancelled the sign-in that was under way. Sign in again.")
	}
	r.pool.ReleaseRemoved()
	r.data.Events.Changed(events.Servers, events.Calls)
	return server, notice, nil
}

func changedMeanwhile(name string) error {
	return reject.Invalid("the server %q has changed since it was shown: start again to see how", name)
}

func nameTaken(name string) error { return reject.Invalid("a server called %q already exists", name) }

// FillInputs asks for each open input of a server, and returns the
// server with the answers. A saved server also keeps them where it can. An empty
// answer takes the default, and io.EOF leaves the input open.
func (r *Roster) FillInputs(ctx context.Context, ref servers.Ref, ask func(Gap) (string, error)) (filled servers.Ref, notice string, err error) {
	server, saved, err := r.servers.Unsealed(ctx, ref)
	if err != nil {
		return ref, "", err
	}
	var answers []config.Input
	for _, gap := range r.gaps(server) {
		input := config.Input{Name: gap.Input.Name}
		if input.Value, err = ask(gap); errors.Is(err, io.EOF) {
			continue
		} else if err != nil {
			return ref, "", err
		}
		if at := slices.IndexFunc(server.Inputs, func(own config.Input) bool { return own.Placeholder == gap.Input.Placeholder }); at >= 0 {
			input.Value = cmp.Or(input.Value, server.Inputs[at].Value)
		}
		if input.Value != "" || gap.Input.Optional {
			answers = append(answers, input)
		}
	}
	overrides := ref.Overrides()
	overrides.Inputs = append(overrides.Inputs, answers...)
	filled = ref.With(overrides)
	if saved == nil || answers == nil {
		return filled, "", nil
	}
	// From the saved form, which has none of this run's other settings.
	if server, err = r.servers.Restore(ctx, *saved, saved.Definition); err == nil {
		notice, err = r.Save(ctx, Edit{PreviousName: ref.Name, Server: server.Overlay(config.Server{Inputs: answers}), Revision: saved.Revision()})
	}
	if now, _ := r.data.Store.Servers.Get(ref.Name); err != nil && now.Revision() != saved.Revision() {
		return ref, "", changedMeanwhile(ref.Name) // the answers were not meant for what it is now
	}
	if err != nil {
		return filled, "The answers hold for this run only: " + err.Error(), ctx.Err()
	}
	return ref, notice, nil
}

// followRename moves what this process holds under a name, as the store has moved its rows.
func (r *Roster) followRename(from, to string) {
	if from == "" || from == to {
		return
	}
	r.pool.FollowRename(from, to)
	r.servers.Masks(servers.SavedAs(from)).PassTo(r.servers.Masks(servers.SavedAs(to)))
}
