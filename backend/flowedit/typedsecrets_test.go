package flowedit_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/roster"
)

const twoEchoes = "version: 1\nsteps:\n- {id: a, server: s, tool: echo}\n- {id: b, server: s, tool: echo, expect: ['.json.password | length == 12']}\n"

func typePassword(password string) flowedit.Edit {
	return flowedit.Edit{Op: "set", Step: "b", Key: "args", Value: `{"password":"` + password + `"}`}
}

func TestAReplacedSecretOutdatesItsStep(t *testing.T) {
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, twoEchoes)
	editFlow(b, path, typePassword("typed-secret"))
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, map[string]map[string]string{path: {"password": `"asked-for-earlier"`}}, flowrun.Asking{}))
	Eventually(t, "it passes", func() bool { return b.FlowRuns.Reports()[0].State == flow.Passed })

	editFlow(b, path, typePassword("other-secret"))
	report := b.FlowRuns.Reports()[0]
	Equal(t, report.State, flow.Outdated)
	Equal(t, report.Steps[0].State, flow.Passed)
	Equal(t, report.Steps[1].State, flow.Outdated)
}

func TestATypedSecretGoesOnlyToItsServer(t *testing.T) {
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})).Add(Stdio("other", mcptest.Options{})), WriteFlow(t, twoEchoes)
	editFlow(b, path, typePassword("typed-secret"))
	typed := b.LoadFlow(path).Text
	runAs := func(text string) string {
		Check(t, os.WriteFile(path, []byte(text), 0o600))
		state, problems := b.RunFlow(path, nil)
		return string(state) + problems
	}
	Contains(t, runAs(strings.Replace(typed, "b, server: s", "b, server: other", 1)), "$password has no value")
	Equal(t, runAs(strings.Replace(typed, "a, server: s", "a, server: other", 1)), "passed")
	// A value that the file has been given since is the one that counts.
	Contains(t, runAs(strings.Replace(typed, "password: null", "password: short", 1)), "failed", "length == 12")
}

func TestReplacingOnlyASecretCanBeUndone(t *testing.T) {
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, twoEchoes)
	run := func() string {
		state, problems := b.RunFlow(path, nil)
		return string(state) + problems
	}
	editFlow(b, path, typePassword("typed-secret"))
	editFlow(b, path, typePassword("a-longer-secret"))
	Check(t, b.FlowEdits.Undo(b.LoadFlow(path), -1))
	Equal(t, run(), "passed")
	Check(t, b.FlowEdits.Undo(b.LoadFlow(path), 1))
	Contains(t, run(), "failed", "length == 12")
}

func TestAnEditThatIsRefusedKeepsTheOldSecret(t *testing.T) {
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, twoEchoes)
	editFlow(b, path, typePassword("typed-secret"))
	stale := b.LoadFlow(path)
	Check(t, os.WriteFile(path, []byte(stale.Text+"# saved elsewhere\n"), 0o600))
	_, err := b.FlowEdits.Apply(stale, []flowedit.Edit{typePassword("a-longer-secret"), {Op: "place", Step: "a"}})
	Equal(t, errors.Is(err, flow.ErrChanged), true)
	state, _ := b.RunFlow(path, nil)
	Equal(t, state, flow.Passed)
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
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, text)
	set := func(key, value string) string {
		editFlow(b, path, flowedit.Edit{Op: "set", Step: "a", Key: key, Value: value})
		return b.LoadFlow(path).Text
	}
	want := strings.Replace(text, "      user: .json.user\n", "", 1)
	Equal(t, set("capture", `{"password":".json.logins[0].password"}`), want)
	const args = ` { "user": "bob", "logins": [ { "password": "fixture-Pw-4471" } ], "token": "old-Tk-99812345" }`
	Equal(t, set("args", args), strings.Replace(want, "ada", "bob", 1))
	Contains(t, set("args", strings.Replace(args, "old-", "new-", 1)), "password: fixture-Pw-4471", "token: ${{ $token }}")
}

func TestATypedSecretIsAskedForAgainWhenItsServerIsPointedElsewhere(t *testing.T) {
	server := Stdio("s", mcptest.Options{})
	b, path := Open(t).Add(server), WriteFlow(t, twoEchoes)
	editFlow(b, path, typePassword("typed-secret"))
	runOn := func(changed config.Server) string {
		Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: changed}))(t)
		state, problems := b.RunFlow(path, nil)
		return string(state) + problems
	}
	server.CallTimeoutMs = 90_000
	Equal(t, runOn(server), "passed")
	server.Env = []config.Pair{{Name: "WHO", Value: "production"}}
	Contains(t, runOn(server), "$password has no value")
}
