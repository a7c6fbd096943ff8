package core_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

func (b *bench) editFlow(path string, edits ...flowedit.Edit) string {
	b.t.Helper()
	return must(b.FlowEdits.Apply(b.load(path), edits))(b.t)
}

func TestAStepRepeatsOnlyTheCallThatItMakes(t *testing.T) {
	b, path := open(t).add(stdio("s", mcptest.Options{})), writeFlow(t, flow.Blank)
	ask := func(key, action string) int64 {
		call := b.start("s", "ask", wire.Set(form, "api_key", wire.Quote(key)))
		check(t, b.Pool.Questions.Answer(b.question().ID, pool.Answer{Action: action}))
		must(call.Wait())(t)
		return call.ID
	}
	saved := ask("first-secret", pool.Decline)
	step := b.editFlow(path, flowedit.Edit{Op: "addCall", CallID: saved})
	repeats := func(callID int64) bool { return b.FlowEdits.StepRepeats(b.load(path), step, callID) }
	equal(t, repeats(saved), true)
	equal(t, repeats(ask("first-secret", pool.Decline)), true)
	equal(t, repeats(ask("first-secret", pool.Cancel)), false)
	equal(t, repeats(ask("other-secret", pool.Decline)), false)
	for key, value := range map[string]string{"outcome": `"toolError"`, "args": form, "each": `"1, 2"`} {
		b.editFlow(path, flowedit.Edit{Op: "set", Step: step, Key: key, Value: value})
		equal(t, repeats(saved), false)
		check(t, b.FlowEdits.Undo(b.load(path), -1))
		equal(t, repeats(saved), true)
	}

	b.editFlow(path, flowedit.Edit{Op: "set", Step: step, Key: "outcome", Value: `"toolError"`})
	for _, op := range []string{"expect", "capture"} {
		_, err := b.FlowEdits.Apply(b.load(path), []flowedit.Edit{{Op: op, Step: step, Expression: ".text", CallID: saved}})
		contains(t, err.Error(), "outcome is ok, and the step expects toolError")
	}
	b.editFlow(path, flowedit.Edit{Op: "remove", Step: step})
	equal(t, repeats(saved), false)
}

func TestACorrectedSecretKeepsItsVariable(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	path := writeFlow(t, "version: 1\nvars:\n  spare: null # mine\nsteps:\n- {id: a, server: s, tool: echo, expect: ['.json.password | length == 14']}\n")
	set := func(arguments string) string {
		b.editFlow(path, flowedit.Edit{Op: "set", Step: "a", Key: "args", Value: arguments})
		return b.load(path).Text
	}
	first := set(`{"password":"mistyped-pw"}`)
	contains(t, first, "password: null")
	equal(t, set(`{"password":"corrected-pw-1"}`), first)
	state, problems := b.runFlow(path, nil)
	equal(t, string(state)+problems, "passed")
	state, problems = b.restart().runFlow(path, map[string]string{"password": `"corrected-pw-2"`})
	equal(t, string(state)+problems, "passed")
}

func TestASecretsVariableGoesWithItsLastUse(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	path := writeFlow(t, "version: 1\nvars:\n  spare: null # mine\nsteps: []\n")
	add := flowedit.Edit{Op: "add", Request: &pool.Request{Server: "s", Method: wire.CallTool, Name: "echo", Arguments: `{"password":"typed-secret"}`}}
	b.editFlow(path, add, add)
	b.editFlow(path, flowedit.Edit{Op: "remove", Step: "echo_2"})
	text := b.load(path).Text
	contains(t, text, "spare: null # mine", "password: null")
	equal(t, strings.Contains(text, "password_2"), false)

	b.editFlow(path, flowedit.Edit{Op: "expect", Step: "echo", Expression: ".json.password | length == 12"})
	b.editFlow(path, flowedit.Edit{Op: "remove", Step: "echo"})
	add.Request.Arguments = `{"password":"another-longer-secret"}`
	b.editFlow(path, add)
	check(t, b.FlowEdits.Undo(b.load(path), -1))
	check(t, b.FlowEdits.Undo(b.load(path), -1))
	state, problems := b.runFlow(path, nil)
	equal(t, string(state)+problems, "passed")
}

func TestACallOfAFlowsOwnServerIsSavedWithThatServer(t *testing.T) {
	folder := t.TempDir()
	own := filepath.Join(folder, "own.flow.yaml")
	command, args := mcptest.Command(mcptest.Options{})
	server := string(must(json.Marshal(map[string]any{"command": command, "args": args, "envFile": "own.env"}))(t))
	check(t, os.WriteFile(filepath.Join(folder, "own.env"), []byte("PLACE=here\n"), 0o600))
	write := func(server string) {
		check(t, os.WriteFile(own, []byte("version: 1\nservers:\n  mine: "+server+"\nsteps:\n- tool: echo\n"), 0o600))
	}
	write(server)
	b := open(t, headless)
	check(t, b.FlowFiles.SetFolder(folder))
	report := b.flowReport(own, nil)
	add := flowedit.Edit{Op: "addCall", CallID: report.Steps[0].CallIDs[0]}

	b = b.restart(headless)
	for name, want := range map[string]string{"beside": "envFile: own.env", "deeper/down": "envFile: ../own.env"} {
		path := must(b.FlowEdits.Create(name, []flowedit.Edit{add, add}))(t)
		b.editFlow(path, add)
		text := b.load(path).Text
		contains(t, text, "server: mine\n", want)
		equal(t, strings.Count(text, "command:"), 1)
		state, problems := b.runFlow(path, nil)
		equal(t, string(state)+problems, "passed")
	}
	taken := writeFlow(t, "version: 1\nservers:\n  mine: {command: other}\nsteps:\n- tool: first\n")
	b.editFlow(taken, add)
	contains(t, b.load(taken).Text, "server: mine\n", "server: mine_2\n")

	write(wire.Set(server, "env", `{"DATA":"${workspaceFolder}/data"}`))
	_, err := b.FlowEdits.Create("deeper/astray", []flowedit.Edit{add})
	contains(t, err.Error(), "has paths that start at its flow's folder")
	check(t, os.Remove(own))
	_, err = b.FlowEdits.Create("orphan", []flowedit.Edit{add})
	contains(t, err.Error(), "its definition is not at hand")
}
