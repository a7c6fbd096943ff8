package flow

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"patchbay/backend/eval"
	"patchbay/backend/wire"
)

// malformations says, by a call's outcome, why no server could have been sent it.
var malformations = map[string]string{
	"badArguments": "its arguments are not a JSON object",
	"unknownTool":  "the model was shown no such tool",
}

// malformedCalls returns a problem for each expected call that has only the right name.
// An eval that reads the outcome of such a call judges it itself.
func (r *runner) malformedCalls(ctx context.Context, step *Step, talk Conversation) (problems Problems) {
	calls := talk.Trial.Calls
	talk.Trial.Calls = slices.Clone(calls)
	var unmended Problems
	for place, call := range calls {
		why := malformations[call.Outcome]
		if why == "" || step.expectsText(fmt.Sprintf(".calls[%d].outcome", place)) || step.expectsText(wire.Quote(call.Outcome)) {
			continue
		}
		problem := Problem{step.Line, fmt.Sprintf("the expected call of %s could not be made (%s): %s", wire.Quote(call.Tool), call.Outcome, why)}
		mends := func(other eval.Call) bool { return other.Tool == call.Tool && malformations[other.Outcome] == "" }
		if step.expectsText(ToolExpectation(place, call.Tool)) {
			problems = append(problems, problem)
		} else if !slices.ContainsFunc(calls, mends) {
			unmended = append(unmended, problem)
			talk.Trial.Calls[place].Tool = ""
		}
	}
	// However an expectation names a tool, it then fails without that name.
	if unmended != nil && r.judgeOf(talk).captureAndCheck(ctx, step) != nil {
		problems = append(problems, unmended...)
	}
	return problems
}

// judgeOf returns a runner for one trial, whose captures touch no other's.
func (r *runner) judgeOf(talk Conversation) *runner {
	return &runner{scope: scope{jsonInput(talk.asInput()), maps.Clone(r.variables), r.mask}, captured: map[string]string{}}
}

// expectsText reports whether an expectation has some text in it, however that is spaced.
func (s *Step) expectsText(text string) bool {
	tight := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for _, expectation := range s.Expect {
		if strings.Contains(tight(expectation.Source), tight(text)) {
			return true
		}
	}
	return false
}
