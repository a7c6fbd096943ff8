package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"patchbay/backend/contract"
	"patchbay/backend/eval"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/watch"
	"patchbay/backend/xslices"
)

// mostDifferences bounds what one call's diff adds to a run's output.
const mostDifferences = 20

// mostOutputs bounds the files that one notice names.
const mostOutputs = 10

// earlier is what the runs so far have left to compare with: the first definitions, so that
// undoing an edit is no change, and the last calls.
type earlier struct {
	lists        map[listKey]*registry.List
	instructions map[string]string // by server
	calls        map[callKey]int64
	trackers     map[string]*flow.Tracker // by path
	evals        map[string][]eval.Result // by path
}

type listKey struct {
	server string
	kind   registry.Kind
}

type callKey struct {
	path     string
	step     int // its key, since an id such as step2 passes to another step when one is inserted
	row      string
	position int
}

// watchedFlows prints how `run --watch` or `test --watch` goes.
type watchedFlows struct {
	*flowRunner
	tests tests
	last  earlier
}

// watch runs the flows after every change, until ctx ends.
func (r *flowRunner) watch(ctx context.Context, t tests) error {
	if missing := watch.Missing(r.options.watch.Paths); len(missing) > 0 {
		return fmt.Errorf("--watch-path %s does not exist", missing[0])
	}
	last := earlier{
		lists: map[listKey]*registry.List{}, instructions: map[string]string{},
		calls: map[callKey]int64{}, trackers: map[string]*flow.Tracker{}, evals: map[string][]eval.Result{},
	}
	return r.core.Watch.RunFlows(ctx, r.options.watch, watchedFlows{r, t, last})
}

func (w watchedFlows) Load() ([]servers.Ref, error) { return w.tests.Load() }

func (w watchedFlows) Roots() []string { return w.tests.Roots() }

func (w watchedFlows) Watching(plan watch.Plan) {
	w.notices.printf(dim, "Watching %s", strings.Join(xslices.Map(slices.Concat(plan.Paths, plan.Addresses), platform.Nearby), ", "))
}

func (w watchedFlows) Missing(path string) { w.notices.warn(platform.Nearby(path) + " does not exist") }

func (w watchedFlows) Waiting() { w.notices.printf(dim, "Waiting for changes. Ctrl-C stops.") }

func (w watchedFlows) Changed(paths []string) {
	w.notices.printf(bold, "\n%s  %s", time.Now().Format(time.TimeOnly), describeChange(paths))
}

func (w watchedFlows) NotRun(err error) {
	w.notices.explain(err)
	w.notices.explain(w.report(notRun(w.suite.Roots, err)))
}

func (w watchedFlows) Port(address string, open bool) {
	if !open {
		w.notices.printf(dim, "Nothing listens at %s. Waiting for it to come back.", address)
	}
}

func (w watchedFlows) Output(paths []string) {
	w.notices.printf(dim, "Taken for the run's output: %s. If that was you, save again after the run.", strings.Join(xslices.Map(paths[:min(len(paths), mostOutputs)], platform.Nearby), ", "))
}

func describeChange(changed []string) string {
	switch first := platform.Nearby(changed[0]); {
	case !watch.IsFile(changed[0]):
		return first + " is back"
	case len(changed) > 1:
		return first + " and other files changed"
	default:
		return first + " changed"
	}
}

func (w watchedFlows) Run(ctx context.Context) {
	reports, err := w.tests.run(ctx)
	if ctx.Err() != nil {
		return
	}
	w.notices.explain(err)
	if !w.options.as.wanted() {
		w.printDefinitionChanges(ctx)
		w.printResultChanges(reports)
		w.printEvalChanges(reports)
	}
	_ = w.out.flush() // Main reports a failure
}

func (w watchedFlows) printDefinitionChanges(ctx context.Context) {
	for _, server := range w.loaded.Servers() {
		changes := w.instructionChanges(server)
		for _, list := range w.core.Watch.Lists(ctx, server) {
			key := listKey{server.String(), list.Kind}
			if first := w.last.lists[key]; first != nil {
				changes = append(changes, contract.Compare(first, list)...)
			} else {
				w.last.lists[key] = list
			}
		}
		if len(changes) > 0 {
			w.out.text("\nDefinitions of " + escapeLine(server.String()) + ", since the start:")
			w.out.printChanges(changes)
		}
	}
}

// instructionChanges compares a connected server's instructions with the first that it gave.
func (w watchedFlows) instructionChanges(server servers.Ref) []contract.Change {
	state := w.core.Pool.State(server)
	if state.Status != session.Connected {
		return nil
	}
	now := w.core.Pool.Masks(server).Mask(state.Info.Instructions)
	first, known := w.last.instructions[server.String()]
	if !known {
		w.last.instructions[server.String()] = now
		return nil
	}
	return contract.CompareInstructions(first, now)
}

// stepsOf follows the steps of a flow that has run from one version of its file to the next.
func (w watchedFlows) stepsOf(job flowrun.Job) []flow.StepOutline {
	if w.last.trackers[job.Path] == nil {
		w.last.trackers[job.Path] = &flow.Tracker{}
	}
	w.last.trackers[job.Path].Given = job.File.Given
	return w.last.trackers[job.Path].Outline(job.File.Text).Steps
}

func (w watchedFlows) printResultChanges(reports []flowrun.Report) {
	for i, report := range reports {
		outlined := w.stepsOf(w.loaded.Jobs[i])
		for place, step := range report.Steps {
			key := callKey{path: report.Path, step: outlined[place].Key}
			if len(step.Cases) == 0 {
				w.printCallChanges(key, step)
			}
			for _, row := range step.Cases {
				key.row = row.ID
				w.printCallChanges(key, step.Named(row))
			}
		}
	}
}

func (w watchedFlows) printCallChanges(key callKey, step flow.StepReport) {
	// After a failure, the next answer is compared with the last one. A model's calls have no fixed places.
	if step.Failure != nil || step.Evals != nil {
		return
	}
	for position, id := range step.CallIDs {
		key.position = position
		changes, _ := w.core.History.Diff(w.last.calls[key], id) // none for a first run, or an unrecorded one
		if len(changes) > 0 {
			w.out.text("\n" + escapeLine(step.ID) + " differs from its last run:")
		}
		for _, change := range changes[:min(len(changes), mostDifferences)] {
			w.out.printChange(change)
		}
		if len(changes) > mostDifferences {
			w.notices.printf(dim, "For all %d differences: patchbay history diff %d %d", len(changes), w.last.calls[key], id)
		}
		w.last.calls[key] = id
	}
}
