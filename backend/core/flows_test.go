package core_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/flowfile"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

func (b *bench) load(path string) *flowfile.File { return must(b.FlowFiles.Load(path, nil))(b.t) }

func (b *bench) flowReport(path string, variables map[string]string) flowrun.Report {
	job := flowrun.Job{Path: path, File: b.load(path), Variables: variables, Changed: func(flowrun.Report) {}, LeavesServers: true}
	return b.Flows.RunAll(b.t.Context(), slices.Values([]flowrun.Job{job}), func(flowrun.Report) {})[0]
}

func (b *bench) runFlow(path string, variables map[string]string) (flow.State, string) {
	report := b.flowReport(path, variables)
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
		edits := []flowedit.Edit{{Op: "addCall", CallID: b.call("s", "echo", `{"z":1.0,"api_key":"typed-secret","t":"${{ $no }}"}`).ID}}
		edits = append(edits, flowedit.Edit{Op: "expect", Expression: `.json.t == "${{ $no }}" and (.json.api_key | length) == 12`})
		for question, answer := range map[string]pool.Answer{form: {Action: pool.Accept, Content: `{"city":"Ghent"}`}, sampling: {Action: pool.Accept, Text: "Ghent"}} {
			call := b.start("s", "ask", question)
			check(t, b.Pool.Questions.Answer(b.question().ID, answer))
			must(call.Wait())(t)
			edits = append(edits, flowedit.Edit{Op: "addCall", CallID: call.ID}, flowedit.Edit{Op: "expect", Expression: `(.text | test("Ghent")) and (.questions | length) == 1`})
		}
		check(t, b.FlowFiles.SetFolder(t.TempDir()))
		path := must(b.FlowEdits.Create("saved", edits))(t)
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
		check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil))
		check(t, b.Pool.Questions.Answer(b.question().ID, pool.Answer{Action: pool.Decline}))
		eventually(t, "it passes", func() bool { return b.FlowRuns.Reports()[0].State == flow.Passed })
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
	check(t, b.FlowFiles.Approve(b.load(path)))
	_, problems = b.runFlow(path, nil)
	contains(t, problems, ":8: timed out after 50ms", ":9: the result breaks its outputSchema")
	equal(t, strings.Contains(problems, ":5:"), false)
	check(t, os.WriteFile(path, []byte(strings.Replace(text, `"args"`, `"cwd":"/","args"`, 1)), 0o600))
	_, problems = b.runFlow(path, nil)
	contains(t, problems, "agreed")
}

func TestUndoStopsAtAnEditMadeElsewhere(t *testing.T) {
	b, path := open(t), writeFlow(t, flow.Blank)
	add := []flowedit.Edit{{Op: "add", Request: &pool.Request{Server: flow.LocalServer, Method: wire.CallTool, Name: "wait", Arguments: `{"ms":0}`}}}
	equal(t, must(b.FlowEdits.Apply(b.load(path), add))(t), "wait")
	check(t, b.FlowEdits.Undo(b.load(path), -1))
	equal(t, b.load(path).Text, flow.Blank)
	check(t, b.FlowEdits.Undo(b.load(path), 1))
	stale := b.load(path)
	check(t, os.WriteFile(path, []byte(stale.Text+"# mine\n"), 0o600))
	_, err := b.FlowEdits.Apply(stale, add)
	contains(t, err.Error(), "has changed")
	equal(t, b.FlowEdits.CanUndo(b.load(path), -1), false)
	state, _ := b.runFlow(path, nil)
	equal(t, state, flow.Passed)
}
