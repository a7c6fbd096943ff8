package flowrun_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/roster"
)

func TestARouteChangesWhenAValueMightGoElsewhere(t *testing.T) {
	const sent = ", args: {p: '${{ $p }}'}"
	text := func(first, second string) string {
		return "version: 1\nvars: {p: null}\nsteps:\n- {server: s, tool: echo" + first + "}\n- {server: other, tool: echo" + second + "}\n"
	}
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})).Add(Stdio("other", mcptest.Options{})), WriteFlow(t, text(sent, ""))
	routeOf := func(text string) string {
		Check(t, os.WriteFile(path, []byte(text), 0o600))
		return b.FlowFiles.Route(b.LoadFlow(path).Flow)
	}
	route := routeOf(text(sent, ""))
	Equal(t, routeOf(text(sent, ", expect: [.ms > 0]")), route)
	Equal(t, routeOf(text("", sent)) == route, false)

	elsewhere := Stdio("s", mcptest.Options{})
	elsewhere.Cwd = t.TempDir()
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: elsewhere}))(t)
	Equal(t, routeOf(text(sent, "")) == route, false)
}

func TestNoLongerIgnoringARuleOutdatesAPass(t *testing.T) {
	const text = "version: 1\nignore: [stdout-noise]\nsteps:\n- {server: s, tool: echo}\n"
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, text)
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{}))
	Eventually(t, "it passes", func() bool { return b.FlowRuns.Reports()[0].State == flow.Passed })
	Check(t, os.WriteFile(path, []byte(strings.Replace(text, "stdout-noise", "", 1)), 0o600))
	Equal(t, b.FlowRuns.Reports()[0].State, flow.Outdated)
}

func TestARunSendsNothingToAServerThatIsPointedElsewhereMeanwhile(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	path := WriteFlow(t, "version: 1\nsteps:\n- {server: s, tool: echo}\n- {tool: echo, always: true}\n")
	elsewhere := Stdio("s", mcptest.Options{})
	elsewhere.Cwd = t.TempDir()
	job := flowrun.Job{Path: path, File: b.LoadFlow(path), Changed: func(report flowrun.Report) {
		if report.Steps[0].State == flow.Passed && report.Steps[1].State == flow.Pending {
			Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: elsewhere}))(t)
		}
	}}
	last := b.Flows.RunAll(t.Context(), slices.Values([]flowrun.Job{job}), func(flowrun.Report) {})[0].Steps[1]
	Equal(t, len(last.CallIDs), 0)
	Contains(t, last.Problems[0].Message, "has been edited")
}

func TestAResultIsOutdatedFromTheFirstStepWhoseSavedServerHasChanged(t *testing.T) {
	server := Stdio("s", mcptest.Options{})
	b := Open(t).Add(server).Add(Stdio("other", mcptest.Options{}))
	path := WriteFlow(t, "version: 1\nsteps:\n- {server: other, tool: echo}\n- {server: s, tool: echo}\n")
	states := func() (states string) {
		report := b.FlowRuns.Reports()[0]
		for _, step := range report.Steps {
			states += " " + string(step.State)
		}
		return string(report.State) + states
	}
	runs := func(want string) {
		t.Helper()
		Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{}))
		Eventually(t, want, func() bool { return states() == want })
	}
	runs("passed passed passed")
	b.Add(Stdio("unused", mcptest.Options{}))
	Equal(t, states(), "passed passed passed")

	server.CallTimeoutMs = 50_000
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: server}))(t)
	Equal(t, states(), "outdated passed outdated")

	runs("passed passed passed")
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	Equal(t, states(), "outdated passed outdated")
	server.Cwd = t.TempDir()
	b.Add(server)
	Equal(t, states(), "outdated passed outdated")

	Must(b.Roster.Remove(t.Context(), "s"))(t)
	runs("failed")
	b.Add(server)
	Equal(t, states(), "outdated")
}
