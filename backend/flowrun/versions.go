package flowrun

import (
	"cmp"
	"slices"

	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/servers"
	"patchbay/backend/textfile"
)

// version is a file as it was when it ran.
type version struct {
	text    string
	outline *flow.Outline
	flow    *flow.Flow
	secrets map[string]flowfile.TypedSecret
	servers map[string]serverVersion // by name
	project *servers.Project
	turns   string // the text of its recorded turns
}

// turnsText is "" for a flow that has no eval, or no recorded turns.
func turnsText(path string, parsed *flow.Flow) string {
	if parsed == nil || !slices.ContainsFunc(parsed.Steps, (*flow.Step).IsEval) {
		return ""
	}
	text, _ := textfile.Read(flowfile.TurnsPath(path)) // a run says why it cannot be read
	return text
}

// serverVersion is a server as a run met it.
type serverVersion struct {
	ref      servers.Ref
	revision string // of the saved server of its name
	served   int    // the changes to its sources that it ran with
}

func (b *Background) serverVersions(file *flowfile.File) map[string]serverVersion {
	if file.Flow == nil {
		return nil
	}
	versions := map[string]serverVersion{}
	for _, step := range file.Flow.Steps {
		if _, known := versions[step.Server]; known {
			continue
		}
		ref := file.Servers[step.Server]
		served := b.watch.ServedChanges(ref)
		versions[step.Server] = serverVersion{ref, b.files.SavedRevision(step.Server), served}
	}
	return versions
}

// serverChange says how a server's sources, or its saved definition, differ from those that a run met, if they do.
func (b *Background) serverChange(name string, ran serverVersion) string {
	seen, served := b.watch.SourceChanges(ran.ref)
	switch {
	case seen != served:
		return "This ran before the latest change to " + name + " was built and started."
	case seen != ran.served:
		return "Watch has seen " + name + " change or come back since this ran."
	case ran.ref.Origin != servers.InFlow && ran.ref.Origin != servers.InProject && b.files.SavedRevision(name) != ran.revision:
		return "The server " + name + " has been edited, removed or added since this ran."
	}
	return ""
}

// firstReplaced returns the place of the first step whose secret, server or recorded turns have changed since it ran, or -1, and says what has.
func (b *Background) firstReplaced(report Report, ran version) (place int, reason string) {
	path := report.Path
	if ran.flow == nil {
		return -1, ""
	}
	if reason := b.runner.servers.ProjectOf(path).ChangeSince(ran.project); reason != "" {
		return 0, reason
	}
	typed, changes := b.files.Typed(path), map[string]string{}
	for name, server := range ran.servers {
		changes[name] = b.serverChange(name, server)
	}
	// A run that is under way may be writing them itself.
	hasOtherTurns := report.State != flow.Running && turnsText(path, ran.flow) != ran.turns
	for place, step := range ran.flow.Steps {
		if hasOtherTurns && step.IsEval() {
			return place, "The recorded turns have changed since this ran."
		}
		if change := changes[step.Server]; change != "" {
			return place, change
		}
		for _, variable := range ran.flow.Vars {
			if typed[variable.Name].Value != ran.secrets[variable.Name].Value && step.Uses(variable.Name) {
				return place, "$" + variable.Name + " has changed since this ran."
			}
		}
	}
	return -1, ""
}

// upToDate fits a report to its file as it is now. Each result moves with its step, and
// is outdated once that step, its server, or anything that comes before it, has changed.
func (b *Background) upToDate(report Report, ran version) Report {
	text, _ := textfile.Read(report.Path) // a file that is gone has changed
	replaced, reason := b.firstReplaced(report, ran)
	if text == ran.text && replaced < 0 {
		return report
	}
	now, results := b.files.Outline(report.Path, text), report.Steps
	report.Steps = []flow.StepReport{}
	if now == nil || ran.outline == nil {
		report.outdate(reason)
		return report
	}
	unchanged := now.Unchanged(ran.outline)
	if replaced >= 0 {
		unchanged = min(unchanged, replaced)
	}
	if unchanged < max(len(now.Steps), len(ran.outline.Steps)) {
		report.outdate(reason)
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
	result.ID = step.ID
	return movedBy(step.Line-result.Line, result)
}

func movedBy(lines int, result flow.StepReport) flow.StepReport {
	if lines == 0 {
		return result
	}
	result.Line += lines
	result.Problems = slices.Clone(result.Problems)
	for i := range result.Problems {
		result.Problems[i].Line += lines
	}
	result.Cases = slices.Clone(result.Cases)
	for i, row := range result.Cases {
		result.Cases[i] = movedBy(lines, row)
	}
	return result
}

// outdate takes an edit of the file for the reason, unless it is given another.
func (r *Report) outdate(reason string) {
	if r.State = outdated(r.State); r.State == flow.Outdated {
		r.Reason = cmp.Or(reason, "The flow has been edited since this ran.")
	}
}

// outdated spares what is under way, which can still be cancelled or answered.
func outdated(state flow.State) flow.State {
	if state == flow.Pending || state == flow.Running {
		return state
	}
	return flow.Outdated
}
