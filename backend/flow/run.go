package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Caller makes a flow's calls.
type Caller interface {
	// Call returns an error when the call could not be begun.
	Call(ctx context.Context, request Request) (Response, error)
	// Mask hides the secrets in text that goes into a report.
	Mask(text string) string
}

// Request is one call of a step.
type Request struct {
	Server, Method, Name, Arguments string
	Timeout                         time.Duration // zero for the server's own
	// Answer returns the file's answer to a question, which is nil if it has none.
	// An error beside nil says why a condition could not be tested.
	Answer func(ctx context.Context, sampling bool, params string) (*Answered, error)
	// Started receives the call's id in history.
	Started func(id int64)
}

// Answered is an Answer with its value filled in.
type Answered struct{ Action, Value string }

// Response is how a call went.
type Response struct {
	Outcome       wire.Outcome
	Reply         *wire.Reply
	Failure       *wire.Failure
	Declined      bool // its sampling request was, which cancelled it
	Duration      time.Duration
	Notifications []string // the messages, as JSON
	Questions     []string // their params
	// Flaws are the call's own, and those of its connection that no earlier call has had.
	Flaws []wire.Flaw
	// Faults, if set, returns the ids of the rules that the answer breaks.
	Faults func() []string

	// For a step that names a tool or a prompt: what the server's list said as the call was sent.
	OutputSchema string
	Unlisted     bool  // the name was not in it
	ListFailure  error // why it was incomplete, if it was
}

// Run runs the steps in order. variables holds JSON, laid over the file's. It
// passes each change of a step to changed, and returns them all at the end.
func Run(ctx context.Context, flow *Flow, caller Caller, variables map[string]string, changed func(index int, step StepReport)) []StepReport {
	r := &runner{caller: caller, ignored: flow.Ignore, fromCalls: map[string]bool{}, captured: map[string]string{}, scope: scope{input: jsonInput("null"), variables: map[string]string{}, mask: caller.Mask}}
	if evaluator, can := caller.(Evaluator); can && slices.ContainsFunc(flow.Steps, (*Step).IsEval) {
		r.twins = &twins{evaluator.HideVariable, map[Var]string{}}
	}
	for _, variable := range flow.Vars {
		r.variables[variable.Name] = variable.Value
	}
	maps.Copy(r.variables, variables)
	reports := make([]StepReport, len(flow.Steps))
	failed := false
	for i, step := range flow.Steps {
		report := &reports[i]
		*report = step.Unrun(Pending)
		r.report, r.tell = report, func() { changed(i, *report) }
		before := r.replies
		r.captured = map[string]string{}
		if ctx.Err() == nil && (!failed || step.Always) && (!step.Always || r.hasInputs(step)) {
			r.step(ctx, step)
		} else {
			report.State = Skipped
			r.forgetUncaptured(step)
		}
		for name := range r.captured {
			r.fromCalls[name] = true
		}
		report.skipRemaining(step)
		failed = failed || report.State == Failed
		r.stale = failed && r.replies == before
		r.tell()
	}
	return reports
}

type runner struct {
	scope   // its input is the last call's
	caller  Caller
	report  *StepReport
	tell    func()
	ignored []IgnoredRule

	captured  map[string]string // by the current step, case or item, unlike what the variables held before
	fromCalls map[string]bool   // the variables that earlier steps have captured
	replies   int
	stale     bool // a failure left the step before with no reply, so the input is of some earlier call
}

func (r *runner) hasInputs(step *Step) bool {
	if r.stale && step.readsCall() {
		return false
	}
	return !slices.ContainsFunc(step.inputs(), func(use use) bool {
		return r.variables[use.variable] == "" && (step.Each == nil || use.variable != itemVariable)
	})
}

func (r *runner) step(ctx context.Context, step *Step) {
	began := time.Now()
	r.report.State = Skipped
	runs, err := true, error(nil)
	if step.If != nil {
		runs, err = r.holds(ctx, *step.If)
	}
	if runs {
		r.report.State = Running
		r.tell()
		err = r.repeat(ctx, step)
		r.report.State, r.report.Ms = Passed, float64(time.Since(began).Microseconds())/1000
		if errors.Is(err, errNothingTested) {
			r.report.State, err = Skipped, nil
		}
	}
	if err == nil {
		return
	}
	r.forgetUncaptured(step)
	problems, located := errors.AsType[Problems](err)
	_, stands := errors.AsType[failedCases](err)
	if ctx.Err() != nil && !stands {
		problems = Problems{{step.Line, "the run was cancelled"}}
		r.report.Cancelled = true
	} else if !located {
		problems = Problems{{step.Line, err.Error()}}
	}
	r.report.State, r.report.Problems = Failed, problems
}

// forgetUncaptured keeps an `always` step from sending a value that a step was to replace, had it not failed or been passed over.
func (r *runner) forgetUncaptured(step *Step) {
	for _, capture := range step.Captures {
		if r.captured[capture.Name] == "" {
			delete(r.variables, capture.Name)
		}
	}
}

// errNothingTested keeps a step with no items, or with only skipped cases, from being reported as passed.
var errNothingTested = errors.New("nothing was tested")

// repeat makes a step's call once, or once for each case or item. A capture is then the array of its values.
func (r *runner) repeat(ctx context.Context, step *Step) error {
	if step.Cases != nil {
		return r.cases(ctx, step)
	}
	if step.Each == nil {
		return r.once(ctx, step)
	}
	items, err := r.eval(ctx, step.Each.Expression)
	if err != nil {
		return Problems{{step.Each.Line, step.Each.Source + ": " + err.Error()}}
	}
	if len(items) == 1 && items[0] == "null" {
		return Problems{{step.Each.Line, step.Each.Source + " is missing (null)"}}
	}
	items = itemsOf(items)
	r.noteItems(ctx, *step.Each, items)
	outer, gathered := r.variables, map[string][]string{}
	previous, replies := r.input, r.replies
	for i := 0; i < len(items) && err == nil; i++ {
		r.input, r.replies = previous, replies
		r.variables = maps.Clone(outer)
		r.variables[itemVariable] = items[i]
		r.captured = map[string]string{}
		err = r.once(ctx, step)
		r.gather(gathered)
		if problems, ok := errors.AsType[Problems](err); ok {
			problems[0].Message += "\n$item is " + r.excerpt(items[i], 200)
		}
	}
	r.variables = outer
	r.captureAll(step, gathered)
	if len(items) == 0 {
		return errNothingTested
	}
	return err
}

// itemsOf returns the values of `each`, or the items of its only one if that is an array.
func itemsOf(values []string) []string {
	if len(values) == 1 && values[0][0] == '[' {
		return xslices.Map(gjson.Parse(values[0]).Array(), func(item gjson.Result) string { return item.Raw })
	}
	return values
}

// gather adds what one item or case has captured to the values of those before it.
func (r *runner) gather(gathered map[string][]string) {
	for name, value := range r.captured {
		gathered[name] = append(gathered[name], value)
	}
}

func (r *runner) captureAll(step *Step, gathered map[string][]string) {
	for _, capture := range step.Captures {
		r.noteGathered(capture.Name, gathered[capture.Name])
		r.variables[capture.Name] = wire.Array(gathered[capture.Name])
		r.captured[capture.Name] = r.variables[capture.Name]
	}
}

func (r *runner) once(ctx context.Context, step *Step) error {
	if step.IsEval() {
		return r.ask(ctx, step)
	}
	request, err := r.request(ctx, step)
	if err != nil {
		return err
	}
	for tries, pause := 0, 100*time.Millisecond; ; tries, pause = tries+1, min(2*pause, 2*time.Second) {
		request.Answer = newAnswerer(step, r.scope).answer
		response, err := r.caller.Call(ctx, request)
		if err != nil {
			return err
		}
		if response.Outcome == wire.Failed || response.Outcome == wire.Cancelled {
			r.report.Failure = response.Failure
			return noAnswer(step, response)
		}
		r.input = response.input()
		r.replies++
		if request.Server == LocalServer && len(r.report.CallIDs) == 0 {
			r.report.Output = r.excerpt(response.Reply.Text(), 4<<10)
		}
		var unmet Problems
		if step.Until != nil {
			unmet = r.check(ctx, *step.Until)
		}
		if unmet == nil || r.flaws(step, response) != nil {
			return r.judge(ctx, step, response)
		}
		if tries == step.Retries {
			unmet[0].Message = fmt.Sprintf("after %d tries, still %s", tries+1, unmet[0].Message)
			return unmet
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func (r *runner) started(id int64) {
	r.report.CallIDs = append(r.report.CallIDs, id)
	r.tell()
}

func (r *runner) request(ctx context.Context, step *Step) (Request, error) {
	name, errName := step.Name.fill(ctx, r.scope)
	arguments, errArguments := step.Args.fill(ctx, r.scope)
	request := Request{
		Server: step.Server, Method: Actions[step.Action], Name: gjson.Parse(name).String(), Arguments: arguments, Timeout: step.Timeout,
		Started: r.started,
	}
	if request.Method == "" {
		request.Method, request.Name = request.Name, ""
	}
	return request, cmp.Or(errName, errArguments)
}
