package flowedit_test

import (
	"fmt"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

const suite = `version: 1
steps:
  - id: a # first
    server: s
    tool: echo
    timeout: 1m   # slow
    until: .json.done
    retries: 3
    capture: { n: .json.n, spare: .text }
    cases:
      - { id: one,   args: { n: 1 } } # the least
      - args: { n: 2 }
  - { id: b, tool: echo, if: $n != 1 }
  - { tool: echo, cases: [{ args: { n: "${{ $n }}" } }] }
layout:
  a: [1, 2]
`

var token = "ghp_" + strings.Repeat("a1B2", 9)

func adjust(step, key, text string) flowedit.Edit {
	return flowedit.Edit{Op: flowedit.Adjust, Step: step, Key: key, Value: text}
}

func TestAnEditOfAStepChangesOnlyItsValueAndCanBeUndone(t *testing.T) {
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, suite)
	for edit, changes := range map[flowedit.Edit][]string{
		adjust("a", "timeout", " 2s "):                                       {"1m ", "2s "},
		adjust("a", "retries", "05"):                                         {"retries: 3", "retries: 5"},
		adjust("a", "until", ""):                                             {"    until: .json.done\n    retries: 3\n", ""},
		adjust("a", "id", "first"):                                           {"id: a ", "id: first ", "  a: [", "  first: ["},
		adjust("a", "always", "true"):                                        {"    timeout", "    always: true\n    timeout"},
		adjust("a", "each", "[1, 2]"):                                        {"    timeout", "    each: '[1, 2]'\n    timeout"},
		adjust("a", "outcome", "toolError"):                                  {"    capture", "    outcome: toolError\n    capture"},
		adjust("a", "ignore", "stdout-noise,"):                               {"    capture", "    ignore:\n      - stdout-noise\n    capture"},
		adjust("b", "if", ""):                                                {", if: $n != 1 }", " }"},
		{Op: "rename", Step: "a", Key: "spare", Value: "$x"}:                 {"spare:", "x:"},
		{Op: "set", Step: "a", Key: "args", Value: `{"m":1}`}:                {"    until", "    args:\n      m: 1\n    until"},
		{Op: "expect", Step: "a", Case: "case2", Expression: ".json.n == 2"}: {"{ n: 2 }\n", "{ n: 2 }\n        expect:\n          - .json.n == 2\n"},
	} {
		editFlow(b, path, edit)
		Equal(t, b.LoadFlow(path).Text, strings.NewReplacer(changes...).Replace(suite))
		Check(t, b.FlowEdits.Undo(b.LoadFlow(path), -1))
		Equal(t, b.LoadFlow(path).Text, suite)
	}
}

func TestARefusedEditSaysWhy(t *testing.T) {
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, suite)
	const both = "steps “b” and “step3” use $n"
	for edit, says := range map[flowedit.Edit]string{
		{Op: "remove", Step: "a"}:                             both,
		{Op: "set", Step: "a", Key: "capture"}:                both,
		{Op: "rename", Step: "a", Key: "n", Value: "m"}:       both,
		{Op: "move", Step: "b", To: "a"}:                      "step “b” uses $n",
		{Op: "rename", Step: "a", Key: "spare", Value: "n"}:   "already has a variable $n",
		{Op: "rename", Step: "a", Key: "spare", Value: "a b"}: "cannot name a variable",
		{Op: "expect", Step: "a", Case: "x", Expression: "1"}: `no case "x"`,
		adjust("b", "if", "$typo"):                            "unknown variable $typo",
		adjust("b", "id", "a"):                                `another step has the id "a"`,
		adjust("b", "timeout", "5"):                           "needs a unit",
		adjust("a", "retries", "many"):                        "whole number",
		adjust("b", "ignore", "nope"):                         `no rule called "nope"`,
		adjust("b", "tool", "x"):                              "no setting",
		adjust("b", "if", `.text == "`+token+`"`):             "is a secret",
		{Op: "set", Step: "b", Key: "answers", Value: `[{"when":".message == \"` + token + `\"","cancel":true}]`}: "is a secret",
	} {
		_, err := b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{edit})
		Contains(t, fmt.Sprint(err), says)
		Equal(t, b.LoadFlow(path).Text, suite)
	}
}

func TestASecretInATypedAnswerOrURIBecomesAVariable(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	path := WriteFlow(t, "version: 1\nsteps:\n- id: a\n  server: s\n  tool: ask\n  args: "+Form+"\n  expect: ['.text | test(\"typed-se\")']\n")
	answers := flowedit.Edit{Op: "set", Step: "a", Key: "answers", Value: `[{"accept":{"city":"Oslo","password":"typed-secret"}}]`}
	Equal(t, b.FlowEdits.WouldHide(b.LoadFlow(path), answers), true)
	editFlow(b, path, answers)
	Contains(t, b.LoadFlow(path).Text, "password: ${{ $password }}", "password: null")
	state, problems := b.RunFlow(path, nil)
	Equal(t, string(state)+problems, "passed")

	id := editFlow(b, path, flowedit.Edit{Op: flowedit.AddTemplate, Request: &pool.Request{Server: "s", Method: wire.ReadResource, Name: "note://shelf/{n}"}})
	Equal(t, id, "shelf")
	editFlow(b, path, adjust(id, "resource", "note://${{ 1 }}/{n}?key="+token))
	file := b.LoadFlow(path)
	Equal(t, file.Flow.Step(id).URITemplate(), "note:///{n}?key=")
	Equal(t, strings.Contains(file.Text, token) || strings.Contains(file.Text, "typed-secret"), false)
}

func TestTheWindowHasEachCaseUnderItsStepsNewID(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	path := WriteFlow(t, "version: 1\nsteps:\n- {id: a, server: s, tool: echo, cases: [{expect: ['false']}, {}]}\n")
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{}))
	Eventually(t, "it fails", func() bool { return b.FlowRuns.Reports()[0].State == flow.Failed })
	editFlow(b, path, adjust("a", "id", "renamed"))
	rows := b.FlowRuns.Cases(path, "renamed")
	Equal(t, fmt.Sprint(len(rows), " ", rows[0].State, " ", rows[1].State, " ", b.FlowRuns.Reports()[0].Steps[0].State), "2 failed passed failed")
}
