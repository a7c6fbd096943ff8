package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"patchbay/backend/wire"
)

// caseKeys are those keys of a step that a row may have.
var caseKeys = []string{
	"id", "ask", "writtenBy", "if", "timeout", "args",
	"system", "tools", "allow", "firstChoice", "turns", "trials", "pass", "answers", "until", "retries", "outcome", "ignore", "expect",
}

// unsetRetries is the Retries of a row that leaves them to its step.
const unsetRetries = -1

func (p *parser) cases(step *Step, node *yaml.Node) (rows []*Step) {
	before := len(p.problems)
	ids := map[string]bool{}
	for _, item := range p.items(node, "cases") {
		row := p.row(step, item)
		if row.ID != "" && ids[row.ID] {
			p.fail(item, "another case of this step has the id %q", row.ID)
		}
		ids[row.ID] = true
		rows = append(rows, row)
	}
	if rows == nil && len(p.problems) == before {
		p.fail(node, "cases has no rows: add one, or remove the key")
	}
	for i, row := range rows {
		if row.ID == "" {
			row.ID = freeName("case"+strconv.Itoa(i+1), ids)
		}
	}
	return rows
}

func (p *parser) row(step *Step, node *yaml.Node) *Step {
	row := &Step{Line: node.Line, Retries: unsetRetries}
	var members []string
	written := map[string]*yaml.Node{}
	p.members(node, "a case", caseKeys, func(key string, value *yaml.Node) {
		written[key] = value
		if key != "id" {
			members = append(members, key, asJSON(value))
		}
		p.stepKey(row, key, value)
		if key == "answers" && row.Answers == nil {
			row.Answers = []Answer{} // none, in place of the step's
		}
	})
	row.Row = wire.Object(members...)
	if p.inEval {
		row.Settings = settingTexts(written)
	}
	if step.Args != nil && row.Args != nil && (!step.Args.isObject() || !row.Args.isObject()) {
		p.fail(node, "a case's args are merged with its step's by member, so both must be mappings")
	}
	if row.Retries != unsetRetries && row.Until == nil && step.Until == nil {
		p.fail(node, "retries goes with until")
	}
	return row
}

// Summary puts a row on one line: its arguments, then its other keys.
func (s *Step) Summary() string {
	var arguments, others []string
	for key, value := range gjson.Parse(s.Row).ForEach {
		switch {
		case key.Str == "args" && value.IsObject():
			for name, argument := range value.ForEach {
				arguments = append(arguments, name.Str+": "+argument.Raw)
			}
		case key.Str == "ask":
			arguments = append(arguments, value.String())
		case key.Str == "expect":
			others = append(others, wire.Strings(value)...)
		default:
			others = append(others, key.Str+" "+value.String())
		}
	}
	if arguments != nil {
		others = slices.Insert(others, 0, strings.Join(arguments, ", "))
	}
	return strings.Join(others, " · ")
}

// Case returns the row with this id, or nil.
func (s *Step) Case(id string) *Step {
	if at := slices.IndexFunc(s.Cases, func(row *Step) bool { return row.ID == id }); at >= 0 {
		return s.Cases[at]
	}
	return nil
}

// with lays one of a step's rows over it.
func (s Step) with(row *Step) *Step {
	s.within = s.ID + "/"
	s.ID, s.isNamed, s.Line, s.Cases = row.ID, row.isNamed, row.Line, nil
	s.Name, s.Eval = cmp.Or(row.Name, s.Name), s.Eval.with(row.Eval)
	s.If = row.If // the step's has held already
	s.Args = s.Args.overlaid(row.Args)
	s.Expect = slices.Concat(s.Expect, row.Expect)
	s.Ignore = slices.Concat(s.Ignore, row.Ignore)
	s.Outcome = cmp.Or(row.Outcome, s.Outcome)
	s.Timeout = cmp.Or(row.Timeout, s.Timeout)
	s.Until = cmp.Or(row.Until, s.Until)
	if row.Retries != unsetRetries {
		s.Retries = row.Retries
	}
	if row.Answers != nil {
		s.Answers = row.Answers
	}
	return &s
}

// mostUnreached is how many cases in a row may fail to reach the server before the rest are given up.
const mostUnreached = 3

// cases runs each row as a step of its own. None sees the call or the captures of another.
func (r *runner) cases(ctx context.Context, step *Step) error {
	whole, tell := r.report, r.tell
	outer, previous, replies := r.variables, r.input, r.replies
	gathered := map[string][]string{}
	unreached := 0
	for _, row := range step.Cases {
		if ctx.Err() != nil || unreached == mostUnreached {
			break
		}
		report, earlier := row.Unrun(Pending), len(whole.CallIDs)
		r.report = &report
		r.tell = func() {
			if started := report.CallIDs[len(whole.CallIDs)-earlier:]; len(started) > 0 {
				whole.CallIDs = append(whole.CallIDs, started...)
				tell()
			}
		}
		r.input, r.replies = previous, replies
		r.variables, r.captured = maps.Clone(outer), map[string]string{}
		r.step(ctx, step.with(row))
		r.gather(gathered)
		if neverReached(report.Failure) {
			unreached++
		} else if report.State != Skipped {
			unreached = 0
		}
		whole.Cases = append(whole.Cases, report)
		tell()
	}
	r.report, r.tell, r.variables = whole, tell, outer
	r.captureAll(step, gathered)
	return r.sumUp(ctx, step)
}

// neverReached reports whether a call failed before anything of its own could matter.
func neverReached(failure *wire.Failure) bool {
	return failure != nil && failure.Stage != wire.StageCall && failure.Stage != wire.StageHTTP
}

// sumUp returns what a step's cases make of it.
func (r *runner) sumUp(ctx context.Context, step *Step) error {
	failed := 0
	for _, row := range r.report.Cases {
		if row.State == Failed && !row.Cancelled {
			failed++
			r.report.Failure = cmp.Or(r.report.Failure, row.Failure)
		}
	}
	left := len(step.Cases) - len(r.report.Cases)
	switch {
	case failed > 0:
		problems := Problems{{step.Line, fmt.Sprintf("%d of %d cases failed", failed, len(step.Cases))}}
		if left > 0 && ctx.Err() == nil {
			unreached := "server"
			if last := r.report.Cases[len(r.report.Cases)-1].Failure; last != nil && last.Stage == wire.StageModel {
				unreached = "model"
			}
			problems = append(problems, Problem{step.Line, fmt.Sprintf("%d cases in a row could not reach the %s, so the rest were skipped", mostUnreached, unreached)})
		}
		return failedCases{problems}
	case ctx.Err() != nil:
		return ctx.Err()
	case Tally(r.report.Cases)[Passed] == 0:
		return errNothingTested
	}
	return nil
}

// failedCases is a failure that stands even if the run is cancelled after it.
type failedCases struct{ Problems }

func (f failedCases) Unwrap() error { return f.Problems }
