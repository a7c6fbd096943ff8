package bridge_test

import (
	"os"
	"path/filepath"
	"testing"

	"patchbay/backend/bridge"
	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/flowrun"
	"patchbay/backend/health"
	"patchbay/backend/roster"
	"patchbay/backend/session"
)

func TestHealthStartsNothingAndIsTrueOfTheToolsAsTheyAre(t *testing.T) {
	script := Must(filepath.Abs("../../frontend/e2e/servers/evolving.mjs"))(t)
	b := Open(t).Add(config.Server{Name: "s", Transport: config.Stdio, Command: "node", Args: []string{script}})
	api := bridge.New(t.Context(), b.Core, nil)
	report := func() health.Report { return Must(api.Health("s", []string{"claude", "no-such-host"}))(t) }
	Equal(t, report().Basis, health.Unknown)
	Equal(t, report().Problems.Figure, "Not checked")
	Equal(t, b.Pool.State(b.Ref("s")).Status, session.Disconnected)

	Check(t, api.Connect("s"))
	Eventually(t, "the tools are listed", func() bool { return report().Basis == health.Live })
	Equal(t, report().Hosts.Detail, "By the known rules of 1 host")
	Equal(t, report().Tests.Step, health.WriteTest)

	// A saved server's tests are the flows that use it, with or without a project.
	Check(t, api.SetFlowFolder(WriteFiles(t, "",
		"mine.flow.yaml", "version: 1\nsteps: [{server: s, tool: search}, {server: s, ask: Find tea}]\n",
		"other.flow.yaml", "version: 1\nservers: {o: {command: none}}\nsteps: [{server: o, tool: retired}]\n")))
	Equal(t, report().Tests.Figure+"; "+report().Tests.Detail, "1 of 3 tools covered; From reading 1 flow, not a run")
	Equal(t, report().Model.Figure, "1 eval step")

	choices := choicesFor(Must(api.Servers())(t)[0])
	choices.Allowed = []bridge.FuzzTool{{Name: "search", NeedsAllowing: true}}
	fuzzToEnd(t, api, "s", choices)
	Lacks(t, report().Bugs.Figure, "Outdated", "Not looked for")
	b.Call("s", "upgrade", "{}")
	Eventually(t, "the run is outdated", func() bool { return report().Bugs.Figure == "Outdated" })

	api.Disconnect("s")
	Equal(t, report().Basis, health.LastConnection)
	Equal(t, report().Bugs.Figure, "Outdated")
	Equal(t, report().Hosts.Tone, health.Plain)
}

func TestGreenIsOnlyForThisConnectionAndForEveryFlow(t *testing.T) {
	folder := WriteFiles(t, "", "a.flow.yaml", "version: 1\nsteps: [{server: s, tool: search}]\n", "one.mjs", `
		import { pathToFileURL } from "node:url";
		const { notify, serve, text } = await import(pathToFileURL(process.argv[2]));
		const search = { annotations: { readOnlyHint: true }, async run({ upgrade }) {
			if (upgrade === "now") {
				search.description = "Finds teas.";
				await notify("notifications/tools/list_changed");
			}
			return { content: [text("tea")] };
		} };
		serve("one", { search });`)
	library := Must(filepath.Abs("../../frontend/e2e/servers/stdio.mjs"))(t)
	server := config.Server{Name: "s", Transport: config.Stdio, Command: "node", Args: []string{filepath.Join(folder, "one.mjs"), library}}
	b := Open(t).Add(server)
	api := bridge.New(t.Context(), b.Core, nil)
	report := func() health.Report { return Must(api.Health(server.Name, nil))(t) }
	said := func(a health.Aspect) string { return string(a.Tone) + "; " + a.Figure + "; " + a.Detail }
	Check(t, api.SetFlowFolder(folder))
	runFlows := func() {
		Check(t, b.FlowRuns.Start(t.Context(), Must(b.FlowFiles.Paths())(t), nil, flowrun.Asking{}))
		b.FlowRuns.Wait()
	}
	check := func() {
		fuzzToEnd(t, api, "s", choicesFor(Must(api.Servers())(t)[0]))
		runFlows()
		Contains(t, said(report().Bugs), "good; None found")
		Equal(t, report().Tests.Tone, health.Good)
	}
	check()
	api.Disconnect("s")
	Check(t, api.Connect("s"))
	Eventually(t, "the tools are listed", func() bool { return report().Basis == health.Live })
	Contains(t, said(report().Bugs), "plain; None found; On an earlier connection")
	Equal(t, said(report().Tests), "plain; 1 of 1 tool covered; On an earlier connection: 1 of 1 passed")
	check()
	b.Call("s", "search", `{"upgrade":"now"}`)
	Eventually(t, "the run is outdated", func() bool { return said(report().Tests) == "plain; 1 of 1 tool covered; Outdated: run 1 flow again" })
	check()

	WriteFiles(t, folder, "b.flow.yaml", "version: 1\nsteps: [{server: s, tool: search, expct: [1]}]\n")
	Equal(t, said(report().Tests), "warning; 1 flow cannot be loaded; 1 passed; run all to see why")
	Check(t, os.Remove(filepath.Join(folder, "b.flow.yaml")))
	WriteFiles(t, folder, "c.flow.yaml", "version: 1\nsteps: [{server: s, ask: Find tea, expect: ['.calls == []']}]\n")
	runFlows()
	Equal(t, said(report().Tests), "bad; 1 flow to record; An eval needs recording: press Record")

	WriteFiles(t, folder, "d.flow.yaml", "version: 1\nsteps: [{server: renamed, tool: search}]\n")
	Equal(t, Must(api.FlowsNaming("s"))(t), 2)
	server.Name = "renamed"
	Must(api.SaveServer(roster.Edit{PreviousName: "s", Server: server}))(t)
	Equal(t, report().Bugs.Figure, "None found")
	Equal(t, Must(api.FlowsNaming("renamed"))(t), 1)
}
