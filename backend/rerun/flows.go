package rerun

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/watch"
)

// Flows is a suite to run after every change, and whoever is told how that goes.
type Flows interface {
	// Load reads the flows afresh, and returns their servers.
	Load() ([]servers.Ref, error)
	// Roots returns the files, and the folders of flows, that they were read from.
	Roots() []string
	// Run runs them as they were loaded. Its context ends at the next change.
	Run(context.Context)
	// NotRun is told why they could not be loaded or built.
	NotRun(error)

	Watching(watch.Plan)
	Missing(path string)
	Changed(paths []string)
	Waiting()
	Output(paths []string) // that were taken for the run's own
	Port(address string, open bool)
}

// RunFlows runs flows after every change to their servers, or to their
// Roots, until ctx ends. What given says takes the place of each server's own settings.
func (w *Watch) RunFlows(ctx context.Context, given config.Watch, flows Flows) (err error) {
	var watcher *watch.Watcher
	var current watch.Plan
	var changed []string
	here := flow.RealPath(".")
	for {
		_ = os.Chdir(here) // it may have been removed and restored; if it is gone, loading says so
		refs, failure := flows.Load()
		refs = w.usable(refs)
		plan := w.planForAll(ctx, refs, given)
		missing := watch.Missing(plan.Paths)
		plan.Paths = append(plan.Paths, flowPatterns(here, flows.Roots())...)
		if !reflect.DeepEqual(plan, current) {
			if watcher != nil {
				watcher.Close()
			}
			if watcher, err = watch.Start(plan, &w.work, flows.Port); err != nil {
				return err
			}
			current, watcher.OnOutput = plan, flows.Output
			flows.Watching(plan)
			continue // a flow may have been saved before this watcher began
		}
		for _, path := range missing {
			flows.Missing(path)
		}
		if failure == nil {
			failure = w.build(ctx, watcher, refs...)
		}
		if failure == nil {
			changed = w.restartAndRun(ctx, watcher, refs, changed, flows.Run, func(ctx context.Context) {
				if ctx.Err() == nil {
					flows.Waiting()
				}
			})
		} else {
			if ctx.Err() == nil {
				flows.NotRun(failure)
			}
			changed = watcher.Next(ctx)
		}
		if changed == nil {
			watcher.Close()
			return ctx.Err()
		}
		flows.Changed(changed)
	}
}

func (w *Watch) planForAll(ctx context.Context, refs []servers.Ref, given config.Watch) (all watch.Plan) {
	for _, path := range given.Paths {
		all.Paths = append(all.Paths, platform.Absolute(path))
	}
	for _, ref := range refs {
		settings := w.settings(ref)
		if given.Build != "" {
			settings.Build = given.Build
		}
		if given.Paths != nil {
			settings.Paths = all.Paths
		}
		plan, _ := w.Plan(ctx, ref, settings) // the run says what is wrong with the server
		all.Paths, all.Addresses = append(all.Paths, plan.Paths...), append(all.Addresses, plan.Addresses...)
		all.Builds = append(all.Builds, plan.Builds...)
	}
	if given.Build != "" {
		all.Builds = []watch.Build{w.buildIn(given.Build, platform.Absolute("."), nil)}
	}
	slices.Sort(all.Paths)
	slices.Sort(all.Addresses)
	all.Paths, all.Addresses = slices.Compact(all.Paths), slices.Compact(all.Addresses)
	return all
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

// Lists returns what a server lists if it is connected, and starts none that is not.
func (w *Watch) Lists(ctx context.Context, ref servers.Ref) (lists []*registry.List) {
	for _, kind := range registry.Kinds {
		if w.pool.State(ref).Status != session.Connected {
			break
		}
		if list, err := w.pool.List(ctx, ref, kind); err == nil {
			lists = append(lists, list)
		}
	}
	return lists
}
