package flowedit_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

func TestHistoryBecomesAFlowThatRunsHeadlessWithoutItsSecrets(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		edits := []flowedit.Edit{{Op: "addCall", CallID: b.Call("s", "echo", `{"z":1.0,"api_key":"typed-secret","t":"${{ $no }}"}`).ID}}
		edits = append(edits, flowedit.Edit{Op: "expect", Expression: `.json.t == "${{ $no }}" and (.json.api_key | length) == 12`})
		for question, answer := range map[string]pool.Answer{Form: {Action: pool.Accept, Content: `{"city":"Ghent"}`}, Sampling: {Action: pool.Accept, Text: "Ghent"}} {
			call := b.Start("s", "ask", question)
			Check(t, b.Pool.Questions.Answer(b.Question().ID, answer))
			Must(call.Wait())(t)
			edits = append(edits, flowedit.Edit{Op: "addCall", CallID: call.ID}, flowedit.Edit{Op: "expect", Expression: `(.text | test("Ghent")) and (.questions | length) == 1`})
		}
		Check(t, b.FlowFiles.SetFolder(t.TempDir()))
		path := Must(b.FlowEdits.Create("saved", edits))(t)
		text := b.LoadFlow(path).Text
		Contains(t, text, "z: 1.0", "api_key: ${{ $api_key }}", "api_key: null", `when: .message == "Where?"`, "reply: Ghent")
		state, problems := b.RunFlow(path, nil)
		Equal(t, string(state)+problems, "passed")

		b = b.Restart(Headless)
		_, problems = b.RunFlow(path, nil)
		Contains(t, problems, "$api_key has no value")
		state, problems = b.RunFlow(path, map[string]string{"api_key": `"given-secret"`})
		Equal(t, string(state)+problems, "passed")
		b.Restart().NowhereStored("typed-secret", "given-secret")
	})
}

func editFlow(b *Bench, path string, edits ...flowedit.Edit) string {
	b.T.Helper()
	return Must(b.FlowEdits.Apply(b.LoadFlow(path), edits))(b.T)
}

func TestAStepRepeatsOnlyTheCallThatItMakes(t *testing.T) {
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, flow.Blank)
	ask := func(key string, action pool.Action) int64 {
		call := b.Start("s", "ask", wire.Set(Form, "api_key", wire.Quote(key)))
		Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: action}))
		Must(call.Wait())(t)
		return call.ID
	}
	saved := ask("first-secret", pool.Decline)
	step := editFlow(b, path, flowedit.Edit{Op: "addCall", CallID: saved})
	repeats := func(callID int64) bool { return b.FlowEdits.StepRepeats(b.LoadFlow(path), step, callID) }
	Equal(t, repeats(saved), true)
	Equal(t, repeats(ask("first-secret", pool.Decline)), true)
	Equal(t, repeats(ask("first-secret", pool.Cancel)), false)
	Equal(t, repeats(ask("other-secret", pool.Decline)), false)
	for key, value := range map[string]string{"outcome": `"toolError"`, "args": Form, "each": `"1, 2"`} {
		editFlow(b, path, flowedit.Edit{Op: "set", Step: step, Key: key, Value: value})
		Equal(t, repeats(saved), false)
		Check(t, b.FlowEdits.Undo(b.LoadFlow(path), -1))
		Equal(t, repeats(saved), true)
	}

	editFlow(b, path, flowedit.Edit{Op: "set", Step: step, Key: "outcome", Value: `"toolError"`})
	for _, op := range []flowedit.Op{"expect", "capture"} {
		_, err := b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{{Op: op, Step: step, Expression: ".text", CallID: saved}})
		Contains(t, err.Error(), "outcome is ok, and the step expects toolError")
	}
	editFlow(b, path, flowedit.Edit{Op: "remove", Step: step})
	Equal(t, repeats(saved), false)
}

func TestACorrectedSecretKeepsItsVariable(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	path := WriteFlow(t, "version: 1\nvars:\n  spare: null # mine\nsteps:\n- {id: a, server: s, tool: echo, expect: ['.json.password | length == 14']}\n")
	set := func(arguments string) string {
		editFlow(b, path, flowedit.Edit{Op: "set", Step: "a", Key: "args", Value: arguments})
		return b.LoadFlow(path).Text
	}
	first := set(`{"password":"mistyped-pw"}`)
	Contains(t, first, "password: null")
	Equal(t, set(`{"password":"corrected-pw-1"}`), first)
	state, problems := b.RunFlow(path, nil)
	Equal(t, string(state)+problems, "passed")
	state, problems = b.Restart().RunFlow(path, map[string]string{"password": `"corrected-pw-2"`})
	Equal(t, string(state)+problems, "passed")
}

func TestASecretsVariableGoesWithItsLastUse(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	path := WriteFlow(t, "version: 1\nvars:\n  spare: null # mine\nsteps: []\n")
	add := flowedit.Edit{Op: "add", Request: &pool.Request{Server: "s", Method: wire.CallTool, Name: "echo", Arguments: `{"password":"typed-secret"}`}}
	editFlow(b, path, add, add)
	editFlow(b, path, flowedit.Edit{Op: "remove", Step: "echo_2"})
	text := b.LoadFlow(path).Text
	Contains(t, text, "spare: null # mine", "password: null")
	Equal(t, strings.Contains(text, "password_2"), false)

	editFlow(b, path, flowedit.Edit{Op: "expect", Step: "echo", Expression: ".json.password | length == 12"})
	editFlow(b, path, flowedit.Edit{Op: "remove", Step: "echo"})
	add.Request.Arguments = `{"password":"another-longer-secret"}`
	editFlow(b, path, add)
	Check(t, b.FlowEdits.Undo(b.LoadFlow(path), -1))
	Check(t, b.FlowEdits.Undo(b.LoadFlow(path), -1))
	state, problems := b.RunFlow(path, nil)
	Equal(t, string(state)+problems, "passed")
}

func TestACallOfAFlowsOwnServerIsSavedWithThatServer(t *testing.T) {
	folder := t.TempDir()
	own := filepath.Join(folder, "own.flow.yaml")
	command, args := mcptest.Command(mcptest.Options{})
	server := string(Must(json.Marshal(map[string]any{"command": command, "args": args, "envFile": "own.env"}))(t))
	Check(t, os.WriteFile(filepath.Join(folder, "own.env"), []byte("PLACE=here\n"), 0o600))
	write := func(server string) {
		Check(t, os.WriteFile(own, []byte("version: 1\nservers:\n  mine: "+server+"\nsteps:\n- tool: echo\n"), 0o600))
	}
	write(server)
	b := Open(t, Headless)
	Check(t, b.FlowFiles.SetFolder(folder))
	report := b.FlowReport(own, nil)
	add := flowedit.Edit{Op: "addCall", CallID: report.Steps[0].CallIDs[0]}

	b = b.Restart(Headless)
	for name, want := range map[string]string{"beside": "envFile: own.env", "deeper/down": "envFile: ../own.env"} {
		path := Must(b.FlowEdits.Create(name, []flowedit.Edit{add, add}))(t)
		editFlow(b, path, add)
		text := b.LoadFlow(path).Text
		Contains(t, text, "server: mine\n", want)
		Equal(t, strings.Count(text, "command:"), 1)
		state, problems := b.RunFlow(path, nil)
		Equal(t, string(state)+problems, "passed")
	}
	taken := WriteFlow(t, "version: 1\nservers:\n  mine: {command: other}\nsteps:\n- tool: first\n")
	editFlow(b, taken, add)
	Contains(t, b.LoadFlow(taken).Text, "server: mine\n", "server: mine_2\n")

	write(wire.Set(server, "env", `{"DATA":"${workspaceFolder}/data"}`))
	_, err := b.FlowEdits.Create("deeper/astray", []flowedit.Edit{add})
	Contains(t, err.Error(), "has paths that start at its flow's folder")
	Check(t, os.Remove(own))
	_, err = b.FlowEdits.Create("orphan", []flowedit.Edit{add})
	Contains(t, err.Error(), "its definition is not at hand")
}

func TestASecretNumberBecomesAVariableOfAFlow(t *testing.T) {
	b := Open(t).Add(Stdio("s", NumericLogin))
	Check(t, b.FlowFiles.SetFolder(t.TempDir()))
	path := Must(b.FlowEdits.Create("saved", []flowedit.Edit{
		{Op: "addCall", CallID: b.Call("s", "login", `{"pin":4815162342}`).ID},
		{Op: "expect", Expression: `.json.pin | type == "number"`},
		{Op: "add", Request: &pool.Request{Server: "s", Method: wire.CallTool, Name: "echo", Arguments: `{"password":2718}`}},
		{Op: "expect", Expression: `.json.password % 1000 == 718`},
	}))(t)
	if text := b.LoadFlow(path).Text; strings.Contains(text, "4815162342") || strings.Contains(text, "2718") {
		t.Fatal(text)
	}
	state, problems := b.RunFlow(path, nil)
	Equal(t, string(state)+problems, "passed")

	path = WriteFlow(t, "version: 1\nvars: {code: null}\nsteps:\n  - server: s\n    tool: echo\n    args:\n      a: ${{ $code }}\n")
	state, problems = b.RunFlow(path, map[string]string{"code": "31415926535"})
	Equal(t, string(state)+problems, "passed")
	b.Restart().NowhereStored("4815162342", "31415926535")
}
