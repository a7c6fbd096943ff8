// Package testrun runs a project's tests: it checks each server, compares its snapshot, runs the flows and counts the tools that they call.
package testrun

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/flowrun"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/inspect"
	"patchbay/backend/platform"
	"patchbay/backend/pool"
	"patchbay/backend/project"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Catalog(servers.Ref, registry.Kind) (*registry.List, error)
	HasListed(servers.Ref, registry.Kind) bool
	HangUp(servers.Ref)
	InUse(servers.Ref) bool
	Keep([]servers.Ref) (end func())
	ListedTools(servers.Ref) *registry.List
	State(servers.Ref) pool.State
	Masks(servers.Ref) pool.Masks
}

// Tester runs the tests. It is safe for concurrent use.
type Tester struct {
	pool      Pool
	files     *flowfile.Library
	inspector *inspect.Inspector
	flows     *flowrun.Runner
	fuzzer    *fuzzrun.Fuzzer
}

// New returns a Tester.
func New(p Pool, files *flowfile.Library, inspector *inspect.Inspector, flows *flowrun.Runner, fuzzer *fuzzrun.Fuzzer) *Tester {
	return &Tester{pool: p, files: files, inspector: inspector, flows: flows, fuzzer: fuzzer}
}

// Options says what to run, and how.
type Options struct {
	// Names keeps the tests whose name has one of these in it. A flow also has the names of its steps, their cases and what they call.
	Names       []string
	Updates     bool // a snapshot that differs is written again
	OnlyServers bool // no flow is run
	Variables   []flowrun.Variable
	Overrides   config.Server // for every server
	Asking      flowrun.Asking
}

// Plan is the tests of a project, read and checked.
type Plan struct {
	Project *servers.Project
	Options Options
	Servers []servers.Ref // all of the project's
	flowrun.Loaded
}

// Load reads every file that the tests need, and starts nothing. Those that cannot be used are in the plan's Broken.
func (t *Tester) Load(p *servers.Project, options Options) (Plan, error) {
	plan := Plan{Project: p, Options: options}
	plan.Servers = xslices.Map(p.Refs(), func(ref servers.Ref) servers.Ref { return ref.With(options.Overrides) })
	paths, err := flowsOf(p)
	if err != nil {
		return plan, err
	}
	if len(paths) == 0 && len(plan.Servers) == 0 {
		return plan, reject.Invalid("there is nothing to test: %s names no server, and %s has no flow", platform.Nearby(p.Path), platform.Nearby(p.Flows.Path))
	}
	plan.Loaded, err = t.flows.Load(flowrun.Suite{Roots: xslices.Map(paths, platform.Nearby), Variables: options.Variables, Overrides: options.Overrides, Asking: options.Asking})
	if err != nil {
		return plan, err
	}
	plan.Jobs = xslices.Filter(plan.Jobs, plan.wantsFlow)
	plan.Broken = xslices.Filter(plan.Broken, func(report flowrun.Report) bool {
		return slices.ContainsFunc(plan.Jobs, func(job flowrun.Job) bool { return job.Path == report.Path })
	})
	for _, name := range options.Names {
		alone := plan
		alone.Options.Names = []string{name}
		if !slices.ContainsFunc(plan.Jobs, alone.wantsFlow) && !slices.ContainsFunc(plan.Servers, alone.wantsServer) {
			return plan, reject.Invalid("no test has %s in its name", wire.Quote(name))
		}
	}
	return plan, nil
}

// CheckSnapshots refuses a snapshot that cannot be read, before anything starts. A run would fail that test alone.
func (p Plan) CheckSnapshots() error {
	for _, ref := range p.Servers {
		if p.wants(snapshotName(ref)) && !p.Options.Updates && servers.Stamp(ref.Snapshot()) != "" {
			if _, err := inspect.ReadDefinitions(platform.Nearby(ref.Snapshot())); err != nil {
				return err
			}
		}
	}
	return nil
}

// flowsOf returns the project's flows. A folder that it names must have some, or a moved test would pass unseen.
func flowsOf(p *servers.Project) ([]string, error) {
	paths, err := p.FindFlows(nil)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(paths) == 0 && p.Flows.Line > 0 {
		message := platform.Nearby(p.Flows.Path) + " has no *" + flow.Suffix + " file"
		return nil, &project.Error{Path: p.Path, Problems: flow.Problems{{Line: max(p.Flows.Line, 1), Message: message}}}
	}
	return paths, err
}

func checkName(ref servers.Ref) string    { return "check " + ref.Name }
func snapshotName(ref servers.Ref) string { return "snapshot " + ref.Name }

func (p Plan) wants(name string) bool {
	return len(p.Options.Names) == 0 || slices.ContainsFunc(p.Options.Names, func(part string) bool {
		return strings.Contains(strings.ToLower(name), strings.ToLower(filepath.ToSlash(part)))
	})
}

func (p Plan) wantsServer(ref servers.Ref) bool {
	return p.wants(checkName(ref)) || p.wants(snapshotName(ref)) || p.wantsFuzz(ref)
}

func (p Plan) wantsFuzz(ref servers.Ref) bool {
	return p.Project.Fuzz != nil && !p.Options.OnlyServers && p.wants(fuzzName(ref))
}

// wantsFlow takes a flow whole, since its steps build on each other.
func (p Plan) wantsFlow(job flowrun.Job) bool {
	if p.Options.OnlyServers {
		return false
	}
	inProject, _ := filepath.Rel(p.Project.Root(), platform.Absolute(job.Path))
	isNamed := func(name string) bool { return flow.RealPath(name) == flow.RealPath(job.Path) }
	if p.wants(filepath.ToSlash(inProject)) || slices.ContainsFunc(p.Options.Names, isNamed) {
		return true
	}
	return job.File.Flow != nil && slices.ContainsFunc(job.File.Flow.Steps, func(step *flow.Step) bool {
		isCase := func(row *flow.Step) bool { return p.wants(step.ID + "/" + row.ID) }
		return p.wants(step.ID) || p.wants(step.Name.Text()) || slices.ContainsFunc(step.Cases, isCase)
	})
}

// Chosen is the tests of a plan.
type Chosen struct {
	Checks    []string `json:"checks"` // by the servers' names
	Snapshots []string `json:"snapshots"`
	Fuzzed    []string `json:"fuzzed"`
	Flows     []string `json:"flows"` // full paths
}

// Chosen returns the tests that the plan would run.
func (p Plan) Chosen() Chosen {
	chosen := Chosen{Checks: []string{}, Snapshots: []string{}, Fuzzed: []string{}}
	chosen.Flows = xslices.Map(p.Jobs, func(job flowrun.Job) string { return platform.Absolute(job.Path) })
	for _, ref := range p.Servers {
		if p.wants(checkName(ref)) {
			chosen.Checks = append(chosen.Checks, ref.Name)
		}
		if p.wantsFuzz(ref) {
			chosen.Fuzzed = append(chosen.Fuzzed, ref.Name)
		}
		if p.wants(snapshotName(ref)) {
			chosen.Snapshots = append(chosen.Snapshots, ref.Name)
		}
	}
	return chosen
}

// AllServers returns those that the tests use.
func (p Plan) AllServers() []servers.Ref { return slices.Concat(p.Servers, p.Loaded.Servers()) }

// Run runs a plan that has nothing broken. tested gets each server's result, and runFlows runs the plan's jobs.
func (t *Tester) Run(ctx context.Context, plan Plan, tested func(ServerResult), runFlows func() []flowrun.Report) Result {
	result := Result{Environment: plan.Project.Current.Name, Servers: []ServerResult{}}
	for _, ref := range plan.Servers {
		if plan.wantsServer(ref) {
			server := t.testServer(ctx, plan, ref)
			result.Servers = append(result.Servers, server)
			tested(server)
		}
	}
	result.Flows = append([]flowrun.Report{}, runFlows()...)
	result.Coverage = t.coverage(plan.Servers, calledIn(result.Flows))
	result.State = result.verdict()
	return result
}
