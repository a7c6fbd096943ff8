package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/flow"
)

func TestNoPartOfASecretIsReported(t *testing.T) {
	for _, rest := range []string{
		`expect: [.json == 1]`, `expect: ["[.json] == [1]"]`, `expect: ["{a: 1} == {a: .json}"]`, `expect: [.json == .json + "x"]`, `cases: [{expect: [.json == 1]}]`,
		`expect: [.json]`, `expect: [.json + 1 == 2]`, `expect: ['[.json] + 1 == 2']`, `outcome: toolError`,
		`each: '"` + secret + `"', expect: ['false']`,
	} {
		states, problems, _ := run(t, "- {tool: jq, args: {filter: ., input: "+secret+"}, "+rest+"}")
		if states != "failed" || strings.Contains(problems, "hush") {
			t.Errorf("%.30s: %s, %s", rest, states, problems)
		}
	}
}

func TestWhatIsMissingOrMistypedDoesNotPass(t *testing.T) {
	for step, says := range map[string]string{
		`args: {filter: ., input: 'id-${{ .json.no }}'}`:                       "failed f:5: cannot put .json.no into text",
		`args: {filter: ., input: '${{ .json.no }}'}, expect: [.json == null]`: "passed passed",
		`args: {filter: '"3"'}, expect: [.json > 5]`:                           "differ in type: string and number",
		`args: {filter: '"b"'}, expect: ['.json > "a" and 1 <= 1.5']`:          "passed passed",
		`each: '[]', expect: ['false']`:                                        "passed skipped",
	} {
		states, problems, _ := run(t, source+"- {tool: jq, "+step+"}")
		has(t, states+" "+problems, says)
	}
}

func TestAConditionThatOnlyLooksFalseSendsNothing(t *testing.T) {
	for _, c := range []struct{ value, condition, state string }{
		{`"false"`, ".json", "failed"}, {`"no"`, "$v", "failed"}, {`"0"`, "$v", "failed"}, {`0`, "$v", "failed"},
		{`""`, "$v", "failed"}, {`"null"`, "$v", "failed"},
		{`false`, "$v", "skipped"}, {`0`, "$v != 0", "skipped"},
		{`"no"`, ".json", "passed"}, {`0`, ".json", "passed"}, {`1`, "$v", "passed"},
	} {
		states, problems, sent := run(t, "- {tool: jq, args: {filter: '"+c.value+"'}, capture: {v: .json}}\n"+
			"- {tool: jq, if: "+c.condition+", args: {filter: now}}")
		if states != "passed "+c.state || strings.Contains(sent, "now") != (c.state == "passed") {
			t.Errorf("%s of %s: %s, %s", c.condition, c.value, states, problems)
		}
	}
}

func TestReadingTheEnvironmentFailsAtLoad(t *testing.T) {
	for keys, says := range map[string]string{
		`args: {token: '${{ $ENV.TOKEN }}'}`:    "a flow cannot read",
		`if: env.DRY_RUN != "1"`:                "a flow cannot read",
		`expect: ['.json.env == {env: 1}.env']`: "<nil>",
	} {
		_, err := flow.Parse("version: 1\nsteps:\n- {tool: a, "+keys+"}", nil)
		has(t, fmt.Sprint(err), says)
	}
}

func TestAFieldThatNoCallHasFailsAtLoad(t *testing.T) {
	for keys, says := range map[string]string{
		`expect: ['.status != "failed"']`:                  ":3: a call has no .status",
		`if: '.ms > 1 and ([.jsno.a] | length) > 0'`:       ":3: a call has no .jsno",
		`until: '.json as $j | .done != $j'`:               ":3: a call has no .done",
		`expect: ['.json | .a == 1 and all(.b[]; .c)']`:    "<nil>",
		`answers: [{when: .message == "a", cancel: true}]`: "<nil>",
	} {
		_, err := flow.Parse("version: 1\nsteps:\n- {tool: a, "+keys+"}", nil)
		has(t, fmt.Sprint(err), says)
	}
}
