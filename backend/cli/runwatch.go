package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"patchbay/backend/contract"
	"patchbay/backend/core"
	"patchbay/backend/flow"
	"patchbay/backend/registry"
	"patchbay/backend/watch"
)

// mostDifferences bounds what one call's diff adds to a run's output.
const mostDifferences = 20

// mostOutputs bounds the files that one notice names.
const mostOutputs = 10

// earlier is what the runs so far have left to compare with.
type earlier struct {
	lists map[listKey]*registry.List
	calls map[callKey]int64
}

type listKey struct {
	server string
	kind   registry.Kind
}

type callKey struct {
	path, step string
	position   int
}

// watch runs the flows at or below roots after every change, until ctx ends.
func (r *flowRunner) watch(ctx context.Context, roots []string) (err error) {
	if missing := watch.Missing(r.options.watch.Paths); len(missing) > 0 {
		return fmt.Errorf("--watch-path %s does not exist", missing[0])
	}
	var watcher *watch.Watcher
	var watched watch.Plan
	var changed []string
	last := &earlier{lists: map[listKey]*registry.List{}, calls: map[callKey]int64{}}
	here := flow.RealPath(".")
	for {
		_ = os.Chdir(here) // it may have been removed and restored; if it is gone, loading says so
		files, broken, unreadable := r.loadAll(roots)
		plan := r.core.FlowsPlan(ctx, files, r.options.watch)
		missing := watch.Missing(plan.Paths)
		plan.Paths = append(plan.Paths, flowPatterns(here, roots)...)
		if !reflect.DeepEqual(plan, watched) {
			if watcher != nil {
				watcher.Close()
			}
			if watcher, err = r.core.StartWatcher(plan, r.notePort); err != nil {
				return err
			}
			watched = plan
			watcher.OnOutput = r.noteOutput
			r.notices.printf(dim, "Watching %s", strings.Join(each(slices.Concat(plan.Paths, plan.Addresses), nearby), ", "))
			if unreadable != nil {
				continue // the flows may have come back before this watcher began
			}
		}
		for _, path := range missing {
			r.notices.warn(nearby(path) + " does not exist")
		}
		interrupt := func() {}
		if unreadable != nil {
			r.notices.explain(unreadable)
			r.notices.explain(r.report(notRun(roots, unreadable)))
		} else if err := r.core.BuildFlows(ctx, files, watcher); err != nil {
			if ctx.Err() == nil {
				r.notices.explain(err)
				r.notices.explain(r.report(notRun(roots, err)))
			}
		} else {
			interrupt = watch.InBackground(ctx, func(ctx context.Context) {
				end := r.core.BeginWork()
				r.core.RestartFlows(ctx, files, watcher, changed)
				r.runAgain(ctx, files, broken, last)
				end()
				if ctx.Err() == nil {
					r.notices.printf(dim, "Waiting for changes. Ctrl-C stops.")
				}
			})
		}
		next := watcher.Next(ctx)
		if interrupt(); next == nil {
			watcher.Close()
			return ctx.Err()
		}
		changed = next
		r.notices.printf(bold, "\n%s  %s", time.Now().Format(time.TimeOnly), describeChange(changed))
	}
}

func (r *flowRunner) notePort(address string, open bool) {
	if !open {
		r.notices.printf(dim, "Nothing listens at %s. Waiting for it to come back.", address)
	}
}

func (r *flowRunner) noteOutput(paths []string) {
	r.notices.printf(dim, "Taken for the run's output: %s. If that was you, save again after the run.", strings.Join(each(paths[:min(len(paths), mostOutputs)], nearby), ", "))
}

func (r *flowRunner) loadAll(roots []string) ([]*core.FlowFile, []core.FlowReport, error) {
	paths, err := findFlows(roots)
	if err != nil {
		return nil, nil, err
	}
	return r.load(paths)
}

func flowPatterns(here string, roots []string) (patterns []string) {
	below := func(dir string) string { return filepath.Join(dir, "**", "*.flow.{yaml,yml}") }
	for _, root := range roots {
		if !filepath.IsAbs(root) {
			root = filepath.Join(here, root)
		}
		info, err := os.Stat(root)
		if err != nil {
			patterns = append(patterns, root, below(root)) // it may come back as either
			continue
		}
		if !info.IsDir() {
			patterns = append(patterns, root)
			continue
		}
		patterns = append(patterns, below(root))
		// The watcher follows no links below a folder.
		paths, _ := flow.Find(root, func(dir string) {
			if _, err := os.Readlink(dir); err == nil && dir != root {
				patterns = append(patterns, below(flow.RealPath(dir)))
			}
		})
		for _, path := range paths {
			if _, err := os.Readlink(path); err == nil {
				patterns = append(patterns, path)
			}
		}
	}
	return patterns
}

// nearby shortens a path within the working folder.
func nearby(path string) string {
	here, _ := os.Getwd()
	for _, folder := range []string{here, flow.RealPath(here)} {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

func describeChange(changed []string) string {
	switch first := nearby(changed[0]); {
	case !watch.IsFile(changed[0]):
		return first + " is back"
	case len(changed) > 1:
		return first + " and other files changed"
	default:
		return first + " changed"
	}
}

func (r *flowRunner) runAgain(ctx context.Context, files []*core.FlowFile, broken []core.FlowReport, last *earlier) {
	reports, err := r.run(ctx, files, broken)
	if ctx.Err() != nil {
		return
	}
	r.notices.explain(err)
	if !r.options.as.wanted() {
		r.printDefinitionChanges(ctx, files, last)
		r.printResultChanges(reports, last)
	}
	_ = r.out.flush() // Main reports a failure
}

func (r *flowRunner) printDefinitionChanges(ctx context.Context, files []*core.FlowFile, last *earlier) {
	for server, lists := range r.core.FlowLists(ctx, files) {
		var changes []contract.Change
		for _, list := range lists {
			key := listKey{server, list.Kind}
			if before := last.lists[key]; before != nil {
				changes = append(changes, contract.Compare(before, list)...)
			}
			last.lists[key] = list
		}
		if len(changes) > 0 {
			r.out.text("\nDefinitions of " + escapeLine(server) + ":")
			r.printChanges(changes)
		}
	}
}

func (r *flowRunner) printResultChanges(reports []core.FlowReport, last *earlier) {
	for _, report := range reports {
		for _, step := range report.Steps {
			for position, id := range step.CallIDs {
				if step.Failure != nil { // the next answer is compared with the last one
					break
				}
				key := callKey{report.Path, step.ID, position}
				changes, _ := r.core.Diff(last.calls[key], id) // none for a first run, or an unrecorded one
				if len(changes) > 0 {
					r.out.text("\n" + escapeLine(step.ID) + " differs from its last run:")
				}
				for _, change := range changes[:min(len(changes), mostDifferences)] {
					r.printChange(change)
				}
				if len(changes) > mostDifferences {
					r.notices.printf(dim, "For all %d differences: patchbay history diff %d %d", len(changes), last.calls[key], id)
				}
				last.calls[key] = id
			}
		}
	}
}
