package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/eval"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Evaluator is a Caller that can give a prompt to a model.
type Evaluator interface {
	// MaskForModel returns what hides secrets from a model that is given a server.
	MaskForModel(server string) func(string) string
	// HideVariable returns a mask for the text of a secret variable, however short, and any other text as it is.
	HideVariable(text string) string
	// Ask begins an eval, and fills in what the report says of the model and of what it is shown.
	// With an error, the Trials are nil.
	Ask(ctx context.Context, ask Ask, report *eval.Report) (Trials, error)
}

// Ask is one prompt of an eval.
type Ask struct {
	ID, Server     string
	Written        string // the prompt, as the file has it
	Prompt, System Words
	Tools, Allow   []string
	FirstChoice    bool
	Turns          int
	IsItem         bool // of a step with `each`
	Timeout        time.Duration
	// Request returns what answers the questions of one call, and hears of its start.
	Request func() Request
}

// Words are text for a model, with no secret.
type Words struct {
	Text    string
	Pattern string // the text, with the placeholders of IDs
	IDs     []eval.ID
}

// Trials holds the conversations of one Ask.
type Trials interface {
	// Flaws returns those that the server has shown before any call.
	Flaws() []wire.Flaw
	// Next holds one. An error is no verdict on the model.
	Next(context.Context) (Conversation, error)
	// End takes the verdicts, unless an error has come first.
	End() error
}

// Conversation is how one trial went.
type Conversation struct {
	Trial     eval.Trial // without its verdict
	Cut       string     // why it has failed whatever is expected, if it has
	Responses []Response // one for each of the trial's calls; empty for one that was not made
}

func (r *runner) ask(ctx context.Context, step *Step) error {
	evaluator, can := r.caller.(Evaluator)
	if !can {
		return errors.New("no model can be asked here")
	}
	if len(step.Expect) == 0 {
		return errors.New("this eval expects nothing, so it would test nothing: add an expect, such as .calls[0].tool == \"NAME\"")
	}
	ask, err := r.askOf(ctx, step, evaluator)
	if err != nil {
		return err
	}
	report := eval.Report{
		Prompt: ask.Prompt.Pattern, System: ask.System.Pattern, WrittenBy: step.WrittenBy, Expected: step.expectedTool(),
		Goal: eval.NewGoal(max(step.Trials, 1), cmp.Or(step.Pass, 1)), Score: eval.NewScore(0, 0), Trials: []eval.Trial{},
	}
	trials, err := evaluator.Ask(ctx, ask, &report)
	if err == nil {
		err = r.tryAll(ctx, step, trials, &report)
	}
	r.report.Evals = append(r.report.Evals, report)
	if failure, failed := errors.AsType[*wire.Failure](err); failed && ctx.Err() == nil {
		r.report.Failure = failure
		return Problems{{step.Line, failure.Message}}
	}
	return err
}

func (r *runner) askOf(ctx context.Context, step *Step, evaluator Evaluator) (Ask, error) {
	in := r.scope
	in.mask = evaluator.MaskForModel(step.Server)
	varies := func(expr Expr) bool {
		return r.varies(expr) || step.Each != nil && r.varies(*step.Each) && slices.Contains(expr.Variables, itemVariable)
	}
	prompt, errPrompt := step.Name.words(ctx, in, varies)
	system, errSystem := step.System.words(ctx, in, varies)
	return Ask{
		ID: step.testID(), Server: step.Server, Written: step.Name.Text(), Prompt: prompt, System: system, Tools: step.Tools, Allow: step.Allow,
		FirstChoice: step.isFirstChoice(), Turns: step.Turns, IsItem: step.Each != nil, Timeout: step.Timeout,
		Request: func() Request {
			return Request{Server: step.Server, Method: wire.CallTool, Answer: newAnswerer(step, r.scope).answer, Started: r.started}
		},
	}, cmp.Or(errPrompt, errSystem)
}

// varies reports whether an expression's value comes from a server.
func (r *runner) varies(expr Expr) bool {
	return expr.ReadsInput || slices.ContainsFunc(expr.Variables, func(name string) bool { return r.fromCalls[name] })
}

// words fills a template that is one text.
func (t *Template) words(ctx context.Context, in scope, varies func(Expr) bool) (words Words, err error) {
	if t == nil {
		return Words{}, nil
	}
	h := hole{texts: []string{t.Text()}}
	if len(t.holes) > 0 {
		h = t.holes[0]
	}
	words.Text, words.Pattern = h.texts[0], h.texts[0]
	for i, expr := range h.exprs {
		value, err := in.one(ctx, expr)
		if err != nil {
			return Words{}, err
		}
		if value == "null" {
			return Words{}, Problems{{expr.Line, "cannot put " + expr.Source + " into text: it is missing (null)"}}
		}
		text := in.inWords(expr, value)
		if in.isMadeOfSecret(ctx, expr, value, text) {
			text = wire.Mask("secret")
		}
		shown := text
		if varies(expr) && eval.IsID(expr.Source, text) {
			shown = opening + " " + expr.Source + " " + closing
			words.IDs = append(words.IDs, eval.ID{Placeholder: shown, Value: text})
		}
		words.Text += text + h.texts[i+1]
		words.Pattern += shown + h.texts[i+1]
	}
	words.Text, words.Pattern = in.mask(words.Text), in.mask(words.Pattern)
	return words, nil
}

// inWords returns an expression's value as text, with the secrets that the rules know masked.
func (s scope) inWords(expr Expr, value string) string {
	text := s.maskedAs(expr.Source, value)
	if strings.HasPrefix(text, `"`) {
		text = gjson.Parse(text).Str
	}
	return s.twins.hide(text)
}

// tryAll holds trials until their verdict is settled. Later steps see the last that held, or else the last.
func (r *runner) tryAll(ctx context.Context, step *Step, trials Trials, report *eval.Report) error {
	flaws := r.flaws(step, Response{Flaws: trials.Flaws()})
	if flaws != nil {
		return flaws
	}
	var unmet []Problems
	var kept *runner
	defer func() {
		if kept != nil {
			r.input, r.replies = kept.input, r.replies+1
			maps.Copy(r.variables, kept.captured)
			maps.Copy(r.captured, kept.captured)
		}
	}()
	for !report.Settled && flaws == nil {
		talk, err := trials.Next(ctx)
		if err != nil {
			return err
		}
		judge := r.judgeOf(talk)
		problems := judge.captureAndCheck(ctx, step)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if problems == nil {
			problems = r.malformedCalls(ctx, step, talk)
		}
		if talk.Cut != "" {
			problems = Problems{{step.Line, talk.Cut}}
		}
		if problems == nil || report.Score.Held == 0 {
			kept = judge
		}
		talk.Trial.Held = problems == nil
		talk.Trial.Problems = xslices.Map(problems, func(problem Problem) string { return r.mask(problem.Message) })
		report.Add(talk.Trial)
		unmet = append(unmet, problems)
		for _, response := range talk.Responses {
			flaws = slices.Concat(flaws, r.flaws(step, response), response.breaches(step))
		}
	}
	if err := trials.End(); err != nil {
		return err
	}
	switch {
	case flaws != nil:
		return Problems(xslices.Unique(flaws))
	case report.HasPassed():
		return nil
	}
	return whyFailed(step, *report, unmet)
}

// mostReasons bounds those that one eval lists.
const mostReasons = 5

// whyFailed says each reason once, with the number of trials that had it.
func whyFailed(step *Step, report eval.Report, unmet []Problems) Problems {
	all := slices.Concat(unmet...)
	if report.Goal.Trials == 1 {
		return all
	}
	problems := Problems{{step.Line, fmt.Sprintf("%d of %d trials held, and %d of %d must", report.Score.Held, report.Score.Ran, report.Goal.Needed, report.Goal.Trials)}}
	reasons := xslices.Unique(all)
	for _, reason := range reasons[:min(len(reasons), mostReasons)] {
		count := len(xslices.Filter(all, func(other Problem) bool { return other == reason }))
		problems = append(problems, Problem{reason.Line, fmt.Sprintf("in %d of %d: %s", count, report.Score.Ran, reason.Message)})
	}
	return problems
}

// asInput is what an eval's expressions see.
func (c Conversation) asInput() string {
	var calls []string
	for i, call := range c.Trial.Calls {
		reply, args := c.Responses[i].Reply, cmp.Or(strings.TrimSpace(call.Args), "{}")
		if wire.CheckJSON(args) != nil {
			args = wire.Quote(args)
		}
		text := reply.Text()
		calls = append(calls, wire.Object(
			"tool", wire.Quote(call.Tool), "args", args, "outcome", wire.Quote(call.Outcome), "json", cmp.Or(reply.JSON(text), "null"), "text", wire.Quote(text)))
	}
	return wire.Object("calls", wire.Array(calls), "text", wire.Quote(c.Trial.Text), "turns", strconv.Itoa(c.Trial.Turns), "tokens", strconv.Itoa(c.Trial.Tokens))
}
