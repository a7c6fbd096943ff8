package flowrun_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/eval"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/modeltest"
	"patchbay/backend/store"
	"patchbay/backend/xslices"
)

func withModel(t *testing.T, options mcptest.Options, turns ...modeltest.Turn) (*Bench, *modeltest.Provider) {
	return withModelOn(t, Stdio("s", options), turns...)
}

// replying is served over HTTP, since a stdio server has its replies in its arguments, whose secrets are known from the start.
func replying(t *testing.T, replies ...string) config.Server {
	return Served(t, "s", mcptest.Handler(mcptest.Options{Replies: map[string][]string{"tools/call": replies}}))
}

func withModelOn(t *testing.T, server config.Server, turns ...modeltest.Turn) (*Bench, *modeltest.Provider) {
	b, provider := Open(t).Add(server), modeltest.StartLocal(t, modeltest.Turns(turns...))
	Check(t, b.Models.Save(t.Context(), models.Edit{Model: models.Model{Name: "m", API: model.OpenAI, URL: provider.Endpoint.URL, ID: modeltest.ID}}))
	return b, provider
}

func TestACancelledRecordingKeepsWhatIsNewAndWhatItDidNotReach(t *testing.T) {
	old := modeltest.Turn{Text: "Old"}
	b, provider := withModel(t, mcptest.Options{}, old, old, old, modeltest.Turn{Text: "New"}, modeltest.Turn{Text: "Half", Hold: make(chan struct{})})
	path := WriteFlow(t, "version: 1\nsteps:\n- {server: s, expect: ['true'], cases: [{ask: a}, {ask: b}, {ask: c}]}\n")
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m", Record: true}))
	b.FlowRuns.Wait()
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m", RecordAll: true}))
	Eventually(t, "the second case is asked again", func() bool { return len(provider.Requests()) == 5 })
	b.FlowRuns.Cancel()
	Equal(t, b.FlowRuns.Reports()[0].State, flow.Cancelled)

	var said []string
	for _, entry := range Must(flowfile.ReadTurns(flowfile.TurnsPath(path)))(t).Cases {
		said = append(said, entry.Trials[0].Turns[0].Text)
	}
	Equal(t, strings.Join(said, " "), "New Old Old")
}

func TestABrokenResultFailsAnEvalWhoseTrialsHold(t *testing.T) {
	const tool = `{"name":"typed","inputSchema":{"type":"object"},"outputSchema":{"type":"object","required":["n"]},"annotations":{"readOnlyHint":true}}`
	options := mcptest.Options{Tools: []string{tool}, Replies: map[string][]string{"tools/call": {`"result":{"content":[],"structuredContent":{}}`}}}
	b, _ := withModel(t, options, modeltest.Call("typed", "{}"), modeltest.Turn{Text: "Done"})
	path := WriteFlow(t, "version: 1\nsteps:\n- {server: s, ask: a, trials: 5, pass: 0.4, expect: ['true']}\n")
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m", Record: true}))
	b.FlowRuns.Wait()
	step := b.FlowRuns.Reports()[0].Steps[0]
	Contains(t, step.Problems.Error(), "breaks its outputSchema")
	Equal(t, len(step.CallIDs), 1)

	_, replayed := b.RunFlow(path, nil)
	Contains(t, replayed, "breaks its outputSchema")
	Check(t, os.WriteFile(path, []byte("version: 1\nsteps:\n- {server: s, tool: typed}\n"), 0o600))
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m", Record: true}))
	b.FlowRuns.Wait()
	_, err := os.Stat(flowfile.TurnsPath(path))
	Equal(t, os.IsNotExist(err), true)
}

func record(b *Bench, path string) flowrun.Report {
	Check(b.T, b.FlowRuns.Start(b.T.Context(), []string{path}, nil, flowrun.Asking{Model: "m", Record: true}))
	b.FlowRuns.Wait()
	return b.FlowRuns.Reports()[0]
}

func TestRecordingLosesNeitherSpareTrialsNorAnothersCases(t *testing.T) {
	held := make(chan struct{})
	said := modeltest.Turn{Text: "Hello"}
	b, provider := withModel(t, mcptest.Options{}, said, said, said, modeltest.Turn{Text: "Late", Hold: held})
	const step = "version: 1\nsteps:\n- {id: a, server: s, ask: a, trials: 3, expect: ['%s']}\n"
	path := WriteFlow(t, fmt.Sprintf(step, "true"))
	turnsPath := flowfile.TurnsPath(path)
	record(b, path)
	Check(t, os.WriteFile(path, fmt.Appendf(nil, step, "false"), 0o600))
	Equal(t, record(b, path).State, flow.Failed)
	turns := Must(flowfile.ReadTurns(turnsPath))(t)
	Equal(t, len(turns.Cases[0].Trials), 3)

	Check(t, os.WriteFile(path, fmt.Appendf(nil, step+"- {id: b, server: s, ask: b, expect: ['true']}\n", "true"), 0o600))
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{Model: "m", Record: true}))
	Eventually(t, "the new case is asked", func() bool { return len(provider.Requests()) == 4 })
	theirs := *turns.Cases[0]
	theirs.Environment = "qa"
	turns.Cases = append(turns.Cases, &theirs)
	Check(t, flowfile.WriteTurns(turnsPath, turns))
	close(held)
	b.FlowRuns.Wait()
	Equal(t, fmt.Sprint(xslices.Map(Must(flowfile.ReadTurns(turnsPath))(t).Cases, func(e *eval.Entry) string { return e.ID + e.Environment })), "[a aqa b]")
}

func TestATrialThatStopsFittingGoesOnWithoutRepeatingItsCalls(t *testing.T) {
	b, provider := withModel(t, mcptest.Options{}, modeltest.Call("echo", "{}"), modeltest.Turn{Text: "Done"})
	path := WriteFlow(t, "version: 1\nsteps:\n- {server: s, ask: a, allow: [echo], expect: ['true']}\n")
	record(b, path)
	turns := Must(flowfile.ReadTurns(flowfile.TurnsPath(path)))(t)
	turns.Cases[0].Trials[0].Turns[0].Calls[0].Outcome = "toolError"
	Check(t, flowfile.WriteTurns(flowfile.TurnsPath(path), turns))
	Equal(t, len(record(b, path).Steps[0].CallIDs), 1)
	Equal(t, len(provider.Requests()), 3)
	state, _ := b.RunFlow(path, nil)
	Equal(t, state, flow.Passed)
}

func TestNoPasswordIsRecordedAndAMadeUpOneIsReplayedByAStandIn(t *testing.T) {
	done := modeltest.Turn{Text: "Done"}
	b, _ := withModel(t, mcptest.Options{}, modeltest.Call("echo", `{"password":"Zr81-pear"}`), done, modeltest.Call("echo", `{"password":"marlin4242"}`), done)
	path := WriteFlow(t, `version: 1
steps:
- {server: s, ask: Make a user, allow: [echo], expect: ['.calls[0].json.password | startswith("[masked") | not']}
- {server: s, ask: Come in with marlin4242, allow: [echo], expect: ['true']}
`)
	Contains(t, record(b, path).Steps[1].Problems.Error(), "a part of the prompt as a credential")
	file := string(Must(os.ReadFile(flowfile.TurnsPath(path)))(t))
	Equal(t, strings.Contains(file, "Zr81") || strings.Contains(file, "marlin"), false)
	Equal(t, Open(t).Add(Stdio("s", mcptest.Options{})).FlowReport(path, nil).Steps[0].State, flow.Passed)
}

func TestTheMembersOfASecretVariableReachNoModel(t *testing.T) {
	b, provider := withModel(t, mcptest.Options{}, modeltest.Turn{Text: "Done"})
	path := WriteFlow(t, "version: 1\nvars: {login: null}\nsteps:\n- {server: s, ask: 'Say ${{ $login.k }} to ${{ $login.user }}, ${{ $login.k | ascii_upcase }}', expect: ['true']}\n")
	given := map[string]map[string]string{path: {"login": `{"k":"Zr81-pear","user":"baker"}`}}
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, given, flowrun.Asking{Model: "m"}))
	b.FlowRuns.Wait()
	Equal(t, provider.Requests()[0].Messages[0].Text, "Say [masked:login] to baker, [masked:secret]")
}

func TestWhatIsCapturedFromASecretReachesNoModel(t *testing.T) {
	b, provider := withModel(t, mcptest.Options{}, modeltest.Turn{Text: "Done"})
	path := WriteFlow(t, `version: 1
vars: {password: null, shop: north}
steps:
- {server: s, tool: echo, capture: {basic: '$password | @base64', loud: '$shop | ascii_upcase'}}
- {server: s, tool: echo, capture: {twice: '$basic | @base64'}}
- {server: s, ask: '${{ $basic }} ${{ $twice }} ${{ $loud }}', expect: ['true']}
- {server: s, each: '[$password | ascii_upcase]', ask: '${{ $item }}', expect: ['true']}
- {server: s, tool: echo, args: {token: tk9Xq27LmZ40bVw8, user: ada}, capture: {login: '"ada:" + .json.token | @base64', who: '.json.user | ascii_upcase'}}
- {server: s, ask: '${{ $login }} ${{ .json.token | ascii_upcase }} ${{ $who }} ${{ .json | length }}', expect: ['true']}
- {server: s, each: '["tea"]', ask: '${{ $item }}', expect: ['true']}
`)
	given := map[string]map[string]string{path: {"password": `"Zr81-pear"`}}
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, given, flowrun.Asking{Model: "m"}))
	b.FlowRuns.Wait()
	var prompts []string
	for _, request := range provider.Requests() {
		prompts = append(prompts, request.Messages[0].Text)
	}
	Equal(t, fmt.Sprintf("%q", prompts), `["[masked:password] [masked:secret] NORTH" "[masked:secret]" "[masked:secret] [masked:secret] ADA 2" "tea"]`)
}

func TestTheHarmlessPartOfACaptureReachesTheModel(t *testing.T) {
	b, provider := withModel(t, mcptest.Options{}, modeltest.Turn{Text: "Done"})
	record(b, WriteFlow(t, `version: 1
steps:
- {server: s, tool: echo, args: {user: {name: Ann, id: 7}, access_token: tk9Xq27LmZ40bVw8}, capture: {session: .json}}
- {server: s, tool: echo, each: '[$session]', capture: {all: '[$item.user.name, $item.access_token] | map(ascii_upcase)'}}
- {server: s, ask: '${{ $session.user }} ${{ "\($session.user.name) (#\($session.user.id))" }} ${{ $all[0][0] }} ${{ $all[0][1] }} ${{ $session | del(.user) }}', expect: ['true']}
`))
	Equal(t, provider.Requests()[0].Messages[0].Text, `{"id":7,"name":"Ann"} Ann (#7) ANN [masked:secret] {"access_token":"[masked:access_token]"}`)
}

func TestWhatARunsCallsHideReachesNoModel(t *testing.T) {
	const said = `"result":{"content":[{"type":"text","text":"Unlocked with 640927"}]}`
	const given = `"result":{"content":[{"type":"text","text":"{\"pin\":482913,\"memo\":\"heron\",\"city\":\"Pune\"}"}]}`
	done := modeltest.Turn{Text: "Done"}
	b, provider := withModelOn(t, replying(t, said, given, given), done, modeltest.Call("echo", "{}"), done, done)
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "echo", "memo", store.Hidden))(t)
	path := WriteFlow(t, `version: 1
steps:
- {server: s, tool: echo, args: {pin: '640927'}}
- {server: s, ask: 'y ${{ .text }}', expect: ['true']}
- {server: s, ask: Sign in, allow: [echo], expect: ['true']}
- {server: s, ask: 'z ${{ .calls[0].text }} ${{ .calls[0].json | "\(.memo)!" }} 482913', expect: ['true']}
`)
	Equal(t, record(b, path).State, flow.Passed)
	sent := ""
	for _, request := range provider.Requests() {
		sent += fmt.Sprint(request.Messages)
	}
	Contains(t, sent, "y Unlocked with [masked:pin]", "Pune")
	for _, hidden := range []string{"640927", "482913", "heron"} {
		Lacks(t, sent+string(Must(os.ReadFile(flowfile.TurnsPath(path)))(t)), hidden)
	}
}

func TestARunHidesAMarkedWordAsANameButNoGuess(t *testing.T) {
	reply := func(text string) string {
		return fmt.Sprintf(`"result":{"content":[{"type":"text","text":%q}],"structuredContent":%s}`, text, text)
	}
	replies := []string{reply(`{"secret":"shop-frontend","voucher":"heronry"}`), reply(`{"name":"heronry","heronry":["shop-frontend"]}`)}
	b, provider := withModelOn(t, replying(t, replies...), modeltest.Call("echo", "{}"), modeltest.Turn{Text: "Done"})
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "echo", "voucher", store.Hidden))(t)
	record(b, WriteFlow(t, `version: 1
steps:
- {server: s, tool: echo}
- {server: s, ask: Restart shop-frontend, allow: [echo], expect: ['true']}
`))
	sent := provider.Requests()[1].Messages
	Equal(t, sent[0].Text, "Restart shop-frontend")
	Equal(t, sent[2].Results[0].Text, `{"name":"[masked:voucher]","[masked:voucher]":["shop-frontend"]}`)
}

func TestACaseThatHasGoneStaleComparesAsWorse(t *testing.T) {
	b, _ := withModel(t, mcptest.Options{}, modeltest.Turn{Text: "Done"})
	path := WriteFlow(t, "version: 1\nsteps:\n- {id: a, server: s, ask: a, expect: ['true']}\n")
	save := func(report flowrun.Report) string {
		file := filepath.Join(t.TempDir(), "report.json")
		Check(t, os.WriteFile(file, Must(json.Marshal([]flowrun.Report{report}))(t), 0o600))
		return file
	}
	before := save(record(b, path))
	b = Open(t).Add(Stdio("s", mcptest.Options{Tools: []string{`{"name":"added","inputSchema":{"type":"object"}}`}}))
	compared := Must(flowrun.CompareFiles(before, save(b.FlowReport(path, nil))))(t)
	Equal(t, len(compared.Worse), 1)
	Contains(t, fmt.Sprint(compared.Changes), "added")
}

func TestAnExpectedCallThatCouldNotBeMadeFailsItsTrial(t *testing.T) {
	bad, good, done := modeltest.Call("echo", `{"a":`), modeltest.Call("echo", "{}"), modeltest.Turn{Text: "Done"}
	for _, c := range []struct {
		expect, says string
		turns        []modeltest.Turn
	}{
		{`.calls[0].tool=="echo"`, "not a JSON object", []modeltest.Turn{bad, good, done}},
		{`any(.calls[]; .tool == "echo")`, "not a JSON object", []modeltest.Turn{bad, done}},
		{`.calls[0].tool | startswith("ec")`, "not a JSON object", []modeltest.Turn{bad, done}},
		{`.calls[-1].tool == "echo"`, "not a JSON object", []modeltest.Turn{good, bad, done}},
		{`.calls[-1].tool == "echo" and all(.calls[]; .tool | test("^[a-z]+$"))`, "", []modeltest.Turn{modeltest.Call("nosuch", "{}"), good, done}},
		{`.calls[0].tool == "echo" and .calls[1].outcome != "badArguments"`, "not a JSON object", []modeltest.Turn{bad, done}},
		{`.calls[0].tool == "echo" and any(.calls[]; .outcome == "badArguments")`, "", []modeltest.Turn{bad, bad, done}},
		{`.calls[0].tool == "echo" and .calls[1].outcome == "badArguments"`, "not a JSON object", []modeltest.Turn{bad, bad, done}},
		{`.calls[0].tool == "echo"`, "not a JSON object", []modeltest.Turn{bad, bad, done}},
		{`.calls[0].tool == "nosuch"`, "no such tool", []modeltest.Turn{modeltest.Call("nosuch", "{}"), done}},
		{`any(.calls[]; .tool == "echo")`, "", []modeltest.Turn{bad, good, done}},
		{`.calls[0].tool == "echo" and .calls[0].outcome != "ok"`, "", []modeltest.Turn{bad, done}},
	} {
		b, _ := withModel(t, mcptest.Options{}, c.turns...)
		step := record(b, WriteFlow(t, "version: 1\nsteps:\n- {server: s, ask: a, expect: ['"+c.expect+"']}\n")).Steps[0]
		Equal(t, step.State == flow.Passed, c.says == "")
		Contains(t, step.Problems.Error(), c.says)
	}
}

func TestAnEvalIsRecordedAndReplayedWithEachAPI(t *testing.T) {
	for _, api := range model.APIs {
		b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
		provider := b.AddScripted("m", api, modeltest.Turns(modeltest.Call("echo", `{"said":"kettle"}`), modeltest.Turn{Text: "Done"}))
		path := WriteFlow(t, "version: 1\nsteps:\n- {server: s, ask: a, allow: [echo], expect: ['.calls[0].json.said == \"kettle\"']}\n")
		Equal(t, record(b, path).State, flow.Passed)
		Equal(t, b.FlowReport(path, nil).State, flow.Passed)
		Equal(t, len(provider.Requests()), 2)
	}
}
