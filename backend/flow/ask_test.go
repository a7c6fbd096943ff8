package flow_test

import (
	"strings"
	"testing"

	"patchbay/backend/flow"
)

func TestAnEvalIsCheckedWhenItIsRead(t *testing.T) {
	for steps, want := range map[string]string{
		`{ask: a, expect: [.json.a == 1]}`:                     "an eval has no .json, only .calls, .text, .turns, .tokens",
		`{ask: a, cases: [{expect: ['.calls[0].name != 1']}]}`: "a model's call has no .name",
		`{ask: a, expect: ['.calls | all(.arguments != 1)']}`:  "a model's call has no .arguments",
		`{tool: a, expect: [.calls == 1]}`:                     "a call has no .calls",
		`{ask: Why?, trials: 2}`:                               "a prompt with a ? needs quotes",
		`{tool: a, if: .calls}`:                                "a call has no .calls",
		`{ask: a, firstChoice: true, allow: [b]}`:              "firstChoice runs no tool",
		`{ask: a, allow: ['[']}`:                               "not a valid pattern",
		`{ask: a, system: '${{ $b }}'}`:                        "unknown variable $b",
		`{ask: a, server: patchbay}`:                           "name a server",

		`{ask: a, if: .json, expect: ['.calls[0].json.calls[0].name']}, {tool: b, each: .calls}`: "",
	} {
		_, err := flow.Parse("version: 1\nsteps: ["+steps+"]", nil)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", steps, err)
		}
	}
}
