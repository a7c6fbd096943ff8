package bridge

import (
	"slices"
	"strings"

	"patchbay/backend/flow"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const longestCaseLine = 160

// CaseView is a row of a step's cases, as its file has it.
type CaseView struct {
	ID      string `json:"id"`
	Line    int    `json:"line"`
	Summary string `json:"summary"`
	Version string `json:"version"` // changes with what the row says
}

func caseView(row *flow.Step) CaseView {
	return CaseView{ID: row.ID, Line: row.Line, Summary: wire.Clip(row.Summary(), longestCaseLine), Version: checksum(row.Row)}
}

// CaseState is as much of a row's result as a list shows.
type CaseState struct {
	ID      string     `json:"id"`
	Version string     `json:"version"` // of the row that ran
	State   flow.State `json:"state"`
	Ms      float64    `json:"ms"`
	Reason  string     `json:"reason,omitempty"` // the start of its first problem
}

// CaseStates returns the rows of a step that have ended in its file's latest run.
func (a *API) CaseStates(path, step string) ([]CaseState, error) {
	return xslices.Map(a.core.FlowRuns.Cases(path, step), func(row flow.StepReport) CaseState {
		state := CaseState{ID: row.ID, Version: checksum(row.Row), State: row.State, Ms: row.Ms}
		if len(row.Problems) > 0 {
			first, _, _ := strings.Cut(row.Problems[0].Message, "\n")
			state.Reason = wire.Clip(first, longestCaseLine)
		}
		return state
	}), nil
}

// CaseRun returns the whole result of one of them, or nil.
func (a *API) CaseRun(path, step, id string) (*flow.StepReport, error) {
	rows := a.core.FlowRuns.Cases(path, step)
	if at := slices.IndexFunc(rows, func(row flow.StepReport) bool { return row.ID == id }); at >= 0 {
		return &rows[at], nil
	}
	return nil, nil
}
