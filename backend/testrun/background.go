package testrun

import (
	"context"
	"slices"
	"sync"

	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Background runs a project's tests for the window, and says how they stand. It is safe for concurrent use.
type Background struct {
	tester *Tester
	flows  *flowrun.Background // which holds the flows' reports, so that a canvas shows the same
	watch  flowrun.Watch
	events *events.Bus

	named sync.Map // of named, by a flow's path

	mu     sync.Mutex
	latest map[string]testedServer // by label
	run    *run                    // nil between runs
}

type run struct {
	cancel context.CancelFunc
	done   chan struct{}
}

// testedServer is a result, and what it is true of.
type testedServer struct {
	result   ServerResult
	project  *servers.Project
	snapshot string // the file's stamp
	served   int    // the changes to its sources that it ran with
}

// NewBackground returns one that has run nothing.
func NewBackground(tester *Tester, flows *flowrun.Background, watch flowrun.Watch, bus *events.Bus) *Background {
	return &Background{tester: tester, flows: flows, watch: watch, events: bus, latest: map[string]testedServer{}}
}

// Start runs the tests on fresh connections, and returns at once. variables is as for flowrun's Background.
func (b *Background) Start(ctx context.Context, p *servers.Project, options Options, variables map[string]map[string]string) error {
	plan, err := b.tester.Load(p, options)
	if err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.run != nil {
		return reject.Invalid("the tests are already running")
	}
	for _, ref := range plan.AllServers() {
		if ref.Origin != servers.Local && b.tester.pool.InUse(ref) {
			return reject.Invalid("%s has a call or a flow under way, and the tests would restart it: let that end, or cancel it", ref.ShortName())
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	b.run = &run{cancel, make(chan struct{})}
	for _, ref := range plan.Servers {
		if plan.wantsServer(ref) {
			b.keep(p, ref, untested(p, ref, flow.Running))
		}
	}
	go func() {
		defer b.end()
		b.runPlan(ctx, plan, variables)
	}()
	b.events.Changed(events.Runs)
	return nil
}

func (b *Background) runPlan(ctx context.Context, plan Plan, variables map[string]map[string]string) {
	defer b.tester.pool.Keep(plan.Servers)()
	for _, ref := range plan.AllServers() {
		b.tester.pool.HangUp(ref) // one that is left from before may run old code
	}
	tested := func(result ServerResult) {
		ref, _ := plan.Project.Server(result.Name)
		b.mu.Lock()
		defer b.mu.Unlock()
		if !plan.wants(checkName(ref)) { // a test that was left out has not been run
			result.Check.State = flow.Pending
		}
		if !plan.wants(snapshotName(ref)) {
			result.Snapshot.State = flow.Pending
		}
		if result.Fuzz != nil && !plan.wantsFuzz(ref) {
			result.Fuzz.State = flow.Pending
		}
		b.keep(plan.Project, ref, result)
	}
	b.tester.Run(ctx, plan, tested, func() []flowrun.Report {
		var paths []string
		for _, job := range plan.Jobs {
			paths = append(paths, platform.Absolute(job.Path))
		}
		if len(paths) > 0 {
			b.flows.Cancel(paths...)
			_ = b.flows.StartIn(ctx, plan.Project, paths, variables, plan.Options.Asking) // if another run has begun meanwhile, its reports are shown
			b.flows.Wait(paths...)
		}
		return nil
	})
	b.noteConnections(plan)
}

// noteConnections waits for the end of a run, since the connection that its flows open is its own too.
func (b *Background) noteConnections(plan Plan) {
	for _, ref := range xslices.Filter(plan.Servers, plan.wantsServer) {
		connection := b.tester.pool.State(ref).Connection
		b.mu.Lock()
		tested := b.latest[ref.String()]
		tested.result.Connection = connection
		b.latest[ref.String()] = tested
		b.mu.Unlock()
	}
}

// keep is for a caller that holds mu.
func (b *Background) keep(p *servers.Project, ref servers.Ref, result ServerResult) {
	served := b.watch.ServedChanges(ref)
	b.latest[ref.String()] = testedServer{result, p, servers.Stamp(ref.Snapshot()), served}
	b.events.Changed(events.Runs)
}

func (b *Background) end() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.cancel()
	close(b.run.done)
	b.run = nil
	b.events.Changed(events.Runs)
}

// Cancel ends the run that is under way, and waits for it.
func (b *Background) Cancel() {
	b.mu.Lock()
	running := b.run
	b.mu.Unlock()
	if running != nil {
		running.cancel()
		<-running.done
	}
}

// Result returns the latest result of each of the project's tests, as far as it still holds. One that has not run is Pending.
func (b *Background) Result(p *servers.Project) (Result, error) {
	result := Result{Environment: p.Current.Name, Servers: []ServerResult{}, Flows: []flowrun.Report{}}
	paths, err := flowsOf(p)
	b.mu.Lock()
	isRunning := b.run != nil
	for _, ref := range p.Refs() {
		result.Servers = append(result.Servers, b.upToDate(p, ref))
	}
	b.mu.Unlock()
	reports := b.flows.Replays()
	var counted []flowrun.Report
	for _, path := range paths {
		report := flowrun.Report{Path: path, State: flow.Pending, Problems: flow.Problems{}, Steps: []flow.StepReport{}}
		if place := slices.IndexFunc(reports, func(report flowrun.Report) bool { return platform.Absolute(report.Path) == path }); place >= 0 {
			report = reports[place]
		}
		result.Flows = append(result.Flows, report)
		if report.State != flow.Passed && report.State != flow.Failed && report.State != flow.Skipped {
			report.Called = b.namedIn(p, path).tools
		}
		counted = append(counted, report)
	}
	result.Coverage, result.State = b.tester.coverage(p.Refs(), calledIn(counted)), result.verdict()
	if isRunning {
		result.State = flow.Running
	}
	return result, err
}

// named is what a version of a flow names. Servers are known by their labels.
type named struct {
	stamp   string
	project *servers.Project
	tools   []flowrun.Tool
	servers []string
	evals   map[string]int // steps, by server

	isUnreadable bool // so nothing says which servers it tests
	lacksServer  bool // which may be saved at any time, with no change to the file
}

// namedIn stands in for what a flow calls, until it has run as it is. Each version
// is read once, since a result is asked for throughout a run.
func (b *Background) namedIn(p *servers.Project, path string) named {
	stamp := servers.Stamp(path)
	held, _ := b.named.Load(path)
	known, _ := held.(named)
	if known.stamp != stamp || known.project != p || known.lacksServer {
		known = b.readNamed(path)
		known.stamp, known.project = stamp, p
		b.named.Store(path, known)
	}
	return known
}

func (b *Background) readNamed(path string) named {
	read := named{evals: map[string]int{}}
	file, err := b.tester.files.Load(path, nil)
	if err != nil || file.Flow == nil {
		read.isUnreadable = true
		return read
	}
	for _, step := range file.Flow.Steps {
		ref, isKnown := file.Servers[step.Server]
		read.lacksServer = read.lacksServer || !isKnown
		read.isUnreadable = read.isUnreadable || !isKnown && step.Server == ""
		server := ref.String()
		read.servers = append(read.servers, server)
		switch {
		case flow.Actions[step.Action] == wire.CallTool:
			read.tools = append(read.tools, flowrun.Tool{Server: server, Name: step.Name.Text()})
		case step.IsEval():
			read.evals[server]++
		}
	}
	return read
}

// upToDate is for a caller that holds mu.
func (b *Background) upToDate(p *servers.Project, ref servers.Ref) ServerResult {
	tested, hasRun := b.latest[ref.String()]
	if !hasRun {
		return untested(p, ref, flow.Pending)
	}
	result := tested.result
	outdated := []*flow.State{&result.Snapshot.State, &result.Check.State}
	if result.Fuzz != nil {
		result.Fuzz = new(*result.Fuzz)
		outdated = append(outdated, &result.Fuzz.State)
	}
	result.Reason = p.ChangeSince(tested.project)
	switch seen, _ := b.watch.SourceChanges(ref); {
	case result.Check.State == flow.Running:
		return tested.result
	case result.Reason != "":
	case seen != tested.served:
		result.Reason = "Watch has seen " + ref.Name + " change or come back since this ran."
	case servers.Stamp(ref.Snapshot()) != tested.snapshot:
		result.Reason, outdated = "The snapshot has changed since this ran.", outdated[:1]
	default:
		return result
	}
	for _, state := range outdated {
		if *state != flow.Pending {
			*state = flow.Outdated
		}
	}
	return result
}
