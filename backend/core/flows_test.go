package core_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/flow"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

func headless(o *core.Options) { o.Desktop = false }

func (b *bench) load(path string) *core.FlowFile { return must(b.LoadFlow(path, nil))(b.t) }

func (b *bench) runFlow(path string, variables map[string]string) (flow.State, string) {
	report := b.RunFlow(b.t.Context(), b.load(path), variables, func(core.FlowReport) {})
	problems := report.Problems
	for _, step := range report.Steps {
		problems = append(problems, step.Problems...)
	}
	return report.State, problems.Error()
}

func writeFlow(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "a"+flow.Suffix)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestHistoryBecomesAFlowThatRunsHeadlessWithoutItsSecrets(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		edits := []core.FlowEdit{{Op: "addCall", CallID: b.call("s", "echo", `{"z":1.0,"api_key":"typed-secret","t":"${{ $no }}"}`).ID}}
		edits = append(edits, core.FlowEdit{Op: "expect", Expression: `.json.t == "${{ $no }}" and (.json.api_key | length) == 12`})
		for question, answer := range map[string]core.Answer{form: {Action: core.Accept, Content: `{"city":"Ghent"}`}, sampling: {Action: core.Accept, Text: "Ghent"}} {
			call := b.start("s", "ask", question)
			check(t, b.Answer(b.question().ID, answer))
			must(call.Wait())(t)
			edits = append(edits, core.FlowEdit{Op: "addCall", CallID: call.ID}, core.FlowEdit{Op: "expect", Expression: `(.text | test("Ghent")) and (.questions | length) == 1`})
		}
		check(t, b.SetFlowFolder(t.TempDir()))
		path := must(b.NewFlow("saved", edits))(t)
		text := b.load(path).Text
		contains(t, text, "z: 1.0", "api_key: ${{ $api_key }}", "api_key: null", `when: .message == "Where?"`, "reply: Ghent")
		state, problems := b.runFlow(path, nil)
		equal(t, string(state)+problems, "passed")

		b = b.restart(headless)
		_, problems = b.runFlow(path, nil)
		contains(t, problems, "$api_key has no value")
		state, problems = b.runFlow(path, map[string]string{"api_key": `"given-secret"`})
		equal(t, string(state)+problems, "passed")
		b.restart().nowhereStored("typed-secret", "given-secret")
	})
}

func TestAnUnmatchedQuestionFailsHeadlessAndIsAskedInTheWindow(t *testing.T) {
	path := writeFlow(t, "version: 1\nsteps:\n- server: s\n  tool: ask\n  args: "+form+"\n  answers:\n  - {when: .message == 1, decline: true}\n")
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		check(t, b.StartFlows(t.Context(), []string{path}, nil))
		check(t, b.Answer(b.question().ID, core.Answer{Action: core.Decline}))
		eventually(t, "it passes", func() bool { return b.FlowRuns()[0].State == flow.Passed })
		_, problems := b.restart(headless).runFlow(path, nil)
		contains(t, problems, ":3: none of the step's answers matches the question: Where?")
	})
}

func TestAFlowsOwnServerRunsOnlyAsApproved(t *testing.T) {
	command, args := mcptest.Command(mcptest.Options{Tools: []string{`{"name":"typed","inputSchema":{},"outputSchema":{"required":["n"]}}`}})
	server := string(must(json.Marshal(map[string]any{"command": command, "args": args}))(t))
	text := "version: 1\nservers:\n  s: " + server + "\nsteps:\n- tool: tick\n  args: {count: 2}\n  expect: ['.notifications | length == 2']\n" +
		"- {tool: hold, timeout: 50ms}\n- {tool: typed, always: true}\n"
	path, b := writeFlow(t, text), open(t)
	_, problems := b.runFlow(path, nil)
	contains(t, problems, ":5: ", "agreed")
	check(t, b.ApproveFlow(b.load(path)))
	_, problems = b.runFlow(path, nil)
	contains(t, problems, ":8: timed out after 50ms", ":9: the result breaks its outputSchema")
	equal(t, strings.Contains(problems, ":5:"), false)
	check(t, os.WriteFile(path, []byte(strings.Replace(text, `"args"`, `"cwd":"/","args"`, 1)), 0o600))
	_, problems = b.runFlow(path, nil)
	contains(t, problems, "agreed")
}

func TestUndoStopsAtAnEditMadeElsewhere(t *testing.T) {
	b, path := open(t), writeFlow(t, flow.Blank)
	add := []core.FlowEdit{{Op: "add", Request: &core.CallRequest{Server: flow.LocalServer, Method: wire.CallTool, Name: "wait", Arguments: `{"ms":0}`}}}
	equal(t, must(b.EditFlow(b.load(path), add))(t), "wait")
	check(t, b.UndoFlow(b.load(path), -1))
	equal(t, b.load(path).Text, flow.Blank)
	check(t, b.UndoFlow(b.load(path), 1))
	stale := b.load(path)
	check(t, os.WriteFile(path, []byte(stale.Text+"# mine\n"), 0o600))
	_, err := b.EditFlow(stale, add)
	contains(t, err.Error(), "has changed")
	equal(t, b.CanUndoFlow(b.load(path), -1), false)
	state, _ := b.runFlow(path, nil)
	equal(t, state, flow.Passed)
}
