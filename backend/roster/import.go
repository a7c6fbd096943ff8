package roster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/xslices"
)

// Choice is what to do with a candidate, by its place in the preview.
type Choice struct {
	Index   int  `json:"index"`
	Replace bool `json:"replace"` // for a Conflict; else both are kept
}

// Import saves the chosen candidates of a preview, all or none, and returns
// their names. Only a New one or a Conflict can be chosen. Replacing a server
// may sign it out, so follow it with SignIns.RevokeTokens.
func (r *Roster) Import(ctx context.Context, preview []servers.Candidate, choices []Choice, keepForRun bool) (saved, notices []string, err error) {
	var changes []store.Change
	unsealed := map[string]config.Hidden{}
	replaced := map[string]pool.SignIn{}
	groups := inputGroups{}
	for _, choice := range choices {
		if choice.Index < 0 || choice.Index >= len(preview) || preview[choice.Index].Standing != servers.New && preview[choice.Index].Standing != servers.Conflict {
			return nil, nil, reject.Invalid("what was chosen is no longer there to import")
		}
		candidate := preview[choice.Index]
		server, change := groups.join(candidate), store.Change{}
		server.Name = cmp.Or(candidate.FreeName, candidate.SaveAs)
		if choice.Replace && candidate.Standing == servers.Conflict {
			server.Name, change.Previous = candidate.SaveAs, candidate.SaveAs
			before, err := r.data.Store.Servers.Get(change.Previous)
			if err == nil && before.Revision() != candidate.Revision {
				err = reject.Invalid("the server %q has changed since it was shown", change.Previous)
			}
			if err == nil {
				server, err = r.withUsersChoices(ctx, server, before)
			}
			if err != nil {
				return nil, nil, fmt.Errorf("nothing was imported: %w", err)
			}
			replaced[server.Name] = r.signIns.Find(ctx, before)
		}
		if change.Server, unsealed[server.Name], err = r.servers.Seal(ctx, server, keepForRun); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", server.Name, err)
		}
		// A URL runs nothing here, but its references can send our variables and files to it.
		change.Unapproved = server.Transport == config.Stdio || server.HasReferences()
		changes = append(changes, change)
		saved = append(saved, server.Name)
	}
	if err := r.data.Store.Servers.Save(changes...); errors.Is(err, store.ErrNameTaken) {
		return nil, nil, reject.Invalid("nothing was imported, because a server of one of these names has just been added")
	} else if err != nil {
		return nil, nil, err
	}
	for _, name := range saved {
		r.pool.Disconnect(servers.SavedAs(name))
		r.servers.HoldUnsealed(name, unsealed[name])
	}
	for _, change := range changes {
		if notice := r.signIns.ReleaseAfterChange(ctx, replaced[change.Previous], change.Definition); notice != "" {
			notices = append(notices, notice)
		}
	}
	return saved, notices, nil
}

// withUsersChoices gives a replacement what the user chose for the saved server, and the entry does not state.
// Answers to inputs are asked for again, since nothing shows that the entry is the same program.
func (r *Roster) withUsersChoices(ctx context.Context, server config.Server, before store.Server) (config.Server, error) {
	old := before.Definition
	server.NoHistory = old.NoHistory
	server.Secret = xslices.Unique(slices.Concat(server.Secret, old.Secret))
	server.Protocol = cmp.Or(server.Protocol, old.Protocol)
	server.LogLevel = cmp.Or(server.LogLevel, old.LogLevel)
	server.As = cmp.Or(server.As, old.As)
	server.Roots = xslices.Unique(slices.Concat(server.Roots, old.Roots))

	// The rest says whom to trust and with what, so it holds only for the very same address.
	public, _ := server.Hide()
	isSameAddress := old.URL != "" && public.URL == old.URL && !strings.Contains(old.URL, "$") && len(old.Inputs) == 0
	if !isSameAddress {
		return server, nil
	}
	server.TLS = cmp.Or(server.TLS, old.TLS)
	server.AllowCleartext = old.AllowCleartext
	if server.OAuth.NamesParties() {
		return server, nil
	}
	own, err := r.servers.Restore(ctx, before, config.Server{OAuth: old.OAuth})
	server.OAuth = own.Overlay(config.Server{OAuth: server.OAuth}).OAuth
	return server, err
}
