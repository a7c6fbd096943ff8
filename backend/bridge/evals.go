package bridge

import (
	"context"

	"patchbay/backend/diff"
	"patchbay/backend/flowedit"
	"patchbay/backend/flowrun"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// RunWithModel is RunFlows for one file, whose evals a model answers. No other method has one asked in a run.
func (a *API) RunWithModel(path string, variables []FlowValue, asking flowrun.Asking) error {
	return a.core.FlowRuns.Start(a.ctx, []string{path}, byPath(variables), asking)
}

// Excerpts are the two sides of a changed text.
type Excerpts struct {
	Before diff.Excerpt `json:"before"`
	After  diff.Excerpt `json:"after"`
}

// ChangeExcerpts cuts two texts down to the stretch that differs.
func (a *API) ChangeExcerpts(before, after string) (sides Excerpts) {
	const lead, longest = 80, 400
	sides.Before, sides.After = diff.Change{Before: before, After: after}.Excerpts(lead, longest)
	return sides
}

// Drafted is what a model has written, up to any failure or stop.
type Drafted struct {
	Drafts   []flowedit.Draft `json:"drafts"`
	Unusable []string         `json:"unusable"` // the tools that it wrote no prompt for
	Stopped  bool             `json:"stopped"`
	Failure  *wire.Failure    `json:"failure,omitempty"`
}

// DraftCases has a model write a prompt for each of a server's tools that no eval expects first,
// in a flow or in the folder of flows. It changes no file.
func (a *API) DraftCases(path, peer, modelName string) (Drafted, error) {
	ctx, stop := context.WithCancel(a.ctx)
	defer stop()
	a.StopDrafting()
	a.stopDrafting.Store(&stop)

	drafted := Drafted{Unusable: []string{}}
	paths, err := a.core.FlowFiles.Paths()
	if err != nil {
		return drafted, err
	}
	if _, err := a.core.Models.Open(ctx, modelName); err != nil { // the page answers one for a passphrase
		return drafted, err
	}
	drafts, err := a.core.Drafter.Draft(ctx, flowedit.Drafting{
		Server: a.server(peer), Model: modelName, Flows: xslices.Unique(append(paths, path)),
		OnDraft: func(draft flowedit.Draft) {
			if draft.Prompt == "" {
				drafted.Unusable = append(drafted.Unusable, draft.Tool)
			}
		},
	})
	drafted.Drafts, drafted.Stopped = notNil(drafts), ctx.Err() != nil
	if err != nil && !drafted.Stopped {
		drafted.Failure = wire.AsFailure(err, wire.StageCall)
	}
	return drafted, nil
}

// StopDrafting ends DraftCases, which returns what it has.
func (a *API) StopDrafting() {
	if stop := a.stopDrafting.Load(); stop != nil {
		(*stop)()
	}
}
