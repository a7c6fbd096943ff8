package core

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"

	"patchbay/backend/flow"
)

// FlowFolder returns the folder that the window keeps flows in, or "".
func (c *Core) FlowFolder() (string, error) { return c.store.Setting("flowFolder") }

// SetFlowFolder chooses it.
func (c *Core) SetFlowFolder(folder string) error {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return invalid("%s is not a folder", folder)
	}
	defer c.events.publish(FlowsChanged, 0)
	return c.store.SaveSetting("flowFolder", absolute(folder))
}

// Flows returns the files in that folder, and from then on publishes their changes.
func (c *Core) Flows() (paths []string, err error) {
	folder, err := c.FlowFolder()
	if err != nil || folder == "" {
		return nil, err
	}
	watcher, err := c.watchFlows(folder)
	if err != nil {
		return nil, err
	}
	watcher.awaitFolder()
	// A folder that cannot be watched is still listed.
	if paths, err = flow.Find(folder, func(dir string) { _ = watcher.Add(dir) }); errors.Is(err, fs.ErrNotExist) {
		return nil, notFound("the folder of flows, %s, is gone", folder)
	}
	return paths, err
}

type folderWatcher struct {
	*fsnotify.Watcher
	folder string
}

// awaitFolder watches the nearest folder above while the folder of flows is gone, to hear of its return.
func (w *folderWatcher) awaitFolder() {
	// Asked again once watched, since the next one down may have been made in between.
	watched := ""
	for dir := nearestExisting(w.folder); dir != watched; dir = nearestExisting(w.folder) {
		_ = w.Add(dir)
		watched = dir
	}
	for _, dir := range w.WatchList() {
		if len(dir) < len(watched) {
			_ = w.Remove(dir)
		}
	}
}

func nearestExisting(path string) string {
	if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
		return path
	}
	return nearestExisting(filepath.Dir(path))
}

func (c *Core) watchFlows(folder string) (*folderWatcher, error) {
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	if old := c.flows.watcher; old != nil && old.folder == folder {
		return old, nil
	} else if old != nil {
		_ = old.Close()
	}
	watcher, err := fsnotify.NewWatcher()
	if c.flows.watcher = nil; err != nil {
		return nil, err
	}
	c.flows.watcher = &folderWatcher{watcher, folder}
	go func() {
		for open := true; open; {
			var event fsnotify.Event
			select {
			case event, open = <-watcher.Events:
			case _, open = <-watcher.Errors: // events were lost, so read again
			}
			if !event.Has(fsnotify.Write|fsnotify.Chmod) || strings.Contains(event.Name, ".flow.") {
				c.events.publish(FlowsChanged, 0)
			}
		}
	}()
	return c.flows.watcher, nil
}

// flowRun is a file's latest run in the window.
type flowRun struct {
	report FlowReport
	ran    flowVersion
	cancel context.CancelFunc
	done   *sync.WaitGroup
}

// StartFlows runs files one after another, in the background. Those with
// problems fail with them. variables holds JSON by path and name, for those that a file is missing.
func (c *Core) StartFlows(ctx context.Context, paths []string, variables map[string]map[string]string) error {
	given := map[string]map[string]typedSecret{}
	for path, values := range variables {
		given[path] = c.withRecipients(path, values)
	}
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	for _, path := range paths {
		if run := c.flows.runs[absolute(path)]; run != nil && (run.report.State == flow.Pending || run.report.State == flow.Running) {
			return invalid("%s is already running", path)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := &sync.WaitGroup{}
	tell := func(report FlowReport, ran flowVersion) {
		c.flows.runs[absolute(report.Path)] = &flowRun{withCancellation(report), ran, cancel, done}
		c.events.publish(RunsChanged, 0)
	}
	bare := func(path string, state flow.State, problems ...flow.Problem) FlowReport {
		return FlowReport{Path: path, State: state, Problems: append(flow.Problems{}, problems...), Steps: []flow.StepReport{}}
	}
	for _, path := range paths {
		tell(bare(path, flow.Pending), flowVersion{})
	}
	done.Go(func() {
		defer cancel()
		for _, path := range paths {
			var ran flowVersion
			changed := func(report FlowReport) {
				c.flows.mu.Lock()
				defer c.flows.mu.Unlock()
				tell(report, ran)
			}
			file, err := c.LoadFlow(path, nil)
			if err == nil {
				ran = flowVersion{file.Text, c.OutlineFlow(path, file.Text), file.Flow, c.typedSecrets(path)}
			}
			switch {
			case ctx.Err() != nil:
				changed(bare(path, flow.Skipped))
			case err != nil:
				changed(bare(path, flow.Failed, flow.Problem{Line: 1, Message: err.Error()}))
			default:
				if values, lacking := c.stillGiven(file, given[path]); len(lacking) > 0 {
					changed(bare(path, flow.Failed, lacking...))
				} else {
					changed(c.RunFlow(ctx, file, values, changed))
				}
			}
		}
	})
	return nil
}

// withCancellation tells what was cancelled from what failed by itself.
func withCancellation(report FlowReport) FlowReport {
	report.Steps = slices.Clone(report.Steps)
	for i, step := range report.Steps {
		if step.Cancelled {
			report.Steps[i].State, report.Steps[i].Problems = flow.Cancelled, flow.Problems{}
		}
	}
	if report.State == flow.Failed && len(report.Problems) == 0 && !report.hasStep(flow.Failed) {
		report.State = flow.Cancelled
	}
	return report
}

// CancelFlows ends the runs of StartFlows that these files are part of, or with none every run, and waits for them.
func (c *Core) CancelFlows(paths ...string) {
	c.flows.mu.Lock()
	var waits []*sync.WaitGroup
	for file, run := range c.flows.runs {
		if len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return absolute(path) == file }) {
			continue
		}
		run.cancel()
		waits = append(waits, run.done)
	}
	c.flows.mu.Unlock()
	for _, done := range waits {
		done.Wait()
	}
}

// FlowRuns returns the latest report of each file that StartFlows has run, as far as it still holds.
func (c *Core) FlowRuns() (reports []FlowReport) {
	c.flows.mu.Lock()
	runs := maps.Clone(c.flows.runs)
	c.flows.mu.Unlock()
	for _, run := range runs {
		reports = append(reports, c.upToDate(run.report, run.ran))
	}
	return reports
}

func (c *Core) closeFlows() {
	c.CancelFlows()
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	if c.flows.watcher != nil {
		_ = c.flows.watcher.Close()
	}
}
