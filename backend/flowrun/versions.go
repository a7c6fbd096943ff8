package flowrun

import (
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
		ref := file.Servers[step.Server]
		_, served := b.watch.SourceChanges(ref)
		versions[step.Server] = serverVersion{ref, b.files.SavedRevision(step.Server), served}
	}
	return versions
}

// hasChanged reports whether a server's sources, or its saved definition, are no longer those that a run met.
func (b *Background) hasChanged(name string, ran serverVersion) bool {
	if seen, _ := b.watch.SourceChanges(ran.ref); seen != ran.served {
		return true
	}
	return ran.ref.Origin != servers.InFlow && b.files.SavedRevision(name) != ran.revision
}

// firstReplaced returns the place of the first step whose secret or server has changed since it ran, or -1.
func (b *Background) firstReplaced(path string, ran version) int {
	if ran.flow == nil {
		return -1
	}
	typed, edited := b.files.Typed(path), map[string]bool{}
	for name, server := range ran.servers {
		edited[name] = b.hasChanged(name, server)
	}
	return slices.IndexFunc(ran.flow.Steps, func(step *flow.Step) bool {
		return edited[step.Server] || slices.ContainsFunc(ran.flow.Vars, func(variable flow.Var) bool {
			return typed[variable.Name].Value != ran.secrets[variable.Name].Value && step.Uses(variable.Name)
		})
	})
}

// upToDate fits a report to its file as it is now. Each result moves with its step, and
// is outdated once that step, its server, or anything that comes before it, has changed.
func (b *Background) upToDate(report Report, ran version) Report {
	text, _ := textfile.Read(report.Path) // a file that is gone has changed
	replaced := b.firstReplaced(report.Path, ran)
	if text == ran.text && replaced < 0 {
		return report
	}
	now, results := b.files.Outline(report.Path, text), report.Steps
	report.Steps = []flow.StepReport{}
	if now == nil || ran.outline == nil {
		report.State = outdated(report.State)
		return report
	}
	unchanged := now.Unchanged(ran.outline)
	if replaced >= 0 {
		unchanged = min(unchanged, replaced)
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
