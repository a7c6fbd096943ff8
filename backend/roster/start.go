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

// Gap is an input to ask for.
type Gap struct {
	Input      config.Input `json:"input"` // with a mask for a default that is secret
	Secret     bool         `json:"secret"`
	SharedWith []string     `json:"sharedWith"` // the other servers that get the answer
}

func (r *Roster) gaps(whole config.Server) []Gap {
	public, _ := whole.Hide()
	gaps := []Gap{}
	for _, input := range whole.OpenInputs() {
		if at := slices.IndexFunc(public.Inputs, func(own config.Input) bool { return own.Placeholder == input.Placeholder }); at >= 0 {
			input = public.Inputs[at]
		}
		gaps = append(gaps, Gap{Input: input, Secret: whole.WantsSecret(input.Name), SharedWith: r.waitingFor(whole.Name, input)})
	}
	return gaps
}

// MayAsk reports whether Prerequisites can have anything to ask, without opening a secret.
func (s Server) MayAsk() bool {
	return s.Unapproved || len(s.Definition.Missing()) > 0 || slices.ContainsFunc(s.Definition.Inputs, config.Input.IsOpen)
}

// Prerequisites returns what stands between a saved server and its start. It may ask for the key.
func (r *Roster) Prerequisites(ctx context.Context, name string) (Prerequisites, error) {
	whole, saved, err := r.servers.Unsealed(ctx, servers.SavedAs(name))
	if err != nil {
		return Prerequisites{}, err
	}
	return Prerequisites{
		Definition: saved.Definition, Revision: saved.Revision(), Unapproved: saved.Unapproved,
		Target: whole.ShownTarget(), Reads: whole.Reads(), Gaps: r.gaps(whole),
	}, nil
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
