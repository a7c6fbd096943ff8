package bridge

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/eval"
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

	Prompt    string   `json:"prompt,omitempty"` // its own, in an eval
	Expect    []string `json:"expect,omitempty"` // likewise
	WrittenBy string   `json:"writtenBy,omitempty"`
}

func caseViews(step *flow.Step) []CaseView {
	return xslices.Map(step.Cases, func(row *flow.Step) CaseView {
		view := CaseView{ID: row.ID, Line: row.Line, Summary: wire.Clip(row.Summary(), longestCaseLine), Version: checksum(row.Row)}
		if step.IsEval() {
			view.Prompt, view.WrittenBy = strings.TrimSpace(gjson.Get(row.Row, "ask").String()), row.WrittenBy
			view.Expect = xslices.Map(row.Expect, func(expr flow.Expr) string { return expr.Source })
		}
		return view
	})
}

// CaseState is as much of a row's result as a list shows.
type CaseState struct {
	ID      string      `json:"id"`
	Version string      `json:"version"` // of the row that ran
	State   flow.State  `json:"state"`
	Ms      float64     `json:"ms"`
	Reason  string      `json:"reason,omitempty"` // the start of its first problem
	Score   *eval.Score `json:"score,omitempty"`
}

// CaseStates returns the rows of a step that have ended in its file's latest run.
func (a *API) CaseStates(path, step string) ([]CaseState, error) {
	return xslices.Map(a.core.FlowRuns.Cases(path, step), func(row flow.StepReport) CaseState {
		state := CaseState{ID: row.ID, Version: checksum(row.Row), State: row.State, Ms: row.Ms}
		if summary := eval.Summarize(row.Evals); summary != nil {
			state.Score = &summary.Score
		}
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
