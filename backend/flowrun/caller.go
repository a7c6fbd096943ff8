package flowrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/mask"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// caller makes a flow's calls the way that all others are made.
type caller struct {
	runner  *Runner
	file    *flowfile.File
	secrets *runSecrets
	told    map[outsideFlaw]bool
	targets map[string]string // what each server was when the run began, by its name in the file
	called  map[Tool]bool
	met     map[servers.ID]bool // in this run
	asks    bool                // the user, a question that a step has no answer for
}

func (c caller) Mask(text string) string { return c.secrets.mask(text) }

func (c caller) Call(ctx context.Context, request flow.Request) (flow.Response, error) {
	ref := c.file.Servers[request.Server]
	if ref.Origin == servers.Local {
		began := time.Now()
		reply := flow.CallLocal(ctx, request.Name, request.Arguments)
		unlisted := pool.LocalTools().Find(request.Name) == nil
		return flow.Response{Outcome: reply.Outcome(), Reply: reply, Duration: time.Since(began), Unlisted: unlisted}, ctx.Err()
	}
	if err := c.checkTarget(request.Server); err != nil {
		return flow.Response{}, err
	}
	// A step may pass on what a server said. Text there that reads as a mask must not become a secret, now or in a replay.
	if text := wire.MaskPattern.FindString(request.Name); text != "" {
		return flow.Response{}, reject.Invalid("%s reads as a mask, which a flow does not fill in: use a variable", text)
	}
	arguments := mask.Disarm(request.Arguments)
	call := pool.Request{Method: request.Method, Name: request.Name, Arguments: arguments, Secrets: c.secrets.in(arguments)}
	step := &stepCall{caller: c, request: request}
	options := pool.CallOptions{Source: wire.FromFlow, Timeout: request.Timeout, Answer: step.answer, OnNotification: step.notified, OnStarted: request.Started}
	if call.NamesToolOrPrompt() {
		step.response.Unlisted, options.OnListed = true, step.listed
	}
	hadDied := c.met[ref.ID] && c.runner.pool.State(ref).Status == session.Failed
	c.met[ref.ID] = true
	running, err := c.runner.pool.Start(ctx, ref, call, options)
	if err != nil {
		return flow.Response{}, err
	}
	result, _ := running.Wait() // one that could not be recorded is still a result
	c.secrets.ofCalls.Take(running.Masker, arguments, result.Reply)
	if tool, _ := call.ToolCall(); tool != "" && result.Reply != nil {
		c.called[Tool{ref.String(), tool}] = true
	}
	step.mu.Lock()
	defer step.mu.Unlock()
	response := step.response
	response.Outcome, response.Reply, response.Failure, response.Duration = result.Outcome, result.Reply, result.Failure, result.Duration
	response.Declined = result.Declined
	response.Flaws = slices.Concat(response.Flaws, c.newOutsideFlaws(ref, request.Method), result.Flaws)
	response.Faults = func() []string { return c.faults(ref, call, result, hadDied) }
	return response, result.Unanswered
}

// checkTarget refuses a saved server that has changed. Any other is a value, which cannot.
func (c caller) checkTarget(server string) error {
	if ref := c.file.Servers[server]; ref.Origin == servers.Saved && c.runner.servers.Masked(ref).Essence() != c.targets[server] {
		return reject.Invalid("%s has been edited or removed since the run began, so nothing was sent", server)
	}
	return nil
}

// faults holds an answer to the definition that the server lists now, by the rules that the fuzzer has.
func (c caller) faults(ref servers.Ref, call pool.Request, result pool.Result, hadDied bool) (rules []string) {
	if hadDied {
		rules = append(rules, check.Crash)
	}
	for _, flaw := range result.Flaws {
		if flaw.IsError() {
			rules = append(rules, string(flaw.Rule))
		}
	}
	if result.Reply == nil {
		return rules
	}
	definition, err := c.runner.pool.Definition(ref, call.Kind(), call.Name)
	if err != nil { // what is not listed has no schema, and its answer is judged by itself
		definition = &registry.Definition{Kind: call.Kind()}
	}
	for _, finding := range check.NewJudge(definition, c.runner.pool.Masks(ref).Mask).Answer(cmp.Or(call.Arguments, "{}"), result.Reply) {
		rules = append(rules, finding.Rule)
	}
	return xslices.Unique(rules)
}

type outsideFlaw struct {
	server servers.ID
	wire.Flaw
}

// newOutsideFlaws returns, once in a run, the mistakes that a host would have met on its way to
// a call: in the handshake, in the list that names it, and on stdout. The window fetches other lists too.
func (c caller) newOutsideFlaws(ref servers.Ref, method string) (flaws []wire.Flaw) {
	if s := c.runner.pool.OpenSession(ref); s != nil {
		s.AwaitWarnings()
	}
	for _, flaw := range c.runner.pool.State(ref).Flaws {
		onTheWay := slices.Contains([]string{"", "initialize", "server/discover"}, flaw.Method) || wire.ListedFor[flaw.Method] == method
		key := outsideFlaw{ref.ID, flaw}
		// A list that fails is for the step to weigh, since an answer can show what it would have.
		if onTheWay && flaw.Rule != wire.UnservedCapability && !c.told[key] {
			c.told[key] = true
			flaws = append(flaws, flaw)
		}
	}
	return flaws
}

// stepCall answers the questions of one call, and gathers what else the step may expect things of.
type stepCall struct {
	caller
	request flow.Request

	mu       sync.Mutex
	response flow.Response
}

func (s *stepCall) notified(body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.response.Notifications = append(s.response.Notifications, body)
}

func (s *stepCall) listed(listed *registry.Definition, listFailure error) {
	// Now, since the call may have the list fetched again.
	flaws := s.newOutsideFlaws(s.file.Servers[s.request.Server], s.request.Method)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.response.Flaws = append(s.response.Flaws, flaws...)
	s.response.Unlisted, s.response.ListFailure = listed == nil, listFailure
	if listed != nil {
		s.response.OutputSchema = listed.OutputSchema
	}
}

func (s *stepCall) answer(ctx context.Context, question pool.Question) (*pool.Answer, error) {
	s.mu.Lock()
	s.response.Questions = append(s.response.Questions, cmp.Or(question.Params.Raw, "null"))
	s.mu.Unlock()
	answered, err := s.request.Answer(ctx, question.Kind == pool.SamplingQuestion, question.Params.Raw)
	switch {
	case answered != nil:
		return new(asAnswer(*answered, question.Kind)), err
	case s.asks:
		return nil, nil
	}
	advice := "add an answer, or if it is the same question in other words, widen or remove that answer's `when`"
	if problems, ok := errors.AsType[flow.Problems](err); ok {
		advice = problems[0].Message
	}
	asked := s.Mask(cmp.Or(question.Message(), question.Params.Get("messages").Raw))
	return nil, fmt.Errorf("none of the step's answers matches the question: %s\n%s", wire.Clip(asked, 300), advice)
}

func asAnswer(answered flow.Answered, kind pool.QuestionKind) pool.Answer {
	action, value := pool.Action(answered.Action), gjson.Parse(answered.Value)
	switch {
	case action == "reply" && value.IsObject():
		return pool.Answer{Result: value.Raw}
	case action == "reply":
		return pool.Answer{Action: pool.Accept, Text: value.String()}
	case action == pool.Accept && kind == pool.FormQuestion && value.IsObject():
		return pool.Answer{Result: wire.Object("action", `"accept"`, "content", value.Raw)}
	case action == pool.Accept:
		return pool.Answer{Result: `{"action":"accept"}`}
	}
	return pool.Answer{Action: action}
}
