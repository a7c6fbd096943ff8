package flow

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"patchbay/backend/eval"
	"patchbay/backend/wire"
)

// malformations says, by a call's outcome, why no server could have been sent it.
var malformations = map[string]string{
	"badArguments": "its arguments are not a JSON object",
	"unknownTool":  "the model was shown no such tool",
}

// malformedCalls returns a problem for each expected call that has only the right name.
// An eval that relies on the outcome of such a call judges it itself.
func (r *runner) malformedCalls(ctx context.Context, step *Step, talk Conversation) (problems Problems) {
	holdsWith := func(calls []eval.Call) bool {
		changed := talk
		changed.Trial.Calls = calls
		return r.judgeOf(changed).captureAndCheck(ctx, step) == nil
	}
	holdsIfMade := func(places ...int) bool {
		made := slices.Clone(talk.Trial.Calls)
		for _, place := range places {
			made[place].Outcome = string(wire.OK)
		}
		return holdsWith(made)
	}
	unjudged := map[string][]int{} // by outcome
	for place, call := range talk.Trial.Calls {
		if malformations[call.Outcome] != "" && holdsIfMade(place) {
			unjudged[call.Outcome] = append(unjudged[call.Outcome], place)
		}
	}
	// An expectation may want an outcome of any of several calls, and so of none alone.
	maps.DeleteFunc(unjudged, func(_ string, places []int) bool { return !holdsIfMade(places...) })
	renamed := slices.Clone(talk.Trial.Calls)
	for place, call := range talk.Trial.Calls {
		if !slices.Contains(unjudged[call.Outcome], place) {
			continue
		}
		why := malformations[call.Outcome]
		problems = append(problems, Problem{step.Line, fmt.Sprintf("the expected call of %s could not be made (%s): %s", wire.Quote(call.Tool), call.Outcome, why)})
		renamed[place].Tool = "unmade"
	}
	// However an expectation names such a call's tool, it fails once that has another name.
	if problems != nil && holdsWith(renamed) {
		return nil
	}
	return problems
}

// judgeOf returns a runner for one trial, whose captures touch no other's.
func (r *runner) judgeOf(talk Conversation) *runner {
	return &runner{scope: scope{jsonInput(talk.asInput()), maps.Clone(r.variables), r.twins, r.mask}, captured: map[string]string{}}
}
