package flow

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	talk.Trial.Calls = slices.Clone(talk.Trial.Calls)
	for place, call := range talk.Trial.Calls {
		why := malformations[call.Outcome]
		if why == "" || step.expectsText(fmt.Sprintf(".calls[%d].outcome", place)) || step.expectsText(wire.Quote(call.Outcome)) {
			continue
		}
		problems = append(problems, Problem{step.Line, fmt.Sprintf("the expected call of %s could not be made (%s): %s", wire.Quote(call.Tool), call.Outcome, why)})
		talk.Trial.Calls[place].Tool = "unmade"
	}
	// However an expectation names such a call's tool, it fails once that has another name.
	if problems != nil && r.judgeOf(talk).captureAndCheck(ctx, step) == nil {
		return nil
	}
	return problems
}

// judgeOf returns a runner for one trial, whose captures touch no other's.
func (r *runner) judgeOf(talk Conversation) *runner {
	return &runner{scope: scope{jsonInput(talk.asInput()), maps.Clone(r.variables), r.origins, r.mask}, captured: map[string]string{}}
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
