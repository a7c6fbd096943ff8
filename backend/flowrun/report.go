package flowrun

import (
	"slices"

	"patchbay/backend/eval"
	"patchbay/backend/flow"
	"patchbay/backend/registry"
)

// Report is how a run went, or stands. Its text is masked.
type Report struct {
	Path     string            `json:"path"`
	State    flow.State        `json:"state"`
	Ms       float64           `json:"ms"`
	Problems flow.Problems     `json:"problems" ts_type:"flow.Problem[]"` // those that kept it from starting, or its turns from being recorded
	Steps    []flow.StepReport `json:"steps"`
	Reason   string            `json:"reason,omitempty"` // why it is outdated
	Called   []Tool            `json:"-"`                // each that gave an answer
	Met      map[string]Met    `json:"-"`                // by the servers' labels

	Evals    *eval.Summary         `json:"evals,omitempty"`
	Recorded *eval.Comparison      `json:"recorded,omitempty"` // of a model's turns with those that were recorded before the run
	Shown    map[string]eval.Shown `json:"shown,omitempty"`    // the definitions that its evals name
}

// Met is a server as a run left it.
type Met struct {
	Connection int64
	Tools      *registry.List // nil if they were not listed
}

// OnlyLacksTurns reports whether it failed for evals that have no recorded turns, and for nothing else.
func (r Report) OnlyLacksTurns() bool {
	hasOtherFault := func(test flow.StepReport) bool {
		return test.State == flow.Failed && !slices.ContainsFunc(test.Evals, func(one eval.Report) bool { return one.Unrecorded })
	}
	return r.hasStep(flow.Failed) && len(r.Problems) == 0 && !slices.ContainsFunc(r.Tests(), hasOtherFault)
}

// EvalResults returns what a comparison needs of the evals that have come to a verdict.
// withUnsettled adds those that failed without one, as stale ones do: none of their trials has held.
func (r Report) EvalResults(withUnsettled bool) (results []eval.Result) {
	for _, test := range r.Tests() {
		for _, one := range test.Evals {
			if !one.Settled {
				one.Score = eval.Score{}
			}
			if one.Settled || withUnsettled && test.State == flow.Failed {
				results = append(results, eval.Result{ID: test.ID, Prompt: one.Prompt, System: one.System, Model: one.Model, Score: one.Score, Shown: r.Shown[one.Shown]})
			}
		}
	}
	return results
}

// Tool is one of a server's tools.
type Tool struct {
	Server string `json:"server"` // its label
	Name   string `json:"name"`
}

func (r Report) hasStep(state flow.State) bool {
	return slices.ContainsFunc(r.Steps, func(step flow.StepReport) bool { return step.State == state })
}

// Tests returns its steps, with the cases of each in its place.
func (r Report) Tests() (tests []flow.StepReport) {
	for _, step := range r.Steps {
		tests = append(tests, step.Tests()...)
	}
	return tests
}

// Refused is the report of a flow that cannot be run.
func Refused(path string, problems ...flow.Problem) Report {
	return Report{Path: path, State: flow.Failed, Problems: problems, Steps: []flow.StepReport{}}
}

// unstarted is a report in which the flow and all its known steps have one state.
func unstarted(job Job, state flow.State) Report {
	report := Report{Path: job.Path, State: state, Problems: flow.Problems{}, Steps: []flow.StepReport{}}
	if job.File == nil || job.File.Flow == nil {
		return report
	}
	for _, step := range job.File.Flow.Steps {
		report.Steps = append(report.Steps, step.Unrun(state))
	}
	return report
}

// AllSkipped reports whether a batch has tested nothing.
func AllSkipped(reports []Report) bool {
	return !slices.ContainsFunc(reports, func(report Report) bool { return report.State != flow.Skipped })
}
