package flow

import (
	"slices"

	"patchbay/backend/eval"
	"patchbay/backend/wire"
)

// State is where a step stands.
type State string

// The states.
const (
	Pending State = "pending"
	Running State = "running"
	Passed  State = "passed"
	Failed  State = "failed"
	Skipped State = "skipped"
	// Outdated is for the window alone: the file or a server of it has changed since the run.
	Outdated State = "outdated"
	// Cancelled is for the window alone too: elsewhere a cancelled run has failed.
	Cancelled State = "cancelled"
)

// StepReport is how a step went, or one of its cases.
type StepReport struct {
	ID       string        `json:"id"`
	Line     int           `json:"line"`
	State    State         `json:"state"`
	Ms       float64       `json:"ms"`
	CallIDs  []int64       `json:"callIds"`
	Problems Problems      `json:"problems" ts_type:"Problem[]"`
	Failure  *wire.Failure `json:"failure,omitempty"` // when the server gave no answer
	Stderr   []string      `json:"stderr,omitempty"`  // of its server, during a call that failed it
	Output   string        `json:"output,omitempty"`  // the start of a local tool's, which history does not have
	Evals    []eval.Report `json:"evals,omitempty"`   // of a step that asks a model: one, or one for each item
	// Cases are the rows that have ended, in order. While the step runs, the list only grows.
	Cases []StepReport `json:"cases,omitempty"`

	Cancelled bool `json:"-"` // it failed because the run was cancelled

	Row string `json:"-"` // of a case: what it said when it ran, as in Step. It is not masked
}

// Unrun is the report of a step that has not begun. If it never will, its cases are skipped with it.
func (s *Step) Unrun(state State) StepReport {
	report := StepReport{ID: s.ID, Line: s.Line, State: state, CallIDs: []int64{}, Problems: Problems{}, Row: s.Row}
	if state == Skipped {
		report.skipRemaining(s)
	}
	return report
}

func (r *StepReport) skipRemaining(step *Step) {
	for _, row := range step.Cases[len(r.Cases):] {
		r.Cases = append(r.Cases, row.Unrun(Skipped))
	}
}

// Tests returns what counts as a test: the step, or else each of its cases, named STEP/CASE.
// A step that failed outside its cases comes before them.
func (r StepReport) Tests() (tests []StepReport) {
	if len(r.Cases) == 0 || r.FailedItself() {
		tests = append(tests, r)
	}
	for _, row := range r.Cases {
		tests = append(tests, r.Named(row))
	}
	return tests
}

// Named returns one of its cases, named STEP/CASE.
func (r StepReport) Named(row StepReport) StepReport {
	row.ID = r.ID + "/" + row.ID
	return row
}

// FailedItself reports whether it failed although none of its cases did.
func (r StepReport) FailedItself() bool {
	return r.State == Failed && !slices.ContainsFunc(r.Cases, func(row StepReport) bool { return row.State == Failed })
}

// Tally counts reports by their state.
func Tally(reports []StepReport) map[State]int {
	counts := map[State]int{}
	for _, report := range reports {
		counts[report.State]++
	}
	return counts
}
