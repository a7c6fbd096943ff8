package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/flow"
)

func TestAStepKeepsItsKeyThroughVersionsOfItsFile(t *testing.T) {
	// A word is a step: its tool, then a digit for its argument, then any id. "!" is half-written text.
	for _, test := range []struct{ name, versions, keys string }{
		{"inserted above", "a1 b1 > c1 a1 b1", "[3 1 2]"},
		{"the same tool inserted above", "a1 > a2 a1", "[2 1]"},
		{"moved", "a1 b1 c1 > c1 a1 b1", "[3 1 2]"},
		{"edited and moved down", "a1 > b1 a2", "[2 1]"},
		{"one of several copies edited", "a1 a1 a1 > a1 a2 a1", "[1 2 3]"},
		{"given an id", "a1 > a1x", "[1]"},
		{"all but the id changed", "a1x > b2x", "[1]"},
		{"replaced by another id", "a1x > a2y", "[2]"},
		{"either could be it", "a1 > a2 a3", "[2 3]"},
		{"one removed below and one added above", "a1 a2 > a0 a1", "[3 1]"},
		{"one removed above and one added below", "a1 a2 > a2 a3", "[2 3]"},
		{"removed and brought back", "a1 b1 > b1 > a1 b1", "[1 2]"},
		{"half-written in between", "a1 > ! > b1 a2", "[2 1]"},
	} {
		var tracker flow.Tracker
		var outline *flow.Outline
		for version := range strings.SplitSeq(test.versions, " > ") {
			outline = tracker.Outline(flowOfWords(version))
		}
		var keys []int
		for _, step := range outline.Steps {
			keys = append(keys, step.Key)
		}
		if fmt.Sprint(keys) != test.keys {
			t.Errorf("%s: the keys are %v, not %s", test.name, keys, test.keys)
		}
	}
}

func flowOfWords(words string) string {
	if words == "!" {
		return "version: 1\nsteps: ["
	}
	lines := []string{"version: 1", "steps:"}
	for word := range strings.FieldsSeq(words) {
		lines = append(lines, "- tool: "+word[:1], "  args: {n: "+word[1:2]+"}")
		if id := word[2:]; id != "" {
			lines = append(lines, "  id: "+id)
		}
	}
	return strings.Join(lines, "\n")
}
