package flowrun

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Watch is what this package asks of the watching of servers.
type Watch interface {
	SourceChanges(servers.Ref) (seen, served int)
	ServedChanges(servers.Ref) int
}

// Background runs flows for the window, and holds each file's latest report. It is safe for concurrent use.
type Background struct {
	runner *Runner
	files  *flowfile.Library
	watch  Watch
	events *events.Bus

	mu      sync.Mutex
	runs    map[string]*latestRun // by full path
	replays map[string]*latestRun // likewise, of those that had no model to ask
}

type latestRun struct {
	report Report
	ran    version
	cancel context.CancelFunc
	done   *sync.WaitGroup
}

// NewBackground returns one that has run nothing.
func NewBackground(runner *Runner, watch Watch, bus *events.Bus) *Background {
	return &Background{runner: runner, files: runner.files, watch: watch, events: bus, runs: map[string]*latestRun{}, replays: map[string]*latestRun{}}
}

// Start runs files one after another, and returns at once. Those with problems
// fail with them. variables holds JSON by path and name, for those that a file is missing.
func (b *Background) Start(ctx context.Context, paths []string, variables map[string]map[string]string, asking Asking) error {
	return b.StartIn(ctx, b.runner.servers.Project(), paths, variables, asking)
}

// StartIn is Start for a run that began in a version of the project, or with nil in none.
func (b *Background) StartIn(ctx context.Context, began *servers.Project, paths []string, variables map[string]map[string]string, asking Asking) error {
	if err := b.runner.CheckAsking(ctx, asking); err != nil {
		return err
	}
	given := map[string]map[string]flowfile.TypedSecret{}
	for path, values := range variables {
		for name, value := range values {
			if wire.CheckJSON(value) != nil {
				return fmt.Errorf("%w: the value of $%s is not JSON", reject.ErrInvalid, name)
			}
		}
		given[path] = b.withRecipients(path, values)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, path := range paths {
		if run := b.runs[platform.Absolute(path)]; run != nil && (run.report.State == flow.Pending || run.report.State == flow.Running) {
			return reject.Invalid("%s is already running", path)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := &sync.WaitGroup{}
	var ran version // of the file whose turn it is
	keep := func(report Report) {
		path := platform.Absolute(report.Path)
		b.runs[path] = &latestRun{withCancellation(report), ran, cancel, done}
		if asking.Model == "" {
			b.replays[path] = b.runs[path]
		}
		b.events.Changed(events.Runs)
	}
	changed := func(report Report) {
		b.mu.Lock()
		defer b.mu.Unlock()
		keep(report)
	}
	for _, path := range paths {
		keep(unstarted(Job{Path: path}, flow.Pending))
	}
	jobs := func(yield func(Job) bool) {
		for _, path := range paths {
			job := Job{Path: path, Changed: changed, LeavesServers: true, IsInWindow: true, Asking: asking}
			ran = b.load(ctx, &job, began, given[path])
			if !yield(job) {
				return
			}
		}
	}
	done.Go(func() {
		defer cancel()
		b.runner.RunAll(ctx, jobs, func(report Report) {
			if asking.records() {
				ran.turns = turnsText(report.Path, ran.flow)
			}
			changed(report)
		})
	})
	return nil
}

// load reads a job's file at its turn, since it may have been saved again while it waited.
func (b *Background) load(ctx context.Context, job *Job, began *servers.Project, given map[string]flowfile.TypedSecret) version {
	file, err := b.files.Load(job.Path, nil)
	if err != nil {
		job.Problems = flow.Problems{{Line: 1, Message: err.Error()}}
		text, _ := textfile.Read(job.Path) // a file that is refused has not been edited
		return version{text: text}
	}
	if ctx.Err() == nil {
		job.File = file
		job.Variables, job.Problems = b.stillGiven(file, given)
	}
	if b.hasLeft(began, file) {
		job.Problems = flow.Problems{{Line: 1, Message: "the project or its environment changed while this flow waited for its turn, so nothing was sent: run it again"}}
	}
	return version{file.Text, b.files.Outline(job.Path, file.Text), file.Flow, b.files.Typed(job.Path), b.serverVersions(file), file.Project, turnsText(job.Path, file.Flow)}
}

// hasLeft reports whether a flow takes anything from a project that is no longer as it was when the run began.
func (b *Background) hasLeft(began *servers.Project, file *flowfile.File) bool {
	if file.Project != nil {
		return file.Project.ChangeSince(began) != ""
	}
	for name, ref := range file.Servers {
		if _, wasProjects := began.Server(name); ref.Origin == servers.InProject || wasProjects && ref.Origin != servers.InFlow {
			return b.runner.servers.Project().ChangeSince(began) != ""
		}
	}
	return false
}

// withRecipients ties the values for a run to the servers that the file sends them to
// now, since it may be saved again while it waits for its turn.
func (b *Background) withRecipients(path string, values map[string]string) map[string]flowfile.TypedSecret {
	file, err := b.files.Load(path, nil)
	if err != nil || file.Flow == nil {
		return nil
	}
	given := map[string]flowfile.TypedSecret{}
	for variable, value := range values {
		given[variable] = flowfile.TypedSecret{Value: value, Recipients: b.files.Recipients(file.Flow, variable)}
	}
	return given
}

// stillGiven returns the values that a file is missing at its turn, and a problem for each
// that it was not given for those servers. It replaces none that the file has got since.
func (b *Background) stillGiven(file *flowfile.File, given map[string]flowfile.TypedSecret) (values map[string]string, lacking flow.Problems) {
	if file.Flow == nil || len(file.Problems) > 0 { // the run reports those, and no values were asked for
		return nil, nil
	}
	values = map[string]string{}
	for _, variable := range b.files.MissingVars(file) {
		if secret, known := given[variable.Name]; known && secret.IsFor(b.files.Recipients(file.Flow, variable.Name)) {
			values[variable.Name] = secret.Value
			continue
		}
		message := "$" + variable.Name + " was not given for this version of the file: run the flow again to give it"
		lacking = append(lacking, flow.Problem{Line: variable.Line, Message: message})
	}
	return values, lacking
}

// withCancellation tells what was cancelled from what failed by itself.
func withCancellation(report Report) Report {
	report.Steps = slices.Clone(report.Steps)
	for i, step := range report.Steps {
		report.Steps[i] = asCancelled(step)
	}
	if report.State == flow.Failed && len(report.Problems) == 0 && !report.hasStep(flow.Failed) {
		report.State = flow.Cancelled
	}
	return report
}

func asCancelled(step flow.StepReport) flow.StepReport {
	if step.Cancelled {
		step.State, step.Problems = flow.Cancelled, flow.Problems{}
	}
	return step
}

// Cancel ends the runs of Start that these files are part of, or with none every run, and waits for them.
func (b *Background) Cancel(paths ...string) {
	b.await(paths, func(run *latestRun) { run.cancel() })
}

// Wait returns once those runs have ended.
func (b *Background) Wait(paths ...string) { b.await(paths, func(*latestRun) {}) }

func (b *Background) await(paths []string, first func(*latestRun)) {
	b.mu.Lock()
	var waits []*sync.WaitGroup
	for file, run := range b.runs {
		if len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return platform.Absolute(path) == file }) {
			continue
		}
		first(run)
		waits = append(waits, run.done)
	}
	b.mu.Unlock()
	for _, done := range waits {
		done.Wait()
	}
}

// Reports returns the latest report of each file that Start has run, as far as it still holds.
// It leaves out the cases, which may be thousands; see Cases.
func (b *Background) Reports() []Report {
	return b.reports(b.runs, func([]flow.StepReport) []flow.StepReport { return nil })
}

// Replays is Reports with the cases, of each file's latest run that had no model. Only that is what CI would see.
func (b *Background) Replays() []Report {
	return b.reports(b.replays, func(cases []flow.StepReport) []flow.StepReport { return xslices.Map(cases, asCancelled) })
}

func (b *Background) reports(latest map[string]*latestRun, keep func(cases []flow.StepReport) []flow.StepReport) (reports []Report) {
	b.mu.Lock()
	runs := maps.Clone(latest)
	b.mu.Unlock()
	for _, run := range runs {
		report := b.upToDate(run.report, run.ran)
		report.Shown = nil // which only a comparison of two reports needs
		report.Steps = xslices.Map(report.Steps, func(step flow.StepReport) flow.StepReport {
			step.Cases = keep(step.Cases)
			return step
		})
		reports = append(reports, report)
	}
	return reports
}

// Cases returns the rows of a step that have ended in its file's latest run. step is the id that it has now.
func (b *Background) Cases(path, step string) []flow.StepReport {
	b.mu.Lock()
	run := b.runs[platform.Absolute(path)]
	b.mu.Unlock()
	if run == nil {
		return nil
	}
	for _, result := range b.upToDate(run.report, run.ran).Steps {
		if result.ID == step {
			return xslices.Map(result.Cases, asCancelled)
		}
	}
	return nil
}
