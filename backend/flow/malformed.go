package flow

import (
	"fmt"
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
func (s *Step) malformedCalls(calls []eval.Call) (problems Problems) {
	for place, call := range calls {
		why := malformations[call.Outcome]
		if why == "" || s.expectsText(fmt.Sprintf(".calls[%d].outcome", place)) || s.expectsText(wire.Quote(call.Outcome)) {
			continue
		}
		isMended := slices.ContainsFunc(calls, func(other eval.Call) bool { return other.Tool == call.Tool && malformations[other.Outcome] == "" })
		if s.expectsText(ToolExpectation(place, call.Tool)) || s.expectsText(wire.Quote(call.Tool)) && !isMended {
			problems = append(problems, Problem{s.Line, fmt.Sprintf("the expected call of %s could not be made (%s): %s", wire.Quote(call.Tool), call.Outcome, why)})
		}
	}
	return problems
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
