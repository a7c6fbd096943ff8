package flowrun

import (
	"slices"

	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/textfile"
)

// version is a file as it was when it ran.
type version struct {
	text    string
	outline *flow.Outline
	flow    *flow.Flow
	secrets map[string]flowfile.TypedSecret
}

// firstRetyped returns the place of the first step whose secret has been replaced since, or -1.
func (v version) firstRetyped(now map[string]flowfile.TypedSecret) int {
	if v.flow == nil {
		return -1
	}
	return slices.IndexFunc(v.flow.Steps, func(step *flow.Step) bool {
		return slices.ContainsFunc(v.flow.Vars, func(variable flow.Var) bool {
			return now[variable.Name].Value != v.secrets[variable.Name].Value && step.Uses(variable.Name)
		})
	})
}

// upToDate fits a report to its file as it is now. Each result moves with its step, and
// is outdated once that step, or anything that comes before it, has changed.
func (b *Background) upToDate(report Report, ran version) Report {
	text, _ := textfile.Read(report.Path) // a file that is gone has changed
	retyped := ran.firstRetyped(b.files.Typed(report.Path))
	if text == ran.text && retyped < 0 {
		return report
	}
	now, results := b.files.Outline(report.Path, text), report.Steps
	report.Steps = []flow.StepReport{}
	if now == nil || ran.outline == nil {
		report.State = outdated(report.State)
		return report
	}
	unchanged := now.Unchanged(ran.outline)
	if retyped >= 0 {
		unchanged = min(unchanged, retyped)
	}
	if unchanged < max(len(now.Steps), len(ran.outline.Steps)) {
		report.State = outdated(report.State)
	}
	for place, step := range now.Steps {
		was := slices.IndexFunc(ran.outline.Steps, func(old flow.StepOutline) bool { return old.Key == step.Key })
		if was < 0 || was >= len(results) {
			continue
		}
		result := movedTo(step, results[was])
		if max(place, was) >= unchanged {
			result.State = outdated(result.State)
		}
		report.Steps = append(report.Steps, result)
	}
	return report
}

func movedTo(step flow.StepOutline, result flow.StepReport) flow.StepReport {
	result.Problems = slices.Clone(result.Problems)
	for i := range result.Problems {
		result.Problems[i].Line += step.Line - result.Line
	}
	result.ID, result.Line = step.ID, step.Line
	return result
}

// outdated spares what is under way, which can still be cancelled or answered.
func outdated(state flow.State) flow.State {
	if state == flow.Pending || state == flow.Running {
		return state
	}
	return flow.Outdated
}
