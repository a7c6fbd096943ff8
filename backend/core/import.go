package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"patchbay/backend/config"
	"patchbay/backend/store"
)

// ErrUnapproved is why the window does not start an imported command unasked.
var ErrUnapproved = errors.New("this command came from a file, and you have not yet agreed to run it")

// Choice is what to do with a candidate, by its place in the preview.
type Choice struct {
	Index   int  `json:"index"`
	Replace bool `json:"replace"` // for a Conflict; else both are kept
}

// Import saves the chosen candidates of a preview, all or none, and returns
// their names. Only a New one or a Conflict can be chosen. Replacing a server
// may sign it out, so follow it with RevokeTokens.
func (c *Core) Import(ctx context.Context, preview []Candidate, choices []Choice, keepForRun bool) (saved, notices []string, err error) {
	var changes []store.Change
	kept := map[string]config.Hidden{}
	replaced := map[string]signIn{}
	for _, choice := range choices {
		if choice.Index < 0 || choice.Index >= len(preview) || preview[choice.Index].Standing != New && preview[choice.Index].Standing != Conflict {
			return nil, nil, invalid("what was chosen is no longer there to import")
		}
		candidate := preview[choice.Index]
		server, change := candidate.Server, store.Change{}
		if server.Name = cmp.Or(candidate.FreeName, candidate.SaveAs); choice.Replace && candidate.Standing == Conflict {
			server.Name, change.Previous = candidate.SaveAs, candidate.SaveAs
			before, _ := c.saved(change.Previous) // one that has gone has no sign-in
			replaced[server.Name] = c.findSignIn(ctx, before)
		}
		if change.Server, kept[server.Name], err = c.seal(ctx, server, keepForRun); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", server.Name, err)
		}
		// A URL runs nothing here, but its references can send our variables and files to it.
		change.Unapproved = server.Transport == config.Stdio || server.HasReferences()
		changes, saved = append(changes, change), append(saved, server.Name)
	}
	if err := c.store.SaveServers(changes...); errors.Is(err, store.ErrNameTaken) {
		return nil, nil, invalid("nothing was imported, because a server of one of these names has just been added")
	} else if err != nil {
		return nil, nil, err
	}
	for _, name := range saved {
		c.Disconnect(name)
		c.peer(name).keep(kept[name])
	}
	for _, change := range changes {
		if notice := c.releaseAfterChange(ctx, replaced[change.Previous], change.Definition); notice != "" {
			notices = append(notices, notice)
		}
	}
	return saved, notices, nil
}

// unapproved reports whether the command came from a file, by an import or in a
// flow, and nobody has agreed to it.
func (p *peer) unapproved(saved *store.Server) bool {
	p.mu.Lock()
	unsaved := p.unsaved
	p.mu.Unlock()
	return saved != nil && saved.Unapproved || unsaved != nil && unsaved.Folder != "" && !p.core.Approved(*unsaved)
}

// Approve lets the window run an imported server, as the user has seen it in Servers.
func (c *Core) Approve(seen config.Server) error {
	err := c.store.Approve(seen)
	if errors.Is(err, store.ErrNotFound) {
		return invalid("%s has changed since it was shown: read it again", seen.Name)
	}
	c.events.publish(ServersChanged, 0)
	return err
}
