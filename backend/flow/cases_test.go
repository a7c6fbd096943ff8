package flow_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/flow"
	"patchbay/backend/wire"
)

// testsOf runs steps, and lists each test as ID=STATE.
func testsOf(ctx context.Context, t *testing.T, caller flow.Caller, steps string) (string, []flow.StepReport) {
	t.Helper()
	parsed, err := flow.Parse("version: 1\nsteps:\n"+steps, nil)
	if err != nil {
		t.Fatal(err)
	}
	var tests []string
	reports := flow.Run(ctx, parsed, caller, nil, func(int, flow.StepReport) {})
	for _, report := range reports {
		for _, test := range report.Tests() {
			tests = append(tests, test.ID+"="+string(test.State))
		}
	}
	return strings.Join(tests, " "), reports
}

func TestEachCaseIsLaidOverItsStep(t *testing.T) {
	var caller local
	tests, reports := testsOf(t.Context(), t, &caller, `- {id: first, tool: jq, args: {filter: '7'}, capture: {n: .json}}
- id: rows
  tool: jq
  args: {input: '${{ .json }}', filter: ., "a.b": 'é${{ $n }}'}
  expect: [.json != 3]
  capture: {got: .json}
  cases:
  - expect: [.json == 7, $got == 7]
  - {id: bad, args: {input: 3}}
  - {args: {extra: ['${{ $n }}'], filter: '. + ${{ $n }}'}, expect: [.json == 14]}
  - {id: case1, if: $n == 8}
  - {id: refused, args: {filter: error}, outcome: rpcError}
- {id: after, tool: jq, cases: [{}]}
- {id: tidy, tool: jq, always: true, args: {filter: ., input: '${{ $got }}'}}`)
	has(t, tests, "rows/case1_2=passed rows/bad=failed rows/case3=passed rows/case1=skipped rows/refused=failed after/case1=skipped tidy=passed")
	has(t, strings.Join(caller.sent, "\n"), `{"input":3,"filter":".","a.b":"é7"}`, `{"input":7,"filter":". + 7","a.b":"é7","extra":[7]}`, `"input":[7,3,14]`)
	rows := reports[1]
	has(t, fmt.Sprint(rows.State, rows.Problems, rows.Cases[1].Line, rows.Cases[1].Problems, rows.Cases[4].Problems),
		"failed:4: 2 of 5 cases failed 11 :7: expected .json != 3", ":14: the outcome is toolError, not rpcError")
}

func TestAStepsOwnKeysHoldForAllItsCases(t *testing.T) {
	for step, want := range map[string]string{
		`if: 'false', cases: [{}, {}]`: "s/case1=skipped s/case2=skipped",
		`if: error, cases: [{}]`:       "s=failed s/case1=skipped",
		`each: '1, 2', cases: [{expect: [$item < 3]}, {expect: [$item < 2]}]`: "s/case1=passed s/case2=failed",
		`until: .json == 2, retries: 0, cases: [{}, {until: .json == 1}]`:     "s/case1=failed s/case2=passed",
	} {
		if tests, _ := testsOf(t.Context(), t, &local{}, "- {id: s, tool: jq, args: {filter: '1'}, "+step+"}"); tests != want {
			t.Errorf("%s: %s", step, tests)
		}
	}
	if states, _, _ := run(t, "- {tool: jq, cases: [{if: 'false'}]}"); states != "skipped" {
		t.Errorf("a step that tested nothing is %s", states)
	}
}

// scripted answers each call as its function says.
type scripted struct {
	local
	call func(flow.Request) flow.Response
}

func (s *scripted) Call(_ context.Context, request flow.Request) (flow.Response, error) {
	return s.call(request), nil
}

func TestCasesStopOnlyForAServerOutOfReach(t *testing.T) {
	for stage, want := range map[wire.Stage]string{wire.StageCall: "s/case4=failed", wire.StageStart: "s/case3=failed s/case4=skipped"} {
		failing := &scripted{call: func(flow.Request) flow.Response {
			return flow.Response{Outcome: wire.Failed, Failure: &wire.Failure{Stage: stage, Message: "no"}}
		}}
		tests, reports := testsOf(t.Context(), t, failing, "- {id: s, tool: a, cases: [{}, {}, {}, {}]}")
		has(t, fmt.Sprint(tests, " ", reports[0].Failure.Stage), want+" "+string(stage))
	}
}

func TestCancellingHidesNoFailedCase(t *testing.T) {
	for first, cancelled := range map[string]bool{"{}": true, "{expect: ['false']}": false} {
		ctx, cancel := context.WithCancel(t.Context())
		stopping := &scripted{call: func(request flow.Request) flow.Response {
			if request.Arguments == "" {
				return flow.Response{Outcome: wire.OK}
			}
			cancel()
			return flow.Response{Outcome: wire.Cancelled}
		}}
		tests, reports := testsOf(ctx, t, stopping, "- {id: s, tool: a, cases: ["+first+", {args: {}}, {}]}")
		has(t, tests, "s/case2=failed s/case3=skipped")
		if reports[0].Cancelled != cancelled || !reports[0].Cases[1].Cancelled {
			t.Errorf("after %s: %+v", first, reports[0])
		}
		cancel()
	}
}

func TestABadCaseFailsAtLoadWithItsLine(t *testing.T) {
	for row, says := range map[string]string{
		`{limit: 5}`:               `unknown key "limit" in a case`,
		`{capture: {a: .json}}`:    `unknown key "capture" in a case`,
		`5`:                        "a case must be a mapping",
		`{id: one}`:                `another case of this step has the id "one"`,
		`{args: [1]}`:              "a case's args are merged",
		`{args: {a: '${{ $x }}'}}`: "unknown variable $x",
		`{expect: [.json == $x]}`:  "unknown variable $x",
		`{if: $item}`:              "unknown variable $item",
		`{expect: [.status == 1]}`: "a call has no .status",
		`{retries: 2}`:             "retries goes with until",
		`{outcome: error}`:         "outcome is ok",
	} {
		_, err := flow.Parse("version: 1\nsteps:\n- tool: a\n  each: '1'\n  args: {a: 1}\n  cases:\n  - id: one\n  - "+row, nil)
		has(t, fmt.Sprint(err), ":8: "+says)
	}
}
