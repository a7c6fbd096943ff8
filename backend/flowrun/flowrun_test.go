package flowrun_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
)

func TestAnUnmatchedQuestionFailsHeadlessAndIsAskedInTheWindow(t *testing.T) {
	path := WriteFlow(t, "version: 1\nsteps:\n- server: s\n  tool: ask\n  args: "+Form+"\n  answers:\n  - {when: .message == 1, decline: true}\n")
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{}))
		Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Decline}))
		Eventually(t, "it passes", func() bool { return b.FlowRuns.Reports()[0].State == flow.Passed })
		_, problems := b.Restart(Headless).RunFlow(path, nil)
		Contains(t, problems, ":3: none of the step's answers matches the question: Where?")
	})
}

func TestAFlowsOwnServerRunsOnlyAsApproved(t *testing.T) {
	command, args := mcptest.Command(mcptest.Options{Tools: []string{`{"name":"typed","inputSchema":{"type":"object"},"outputSchema":{"type":"object","required":["n"]}}`}})
	server := string(Must(json.Marshal(map[string]any{"command": command, "args": args}))(t))
	text := "version: 1\nservers:\n  s: " + server + "\nsteps:\n- tool: tick\n  args: {count: 2}\n  expect: ['.notifications | length == 2']\n" +
		"- {tool: hold, timeout: 50ms}\n- {tool: typed, always: true}\n"
	path, b := WriteFlow(t, text), Open(t)
	_, problems := b.RunFlow(path, nil)
	Contains(t, problems, ":5: ", "agreed")
	Check(t, b.FlowFiles.Approve(b.LoadFlow(path)))
	_, problems = b.RunFlow(path, nil)
	Contains(t, problems, ":8: timed out after 50ms", ":9: the result breaks its outputSchema")
	Equal(t, strings.Contains(problems, ":5:"), false)
	Check(t, os.WriteFile(path, []byte(strings.Replace(text, `"args"`, `"cwd":"/","args"`, 1)), 0o600))
	_, problems = b.RunFlow(path, nil)
	Contains(t, problems, "agreed")
}
