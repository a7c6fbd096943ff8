package bridge_test

import (
	"path/filepath"
	"testing"

	"patchbay/backend/bridge"
	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/health"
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
