package flow_test

import (
	"strings"
	"testing"

	"patchbay/backend/flow"
)

const (
	feeder = "- id: from\n  tool: a\n  capture: {sku: .json.sku, n: .json.n}\n"
	fed    = `- id: to
  tool: b
  args:
    items:
      - sku: ${{ $sku }}
        count: ${{ $n }}
      - sku: fixed # by hand
`
)

func TestRemovingAWireLeavesTheRestOfItsArgument(t *testing.T) {
	const note = "    note: For ${{$n}} of ${{ $sku }}!\n"
	for argument, changes := range map[string][]string{
		"items": {"sku: ${{ $sku }}\n        ", ""},
		"note":  {"${{ $sku }}!", "!"},
	} {
		got, err := editSteps(feeder+fed+note, func(e *flow.Editor) { e.Unwire("to", argument, "sku") })
		if want := strings.NewReplacer(changes...).Replace(feeder + fed + note); got != want {
			t.Errorf("%v\ngot:\n%s\nwant:\n%s", err, got, want)
		}
	}
}

func TestRemovingAStepTakesOnlyItsOwnWires(t *testing.T) {
	const later = "- {tool: c, capture: {sku: .text}}\n- {tool: d, args: {sku: '${{ $sku }}'}}\n"
	got, err := editSteps(feeder+fed+later, func(e *flow.Editor) { e.Remove("from") })
	if want := strings.Replace(fed, "sku: ${{ $sku }}\n        count: ${{ $n }}", "{}", 1) + later; got != want {
		t.Errorf("%v\ngot:\n%s\nwant:\n%s", err, got, want)
	}
}

func TestAWireToAnAnswerIsNotOneToAnArgument(t *testing.T) {
	parsed, err := flow.Parse("version: 1\nsteps:\n"+feeder+"- {tool: b, args: {sku: mine}, answers: [{accept: {sku: '${{ $sku }}'}}]}", nil)
	if err != nil {
		t.Fatal(err)
	}
	if edges := parsed.Edges(); len(edges) != 1 || edges[0].Argument != "" {
		t.Errorf("%+v", edges)
	}
}

func TestAWireCarriesItsOwnStepsValuePastAnotherCaptureOfTheName(t *testing.T) {
	const later = "- {id: again, tool: c, capture: {sku: .text}}\n- {id: last, tool: d}\n"
	got, err := editSteps(feeder+later, func(e *flow.Editor) { e.Wire("from", ".json.sku", "last", "sku") })
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := flow.Parse("version: 1\nsteps:\n"+got, nil)
	if err != nil {
		t.Fatal(err)
	}
	if edges := parsed.Edges(); len(edges) != 1 || edges[0].From != "from" {
		t.Errorf("%+v in\n%s", edges, got)
	}
}
