package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

func (r *runner) judge(ctx context.Context, step *Step, response Response) error {
	problems := r.flaws(step, response)
	if response.Outcome != step.Outcome && step.Outcome != AnyOutcome {
		said := response.Reply.Text()
		if response.Outcome == wire.RPCError {
			said = wire.DescribeError(response.Reply.Value)
		}
		return append(Problems{{step.Line, strings.TrimSpace(fmt.Sprintf("the outcome is %s, not %s\n%s", response.Outcome, step.Outcome, r.excerpt(said, 1000)))}}, problems...)
	}
	if doubt := response.doubt(step); doubt != "" {
		problems = append(problems, Problem{step.Line, doubt})
	}
	if problems = slices.Concat(problems, response.breaches(step), r.captureAndCheck(ctx, step)); problems != nil {
		return problems
	}
	return nil
}

// breaches returns how a result breaks its tool's outputSchema.
func (r Response) breaches(step *Step) (problems Problems) {
	if r.Outcome == wire.OK && r.Reply != nil {
		for _, problem := range schema.ValidateResult(r.OutputSchema, r.Reply.Value.Get("structuredContent").Raw) {
			problems = append(problems, Problem{step.Line, "the result breaks its outputSchema: " + strings.TrimSpace(problem.Pointer+" "+problem.Message)})
		}
	}
	return problems
}

// captureAndCheck captures first, so that a clean-up step has its inputs even when an expectation fails.
func (r *runner) captureAndCheck(ctx context.Context, step *Step) (problems Problems) {
	for _, capture := range step.Captures {
		value, err := r.one(ctx, capture.Expr)
		if err == nil && value == "null" {
			err = fmt.Errorf("cannot capture %s: %s is missing (null)", capture.Name, capture.Source)
		}
		if located, ok := errors.AsType[Problems](err); ok {
			problems = append(problems, located...)
		} else if err != nil {
			problems = append(problems, Problem{capture.Line, err.Error()})
		} else {
			r.noteCapture(ctx, capture.Name, capture.Expr, value)
			r.variables[capture.Name] = value
			r.captured[capture.Name] = value
		}
	}
	for _, expectation := range step.Expect {
		problems = append(problems, r.check(ctx, expectation)...)
	}
	return problems
}

// flaws returns how the server broke the protocol, but for what the file ignores.
func (r *runner) flaws(step *Step, response Response) (problems Problems) {
	ignored := slices.Concat(r.ignored, step.Ignore)
	for _, flaw := range response.Flaws {
		if flaw.IsError() && !slices.ContainsFunc(ignored, func(rule IgnoredRule) bool { return rule.ID == string(flaw.Rule) }) {
			problems = append(problems, Problem{step.Line, fmt.Sprintf("the server breaks the protocol (%s): %s", flaw.Rule, flaw.Message)})
		}
	}
	return problems
}

// doubt says why the expected outcome proves nothing about a step's tool or prompt, or is "".
func (r Response) doubt(step *Step) string {
	name, method := step.Name.Text(), Actions[step.Action]
	switch {
	case r.Outcome == wire.OK && method != wire.CallTool:
		return "" // only a tool's definition has a schema for the result
	case r.Unlisted && r.ListFailure != nil:
		return fmt.Sprintf("the result cannot be checked against the definition of %s: %v", name, r.ListFailure)
	case r.Unlisted && r.Outcome != wire.OK:
		return fmt.Sprintf("the server lists no %[1]s called %[2]s, so this error does not test it\nto test an unknown %[1]s, use `method: %[3]s`", step.Action, name, method)
	}
	return ""
}

func noAnswer(step *Step, response Response) error {
	if response.Declined {
		return Problems{{step.Line, "the sampling request was declined, which ends its call"}}
	}
	if response.Failure == nil {
		return Problems{{step.Line, "the call was cancelled"}}
	}
	return Problems{{step.Line, response.Failure.Message}}
}
