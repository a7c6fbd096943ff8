package flow_test

import (
	"strings"
	"testing"
)

func TestAnAlwaysStepDoesNotSendAValueThatWasToBeReplaced(t *testing.T) {
	const first = "- {tool: jq, args: {filter: '\"earlier\"'}, capture: {id: .json}}\n"
	const cleanUp = "- {tool: jq, always: true, args: {filter: ., input: '${{ $id }}'}}\n"
	for keys, want := range map[string]string{
		`args: {filter: '{}'}, capture: {id: .json.id}`:                        "skipped",
		`args: {filter: 'error'}, capture: {id: .json}`:                        "skipped",
		`each: .json.no, args: {filter: '1'}, capture: {id: .json}`:            "skipped",
		`args: {filter: '1'}, capture: {id: .json}, expect: ['false']`:         "passed",
		`each: '[1]', args: {filter: '1'}, capture: {id: .json, no: .json.no}`: "passed",
	} {
		states, _, sent := run(t, first+"- {tool: jq, "+keys+"}\n"+cleanUp)
		if states != "passed failed "+want || strings.Count(sent, "earlier") != 1 {
			t.Errorf("%s: %s, having sent %s", keys, states, sent)
		}
	}
}

func TestASkippedStepLeavesNoValueThatItWasToReplace(t *testing.T) {
	const first = "- {tool: jq, args: {filter: '\"earlier\"'}, capture: {id: .json}}\n"
	const fails = "- {tool: jq, args: {filter: error}}\n"
	const again = "- {tool: jq, args: {filter: '1'}, capture: {id: .json}}\n"
	const cleanUp = "- {tool: jq, always: true, args: {filter: ., input: '${{ $id }}'}}\n"
	for steps, want := range map[string]string{
		fails + again + cleanUp:           "failed skipped skipped",
		fails + cleanUp + again + cleanUp: "failed passed skipped skipped",
		"- {tool: jq, if: 'false', args: {filter: '1'}, capture: {id: .json}}\n" + fails + cleanUp: "skipped failed passed",
	} {
		if states, _, sent := run(t, first+steps); states != "passed "+want {
			t.Errorf("%s%s, having sent %s", steps, states, sent)
		}
	}
}
