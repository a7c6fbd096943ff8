package bridge

import (
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/core"
)

// Prerequisites is what to ask the user before a server starts.
type Prerequisites struct {
	Definition config.Server `json:"definition"` // with masks, as Approve and SaveServer take it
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

// mayAsk reports whether Prerequisites can have anything to ask, without opening a secret.
func mayAsk(server core.Server) bool {
	return server.Unapproved || len(server.Definition.Missing()) > 0 ||
		slices.ContainsFunc(server.Definition.Inputs, func(input config.Input) bool { return input.Value == "" })
}

// Prerequisites returns what stands between a saved server and its start.
func (a *API) Prerequisites(name string) (Prerequisites, error) {
	// First, so that Approve refuses a server that changes between the two readings.
	servers, err := a.core.Servers()
	if err != nil {
		return Prerequisites{}, err
	}
	whole, err := a.core.Unsealed(a.ctx, name)
	if err != nil {
		return Prerequisites{}, err
	}
	at := slices.IndexFunc(servers, func(server core.Server) bool { return server.Definition.Name == name })
	if at < 0 {
		return Prerequisites{}, core.ErrNotFound
	}
	return Prerequisites{
		Definition: servers[at].Definition, Unapproved: servers[at].Unapproved, Target: shownTarget(whole), Reads: whole.Reads(),
		Gaps: mapped(whole.Missing(), func(input config.Input) Gap {
			return Gap{Input: input, Secret: whole.WantsSecret(input.Name)}
		}),
	}, nil
}

// Approve lets the window run an imported server, if it is still as it was shown.
func (a *API) Approve(seen config.Server) error {
	return a.core.Approve(seen)
}
