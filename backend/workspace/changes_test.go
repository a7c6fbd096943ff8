package workspace_test

import (
	"fmt"
	"path/filepath"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func withEnvironments(environments string) string {
	text := "version: 1\nservers: {s: " + Entry(WithEnv("STAGE", "${SHOP_STAGE:-none}")) + "}\n"
	if environments != "" {
		text += "environments: {" + environments + "}\n"
	}
	return text
}

func rewrite(b *Bench, root string, files ...string) {
	WriteFiles(b.T, root, files...)
	b.Workspace.Reload()
}

func TestAProjectsFlowIsNeverALooseOneInTheWindow(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	root := WriteFiles(t, "", "patchbay.yaml", "bogus: 1\n", "flows/a.flow.yaml", "version: 1\nsteps: [{server: s, tool: echo}]")
	path := filepath.Join(root, "flows/a.flow.yaml")
	refusal := func() string {
		Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{}))
		b.FlowRuns.Wait()
		report := b.FlowRuns.Reports()[0]
		Equal(t, report.State, flow.Failed)
		return report.Problems.Error()
	}
	Contains(t, refusal(), "is not open")
	Check(t, b.Workspace.Open(root, "dev"))
	Contains(t, refusal(), "mend its patchbay.yaml")
	rewrite(b, root, "patchbay.yaml", withEnvironments("local: {}"))
	Contains(t, refusal(), "pick an environment")
	Check(t, b.Workspace.Open(WriteFiles(t, "", "patchbay.yaml", withEnvironments("")), ""))
	Contains(t, refusal(), "is not open")
	Check(t, b.Workspace.Leave())
	Check(t, b.FlowFiles.SetFolder(filepath.Dir(path)))
	_, err := b.FlowEdits.Create("new", nil)
	Contains(t, fmt.Sprint(err), "is not open")
	Equal(t, len(Must(b.History.Calls(store.Filter{Limit: 10}))(t)), 0)

	state, _ := b.Restart(Headless).RunFlow(path, nil)
	Equal(t, state, flow.Passed)
}

func TestNoEnvironmentIsTakenUnasked(t *testing.T) {
	b := Open(t)
	root := WriteFiles(t, "", "patchbay.yaml", withEnvironments("dev: {}"))
	Check(t, b.Workspace.Open(root, ""))
	inUseWith := func(environments string) string {
		rewrite(b, root, "patchbay.yaml", withEnvironments(environments))
		before := b.Workspace.State()
		b = b.Restart()
		Check(t, b.Workspace.Open(root, ""))
		Equal(t, fmt.Sprint(b.Workspace.State()), fmt.Sprint(before))
		Equal(t, before.NeedsPick, b.Servers.Project() == nil)
		return before.Environment + before.Problems.Error()
	}
	Equal(t, inUseWith("prod: {}, dev: {}"), "dev")
	Contains(t, inUseWith(""), "pick No environment")
	Equal(t, inUseWith("prod: {}, dev: {}"), "dev")
	inUseWith("")
	Check(t, b.Workspace.SetEnvironment(""))
	Equal(t, inUseWith(""), "")
	Contains(t, inUseWith("prod: {}"), "has environments now")
}

func TestARunStaysInTheProjectThatItBeganIn(t *testing.T) {
	for name, change := range map[string]struct {
		file, text, reason string
		keepsServer        bool
	}{
		"no environments": {"patchbay.yaml", withEnvironments(""), "pick an environment", false},
		"a variable":      {"patchbay.yaml", withEnvironments("dev: {vars: {a: 1}}"), "waited for its turn", true},
		"a value":         {".env", "SHOP_STAGE=real\n", "waited for its turn", false},
	} {
		t.Run(name, func(t *testing.T) {
			b := Open(t)
			root := WriteFiles(t, "", "patchbay.yaml", withEnvironments("dev: {}"), "flows/b.flow.yaml", "version: 1\nsteps: [{tool: echo}]",
				"flows/a.flow.yaml", "version: 1\nsteps: [{tool: pid, capture: {pid: .text}}, {tool: hold}, {tool: pid, always: true, expect: ['.text == $pid']}]")
			Check(t, b.Workspace.Open(root, ""))
			approve(b)
			first := b.PID(label, "pid")
			Check(t, b.FlowRuns.Start(t.Context(), Must(b.FlowFiles.Paths())(t), nil, flowrun.Asking{}))
			calls := func() []wire.Call { return Must(b.History.Calls(store.Filter{Limit: 10}))(t) }
			Eventually(t, "the held call", func() bool { return calls()[0].Name == "hold" })
			rewrite(b, root, change.file, change.text)
			Equal(t, Gone(first), false)
			Check(t, b.Pool.Cancel(calls()[0].ID))
			b.FlowRuns.Wait()

			last := calls()[0]
			Equal(t, fmt.Sprint(last.Name, " ", last.Environment, " ", last.Outcome), "pid dev ok")
			reports := fmt.Sprint(b.FlowRuns.Reports())
			Lacks(t, reports, "$pid")
			Contains(t, reports, change.reason)
			Eventually(t, "the old server to end", func() bool { return Gone(first) || change.keepsServer })
		})
	}
}

func TestOnlyANewValueEndsAServerAndOnlyAfterItsCall(t *testing.T) {
	b := Open(t)
	root := WriteFiles(t, "", "patchbay.yaml", withEnvironments(""), ".env", "SHOP_STAGE=qa\n")
	Check(t, b.Workspace.Open(root, ""))
	approve(b)
	first, revision := b.PID(label, "pid"), b.Servers.Project().Revision()
	rewrite(b, root, ".env", "# A note.\nSHOP_STAGE='qa'\nOTHER=1\n")
	Equal(t, b.PID(label, "pid"), first)
	Equal(t, b.Servers.Project().Revision(), revision)

	held := b.Hold(label)
	rewrite(b, root, ".env", "SHOP_STAGE=real\n")
	Equal(t, b.PID(label, "pid") == first, false)
	Equal(t, Must(b.Pool.Call(held.ID))(t).Outcome, wire.Running)
	Check(t, b.Pool.Cancel(held.ID))
	Eventually(t, "the old server to end", func() bool { return Gone(first) })

	held = b.Hold(label)
	Check(t, b.Workspace.Leave())
	Equal(t, Must(held.Wait())(t).Outcome, wire.Cancelled)
}
