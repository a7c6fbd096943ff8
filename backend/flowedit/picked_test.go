package flowedit_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/flowrun"
	"patchbay/backend/mcptest"
)

const pickedFrom = `version: 1
vars: {city: Oslo, other: unused}
steps:
- {id: a, server: s, tool: echo, args: {name: Ada}, capture: {who: .json.name}}
- {id: b, server: s, tool: echo, args: {who: "${{ $who }}", city: "${{ $city }}"}}
- {id: c, server: s, tool: echo, each: "11, 22", args: {n: "${{ $item }}"}}
- {id: d, server: s, tool: echo, args: {all: rows}, cases: [{id: x, args: {n: 1}}, {id: y, args: {n: 2}}]}
- {id: e, server: s, tool: seen, until: '([.text | scan("seen")] | length) > 1'}
`

func TestAPickedValueMustHoldForTheStepAsItIsNow(t *testing.T) {
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, pickedFrom)
	Check(t, b.FlowRuns.Start(t.Context(), []string{path}, nil, flowrun.Asking{}))
	Eventually(t, "the flow has passed", func() bool { return b.FlowRuns.Reports()[0].State == flow.Passed })
	calls := map[string]int64{}
	for _, step := range b.FlowRuns.Reports()[0].Steps {
		calls[step.ID] = step.CallIDs[len(step.CallIDs)-1]
	}
	calls["e"] = b.FlowRuns.Reports()[0].Steps[4].CallIDs[0] // a try before the last
	const stale, taken = "no longer makes", "<nil>"
	for _, c := range []struct {
		from, to, step, row string
		op                  flowedit.Op
		expression, says    string
	}{
		{"Ada", "Zed", "a", "", "expect", `.json.name == "Ada"`, stale},
		{"Ada", "Zed", "a", "", "capture", `.json.name`, stale},
		{"Ada", "Zed", "b", "", "expect", `.json.who == "Ada"`, stale},
		{"Oslo", "Ghent", "b", "", "expect", `.json.city == "Oslo"`, stale},
		{"11, 22", "33", "c", "", "expect", `.json.n != null`, stale},
		{"rows", "none", "d", "y", "expect", `.json.all == "rows"`, stale},
		{"unused", "changed", "b", "", "expect", `.json.city == "Oslo"`, taken},
		{"capture:", "expect: [.json != null], capture:", "a", "", "expect", `.json.name == "Ada"`, taken},
		{"n: 1}", "n: 5}", "d", "y", "expect", `.json.n == 2`, taken},
		{"", "", "c", "", "expect", `.json.n == 22`, ".json.n == 22 is not true of call 1"},
		{"", "", "c", "", "expect", `.json.n != null`, taken},
		{"", "", "c", "", "capture", `.json.n`, taken},
		{"", "", "e", "", "expect", `([.text | scan("seen")] | length) == 1`, "only its last try"},
	} {
		text := strings.Replace(pickedFrom, c.from, c.to, 1)
		Check(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := b.FlowEdits.Apply(b.LoadFlow(path), []flowedit.Edit{{Op: c.op, Step: c.step, Case: c.row, Expression: c.expression, CallID: calls[c.step]}})
		Contains(t, fmt.Sprint(err), c.says)
		Equal(t, b.LoadFlow(path).Text == text, c.says != taken)
	}
}
