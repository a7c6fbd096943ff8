package core_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/mcptest"
)

const twoEchoes = "version: 1\nsteps:\n- {id: a, server: s, tool: echo}\n- {id: b, server: s, tool: echo, expect: ['.json.password | length == 12']}\n"

func typePassword(password string) flowedit.Edit {
	return flowedit.Edit{Op: "set", Step: "b", Key: "args", Value: `{"password":"` + password + `"}`}
}

func TestAReplacedSecretOutdatesItsStep(t *testing.T) {
	b, path := open(t).add(stdio("s", mcptest.Options{})), writeFlow(t, twoEchoes)
	b.editFlow(path, typePassword("typed-secret"))
	check(t, b.FlowRuns.Start(t.Context(), []string{path}, map[string]map[string]string{path: {"password": `"asked-for-earlier"`}}))
	eventually(t, "it passes", func() bool { return b.FlowRuns.Reports()[0].State == flow.Passed })

	b.editFlow(path, typePassword("other-secret"))
	report := b.FlowRuns.Reports()[0]
	equal(t, report.State, flow.Outdated)
	equal(t, report.Steps[0].State, flow.Passed)
	equal(t, report.Steps[1].State, flow.Outdated)
}

func TestATypedSecretGoesOnlyToItsServer(t *testing.T) {
	b, path := open(t).add(stdio("s", mcptest.Options{})).add(stdio("other", mcptest.Options{})), writeFlow(t, twoEchoes)
	b.editFlow(path, typePassword("typed-secret"))
	typed := b.load(path).Text
	runAs := func(text string) string {
		check(t, os.WriteFile(path, []byte(text), 0o600))
		state, problems := b.runFlow(path, nil)
		return string(state) + problems
	}
	contains(t, runAs(strings.Replace(typed, "b, server: s", "b, server: other", 1)), "$password has no value")
	equal(t, runAs(strings.Replace(typed, "a, server: s", "a, server: other", 1)), "passed")
	// A value that the file has been given since is the one that counts.
	contains(t, runAs(strings.Replace(typed, "password: null", "password: short", 1)), "failed", "length == 12")
}

func TestReplacingOnlyASecretCanBeUndone(t *testing.T) {
	b, path := open(t).add(stdio("s", mcptest.Options{})), writeFlow(t, twoEchoes)
	run := func() string {
		state, problems := b.runFlow(path, nil)
		return string(state) + problems
	}
	b.editFlow(path, typePassword("typed-secret"))
	b.editFlow(path, typePassword("a-longer-secret"))
	check(t, b.FlowEdits.Undo(b.load(path), -1))
	equal(t, run(), "passed")
	check(t, b.FlowEdits.Undo(b.load(path), 1))
	contains(t, run(), "failed", "length == 12")
}

func TestAnEditThatIsRefusedKeepsTheOldSecret(t *testing.T) {
	b, path := open(t).add(stdio("s", mcptest.Options{})), writeFlow(t, twoEchoes)
	b.editFlow(path, typePassword("typed-secret"))
	stale := b.load(path)
	check(t, os.WriteFile(path, []byte(stale.Text+"# saved elsewhere\n"), 0o600))
	_, err := b.FlowEdits.Apply(stale, []flowedit.Edit{typePassword("a-longer-secret"), {Op: "place", Step: "a"}})
	equal(t, errors.Is(err, flow.ErrChanged), true)
	state, _ := b.runFlow(path, nil)
	equal(t, state, flow.Passed)
}

func TestAnEditLeavesTheSecretsThatAFileSpellsOut(t *testing.T) {
	const text = `version: 1
steps:
  - id: a
    server: s
    tool: echo
    args:
      user: ada
      logins:
        - password: fixture-Pw-4471
      token: old-Tk-99812345
    capture:
      password: .json.logins[0].password
      user: .json.user
`
	b, path := open(t).add(stdio("s", mcptest.Options{})), writeFlow(t, text)
	set := func(key, value string) string {
		b.editFlow(path, flowedit.Edit{Op: "set", Step: "a", Key: key, Value: value})
		return b.load(path).Text
	}
	want := strings.Replace(text, "      user: .json.user\n", "", 1)
	equal(t, set("capture", `{"password":".json.logins[0].password"}`), want)
	const args = ` { "user": "bob", "logins": [ { "password": "fixture-Pw-4471" } ], "token": "old-Tk-99812345" }`
	equal(t, set("args", args), strings.Replace(want, "ada", "bob", 1))
	contains(t, set("args", strings.Replace(args, "old-", "new-", 1)), "password: fixture-Pw-4471", "token: ${{ $token }}")
}
