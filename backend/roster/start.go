package roster

import (
	"context"
	"errors"
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/events"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

// Prerequisites is what to ask the user before a server starts.
type Prerequisites struct {
	Definition config.Server `json:"definition"` // with masks, as Approve and Save take it
	Revision   string        `json:"revision"`   // as Save takes it
	Unapproved bool          `json:"unapproved"`
	Target     string        `json:"target"`
	Reads      []string      `json:"reads"` // the variables and files of ours that its references name
	Gaps       []Gap         `json:"gaps"`
}

// Gap is an input that has no value.
type Gap struct {
	Input  config.Input `json:"input"`
	Secret bool         `json:"secret"`
}

// MayAsk reports whether Prerequisites can have anything to ask, without opening a secret.
func (s Server) MayAsk() bool {
	return s.Unapproved || len(s.Definition.Missing()) > 0 ||
		slices.ContainsFunc(s.Definition.Inputs, func(input config.Input) bool { return input.Value == "" })
}

// Prerequisites returns what stands between a saved server and its start. It may ask for the key.
func (r *Roster) Prerequisites(ctx context.Context, name string) (Prerequisites, error) {
	whole, saved, err := r.servers.Unsealed(ctx, servers.SavedAs(name))
	if err != nil {
		return Prerequisites{}, err
	}
	needs := Prerequisites{Definition: saved.Definition, Revision: saved.Revision(), Unapproved: saved.Unapproved, Target: whole.ShownTarget(), Reads: whole.Reads(), Gaps: []Gap{}}
	for _, input := range whole.Missing() {
		needs.Gaps = append(needs.Gaps, Gap{Input: input, Secret: whole.WantsSecret(input.Name)})
	}
	return needs, nil
}

// Approve lets the window run an imported server, as the user has seen it in List.
func (r *Roster) Approve(seen config.Server) error {
	err := r.data.Store.Servers.Approve(seen)
	if errors.Is(err, reject.ErrNotFound) {
		return changedMeanwhile(seen.Name)
	}
	r.data.Events.Changed(events.Servers)
	return err
}
