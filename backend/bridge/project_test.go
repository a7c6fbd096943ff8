package bridge_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/bridge"
	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func TestMain(m *testing.M) { Main(m) }

// openProject opens one whose server s is the same in dev and in staging.
func openProject(t *testing.T, server config.Server, files ...string) (*Bench, *bridge.API) {
	b := Open(t)
	api := bridge.New(t.Context(), b.Core, nil)
	file := "version: 1\nservers: {s: " + Entry(server) + "}\nenvironments: {dev: {}, staging: {}}\n"
	Check(t, api.OpenProject(WriteFiles(t, "", append(files, "patchbay.yaml", file)...)))
	return b, api
}

func approve(t *testing.T, api *bridge.API) {
	Check(t, api.ApproveProject(xslices.Map(Must(api.Unapproved())(t), func(asked servers.Consent) string { return asked.Key })))
}

func TestAProjectsServerIsAnotherInEachEnvironment(t *testing.T) {
	const secret = "tea-shop-0123456789"
	b, api := openProject(t, WithEnv("API_TOKEN", secret))
	inDev := Must(api.Servers())(t)[0]
	Lacks(t, string(Must(json.Marshal([]any{inDev, Must(api.Unapproved())(t)}))(t)), secret)
	Check(t, api.SetEnvironment("staging"))
	inStaging := Must(api.Servers())(t)[0]
	Equal(t, inStaging.Name, inDev.Name)
	Equal(t, inStaging.Revision == inDev.Revision, false)

	// A copied command must reach the same server as the window, also beside a saved one of its name.
	request := pool.Request{Server: inStaging.Name, Method: wire.CallTool, Name: "echo"}
	saved := WithEnv()
	saved.Name = "s"
	b.Add(saved)
	Equal(t, Must(api.CallCommand(request))(t), "patchbay call 's (shop)' echo -e staging")
	approve(t, api)
	Equal(t, Must(api.CallCommand(request))(t), "patchbay call s echo -e staging")
}

func TestWaitingFlowsStayInTheirEnvironment(t *testing.T) {
	b, api := openProject(t, WithEnv(), "flows/a.flow.yaml", "version: 1\nsteps: [{tool: hold}]\n", "flows/b.flow.yaml", "version: 1\nsteps: [{tool: echo}]\n")
	approve(t, api)
	Check(t, api.RunTests([]string{"flows/"}, nil))
	Eventually(t, "the first flow runs", func() bool { return Must(api.Tests())(t).Flows[0].State == flow.Running })
	Equal(t, errors.Is(api.SetEnvironment("staging"), reject.ErrInvalid), true)
	Check(t, api.CloseProject())
	for _, report := range b.FlowRuns.Reports() {
		Equal(t, report.State == flow.Running || report.State == flow.Pending, false)
	}
	Lacks(t, fmt.Sprint(Must(api.History(store.Filter{Limit: 10}))(t)), "echo")
}

func TestTestsCountEveryCaseAndListFailuresFirst(t *testing.T) {
	text := "version: 1\nsteps:\n  - tool: echo\n    expect: [.json.n != 30]\n    cases:\n"
	for n := range 40 {
		text += fmt.Sprintf("      - {id: c%d, args: {n: %d}}\n", n, n)
	}
	_, api := openProject(t, WithEnv(), "flows/a.flow.yaml", text)
	approve(t, api)
	Check(t, api.RunTests(nil, nil))
	Eventually(t, "the end of the run", func() bool { return Must(api.Tests())(t).State != flow.Running })
	step := Must(api.Tests())(t).Flows[0].Steps[0]
	Equal(t, [3]int{step.Cases, step.Passed, step.Failed}, [3]int{40, 39, 1})
	listed := xslices.Map(step.Report.Cases, func(row flow.StepReport) string { return row.ID })
	Equal(t, strings.Join(listed, " "), "c30 c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 c10")
}

func TestMakeProjectWritesOnlyWhatWasSeen(t *testing.T) {
	api := bridge.New(t.Context(), Open(t).Core, nil)
	entries := `{"mcpServers": {"s": {"command": "made-up"}}}`
	root := WriteFiles(t, "", ".cursor/mcp.json", entries)
	seen := Must(api.DraftProject(root, nil))(t)
	WriteFiles(t, root, ".mcp.json", entries)
	Equal(t, errors.Is(api.MakeProject(root, nil, seen.Text), reject.ErrInvalid), true)
	_, err := os.Stat(filepath.Join(root, "patchbay.yaml"))
	Equal(t, os.IsNotExist(err), true)

	Check(t, api.MakeProject(root, nil, Must(api.DraftProject(root, nil))(t).Text))
	Equal(t, Must(api.Servers())(t)[0].MayAsk, true) // the config may be a stranger's
}

func TestAddingAServerBreaksNoFlow(t *testing.T) {
	const named = "version: 1\nsteps: [{server: s, tool: echo}]\n"
	b, api := openProject(t, WithEnv(), "flows/bare.flow.yaml", "version: 1\nsteps:\n  - tool: echo # first\n  - tool: pid\n", "flows/named.flow.yaml", named)
	flows := Must(api.Flows())(t).Flows
	Equal(t, Must(api.Flow(flows[0].Path))(t).Steps[0].Server, "s")
	b.Add(config.Server{Name: "mine", Transport: config.Stdio, Command: "made-up"})
	Contains(t, fmt.Sprint(Must(api.AddToProject("mine"))(t)), "Wrote server: s in the steps of bare.flow.yaml.")
	bare := Must(api.Flow(flows[0].Path))(t)
	Equal(t, len(bare.Problems), 0)
	Equal(t, bare.Steps[1].Peer, "s (shop)")
	Contains(t, bare.Text, "# first")
	Equal(t, Must(api.Flow(flows[1].Path))(t).Text, named)
}

func TestTheChoiceOfAProjectsServerIsShownAndCanBeUndone(t *testing.T) {
	b, api := openProject(t, WithEnv())
	b.Add(config.Server{Name: "mine", Transport: config.Stdio, Command: "made-up"})
	names := func() string { return fmt.Sprint(Must(api.NamesInProject([]string{"mine", "s (shop)"}))(t)) }
	Check(t, api.TakeFor("mine", "s"))
	Equal(t, names(), "[{mine s true} {s (shop) s false}]")
	Check(t, api.TakeFor("mine", ""))
	Equal(t, names(), "[{mine  false} {s (shop) s false}]")
}

func testToTheEnd(t *testing.T, api *bridge.API) bridge.TestsView {
	Check(t, api.RunTests(nil, nil))
	Eventually(t, "the end of the run", func() bool { return Must(api.Tests())(t).State != flow.Running })
	return Must(api.Tests())(t)
}

func TestTestsRestartASavedServerButCancelNoCall(t *testing.T) {
	b, api := openProject(t, WithEnv(), "flows/a.flow.yaml", "version: 1\nsteps: [{server: mine, tool: echo}]\n")
	b.Add(Stdio("mine", mcptest.Options{}))
	approve(t, api)
	old := b.PID("mine", "pid")
	for _, server := range []string{"mine", "s (shop)"} {
		held := b.Hold(server)
		Contains(t, fmt.Sprint(api.RunTests(nil, nil)), "has a call or a flow under way")
		Equal(t, Must(b.Pool.Call(held.ID))(t).Outcome, wire.Running)
		Check(t, b.Pool.Cancel(held.ID))
		<-held.Done()
	}
	Equal(t, testToTheEnd(t, api).State, flow.Passed)
	Equal(t, Gone(old), true)
}

func TestTestsSayWhichFileIsBroken(t *testing.T) {
	b, api := openProject(t, WithEnv(), "snapshots/s.json", "<<<<<<< HEAD\n{}\n", "flows/a.flow.yaml", "version: 1\nsteps: [{tool: echo}]\n")
	approve(t, api)
	tests := testToTheEnd(t, api)
	Equal(t, fmt.Sprint(tests.Servers[0].Snapshot.State, " ", tests.Flows[0].State), "failed passed")
	Equal(t, strings.HasPrefix(tests.Servers[0].Snapshot.Problem, filepath.Join("snapshots", "s.json")+": "), true)
	Check(t, api.UpdateSnapshots())
	Eventually(t, "the update", func() bool { return Must(api.Tests())(t).State == flow.Passed })

	p := b.Servers.Project()
	for _, edit := range []struct {
		text string
		want flow.State
	}{{p.Text + "bogus: 1\n", flow.Outdated}, {p.Text, flow.Passed}} {
		WriteFiles(t, p.Root(), "patchbay.yaml", edit.text)
		b.Workspace.Reload()
		Equal(t, Must(api.Tests())(t).State, edit.want)
	}
}

func TestANewProjectHasNoFlowsYet(t *testing.T) {
	api := bridge.New(t.Context(), Open(t).Core, nil)
	Check(t, api.OpenProject(WriteFiles(t, "", "patchbay.yaml", "version: 1\nflows: flows\n")))
	Equal(t, len(Must(api.Flows())(t).Flows), 0)
}
