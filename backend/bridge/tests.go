package bridge

import (
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/check"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/platform"
	"patchbay/backend/project"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/testrun"
	"patchbay/backend/wire"
	"patchbay/backend/workspace"
	"patchbay/backend/xslices"
)

// The tests are read again throughout a run, so their long lists are cut. Other tabs have them whole.
const (
	mostCases    = 12
	mostFindings = 100
	mostChanges  = 200
)

// TestsView is how the project's tests stand.
type TestsView struct {
	State    flow.State       `json:"state"`
	Servers  []ServerTests    `json:"servers"`
	Flows    []FlowTest       `json:"flows"`
	Coverage testrun.Coverage `json:"coverage"`
}

// ServerTests is a server's check, the comparison with its snapshot, and its run of the fuzzer.
type ServerTests struct {
	Name     string        `json:"name"`
	Label    string        `json:"label"`
	Failure  *wire.Failure `json:"failure,omitempty"`
	Reason   string        `json:"reason,omitempty"` // why it is outdated
	Check    CheckTest     `json:"check"`
	Snapshot SnapshotTest  `json:"snapshot"`
	Fuzz     *FuzzView     `json:"fuzz,omitempty"` // nil unless the project asks for it
}

// CheckTest counts the findings of a check, and has the first of its errors and warnings.
type CheckTest struct {
	State    flow.State      `json:"state"`
	Ms       float64         `json:"ms"`
	Counts   ProblemCounts   `json:"counts"`
	Ignored  int             `json:"ignored"`
	Findings []check.Finding `json:"findings"`
}

// SnapshotTest is how a server differs from its snapshot.
type SnapshotTest struct {
	State   flow.State      `json:"state"`
	File    string          `json:"file"` // from the project's folder
	Changes ContractChanges `json:"changes"`
	Updated bool            `json:"updated"`
	Problem string          `json:"problem,omitempty"`
}

// FlowTest is a flow's latest run.
type FlowTest struct {
	Path     string         `json:"path"`
	Name     string         `json:"name"`
	State    flow.State     `json:"state"`
	Ms       float64        `json:"ms"`
	Reason   string         `json:"reason,omitempty"`
	Problems []flow.Problem `json:"problems"`
	Steps    []StepTest     `json:"steps"`
}

// StepTest is a step with the first of its cases, those that failed ahead of the rest.
type StepTest struct {
	Report flow.StepReport `json:"report"`
	Cases  int             `json:"cases"` // that have ended
	Passed int             `json:"passed"`
	Failed int             `json:"failed"`
}

// Tests returns the latest result of each of the project's tests.
func (a *API) Tests() (TestsView, error) {
	p, err := a.projectInUse()
	if err != nil {
		return TestsView{}, err
	}
	result, err := a.core.TestRuns.Result(p)
	return TestsView{
		State: result.State, Coverage: result.Coverage,
		Servers: xslices.Map(result.Servers, func(server testrun.ServerResult) ServerTests { return serverTests(p, server) }),
		Flows:   xslices.Map(result.Flows, func(report flowrun.Report) FlowTest { return flowTest(p, report) }),
	}, err
}

func serverTests(p *servers.Project, result testrun.ServerResult) ServerTests {
	checked, snapshot := result.Check, result.Snapshot
	faults := xslices.Filter(checked.Findings, func(finding check.Finding) bool { return finding.Level != check.Info })
	file, _ := filepath.Rel(p.Root(), snapshot.Path) // both are full paths
	return ServerTests{
		Name: result.Name, Label: result.Label, Failure: result.Failure, Reason: result.Reason, Fuzz: fuzzTest(result.Fuzz),
		Check: CheckTest{
			State: checked.State, Ms: checked.Ms, Counts: countProblems(faults), Ignored: checked.Ignored,
			Findings: notNil(pageOf(faults, 0, mostFindings)),
		},
		Snapshot: SnapshotTest{
			State: snapshot.State, File: filepath.ToSlash(file), Changes: contractChanges(snapshot.Changes, mostChanges),
			Updated: snapshot.Updated, Problem: strings.NewReplacer(snapshot.Path, file, platform.Nearby(snapshot.Path), file).Replace(snapshot.Problem),
		},
	}
}

func fuzzTest(result *testrun.Fuzzing) *FuzzView {
	if result == nil {
		return nil
	}
	view := fuzzView(fuzzrun.State{Report: result.Report, State: result.State, Reason: result.Note})
	view.Findings = pageOf(view.Findings, 0, mostFindings)
	return &view
}

func flowTest(p *servers.Project, report flowrun.Report) FlowTest {
	return FlowTest{
		Path: report.Path, Name: flowNameIn(p.Flows.Path, report.Path), State: report.State, Ms: report.Ms, Reason: report.Reason,
		Problems: notNil(report.Problems), Steps: xslices.Map(report.Steps, stepTest),
	}
}

func stepTest(report flow.StepReport) StepTest {
	test := StepTest{Report: report, Cases: len(report.Cases)}
	var failed, rest []flow.StepReport
	for _, row := range report.Cases {
		switch row.State {
		case flow.Failed:
			test.Failed++
			failed = append(pageOf(failed, 0, mostCases), row)
			continue
		case flow.Passed:
			test.Passed++
		}
		rest = append(pageOf(rest, 0, mostCases), row)
	}
	test.Report.CallIDs, test.Report.Cases = []int64{}, pageOf(slices.Concat(failed, rest), 0, mostCases)
	return test
}

// ChosenTests returns those that `patchbay test` would run for some names, or for none.
func (a *API) ChosenTests(names []string) (testrun.Chosen, error) {
	p, err := a.projectInUse()
	if err != nil {
		return testrun.Chosen{}, err
	}
	plan, err := a.core.Tests.Load(p, testrun.Options{Names: names})
	return plan.Chosen(), err
}

// RunTests runs them, and returns at once.
func (a *API) RunTests(names []string, variables []FlowValue) error {
	return a.startTests(testrun.Options{Names: names}, variables)
}

// UpdateSnapshots checks the servers and writes each snapshot that differs. It runs no flow.
func (a *API) UpdateSnapshots() error {
	return a.startTests(testrun.Options{Updates: true, OnlyServers: true}, nil)
}

func (a *API) startTests(options testrun.Options, variables []FlowValue) error {
	p, err := a.soundProject()
	if err != nil {
		return err
	}
	return a.core.TestRuns.Start(a.ctx, p, options, byPath(variables))
}

// CancelTests ends the run of the tests, and waits for it.
func (a *API) CancelTests() { a.core.TestRuns.Cancel() }

// projectInUse may be the last good version of a file that has problems now.
func (a *API) projectInUse() (*servers.Project, error) {
	if p := a.core.Servers.Project(); p != nil {
		return p, nil
	}
	return a.soundProject()
}

// soundProject refuses a file with problems, as the command line does.
func (a *API) soundProject() (*servers.Project, error) {
	if state := a.core.Workspace.State(); len(state.Problems) > 0 {
		return nil, reject.Invalid("%s has problems to mend first", project.FileName)
	}
	if p := a.core.Servers.Project(); p != nil {
		return p, nil
	}
	return nil, workspace.ErrNoProject
}
