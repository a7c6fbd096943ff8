package core

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// flowCaller makes a flow's calls the way that all others are made.
type flowCaller struct {
	core    *Core
	file    *FlowFile
	secrets *runSecrets
}

func (f flowCaller) Mask(text string) string { return f.secrets.mask(text) }

func (f flowCaller) Call(ctx context.Context, request flow.Request) (flow.Response, error) {
	c, server := f.core, f.file.Peers[request.Server]
	if c.isLocal(server) {
		began := time.Now()
		reply := flow.CallLocal(ctx, request.Name, request.Arguments)
		unlisted := localTools().Find(request.Name) == nil
		return flow.Response{Outcome: reply.Outcome(), Reply: reply, Duration: time.Since(began), Unlisted: unlisted}, ctx.Err()
	}
	// A step may pass on what a server said. Text there that reads as a mask must not become a secret, now or in a replay.
	if text := wire.MaskPattern.FindString(request.Name); text != "" {
		return flow.Response{}, invalid("%s reads as a mask, which a flow does not fill in: use a variable", text)
	}
	request.Arguments = mask.Disarm(request.Arguments)
	script := &script{answer: request.Answer, timeout: request.Timeout, mask: f.Mask}
	call := CallRequest{Server: server, Method: request.Method, Name: request.Name, Arguments: request.Arguments, Secrets: f.secrets.in(request.Arguments)}
	running, err := c.startCall(ctx, call, script)
	if err != nil {
		return flow.Response{}, err
	}
	request.Started(running.ID)
	result, _ := running.Wait() // one that could not be recorded is still a result
	running.mu.Lock()
	defer running.mu.Unlock()
	response := flow.Response{
		Outcome: result.Outcome, Reply: result.Reply, Failure: result.Failure, Duration: result.Duration,
		Notifications: script.notifications, Questions: script.questions,
	}
	if call.namesToolOrPrompt() {
		response.Unlisted, response.ListFailure = script.listed == nil, script.listFailure
		if script.listed != nil {
			response.OutputSchema = script.listed.OutputSchema
		}
	}
	return response, script.mistake
}

// script is what a flow's step adds to its call.
type script struct {
	answer  func(ctx context.Context, sampling bool, params string) (*flow.Answered, error)
	timeout time.Duration
	mask    func(string) string

	// Under Running.mu.
	notifications, questions []string
	mistake                  error // of the step, and not of its server
	listed                   *registry.Definition
	listFailure              error
}

// noteListed keeps, for a flow's call, how the server listed its tool or prompt just before it was sent.
func (r *Running) noteListed(listed *registry.Definition, listFailure error) {
	if r.script == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.script.listed, r.script.listFailure = listed, listFailure
}

// scripted returns the flow's answer to a question, if it is a flow's and has one.
// With none, and nobody to ask, the call fails at once.
func (c *Core) scripted(ctx context.Context, question *posted) (wait func() (session.Answer, error)) {
	running := c.running(question.CallID)
	if running == nil || running.script == nil {
		return nil
	}
	running.mu.Lock()
	running.script.questions = append(running.script.questions, cmp.Or(question.Params.Raw, "null"))
	running.mu.Unlock()
	answered, err := running.script.answer(ctx, question.Kind == SamplingQuestion, question.Params.Raw)
	var encoded session.Answer
	switch {
	case answered == nil && c.options.Desktop:
		return nil
	case answered == nil:
		asked := running.script.mask(cmp.Or(question.Message(), question.Params.Get("messages").Raw))
		message := "none of the step's answers matches the question: " + wire.Clip(asked, 300)
		if problems, ok := errors.AsType[flow.Problems](err); ok {
			message += "\n" + problems[0].Message
		} else {
			message += "\nadd an answer, or if it is the same question in other words, widen or remove that answer's `when`"
		}
		err = errors.New(message)
	case err == nil:
		encoded, err = question.encode(asAnswer(*answered, question.Kind))
	}
	if err != nil {
		running.mu.Lock()
		running.script.mistake = err
		running.mu.Unlock()
		running.cancel()
	}
	return func() (session.Answer, error) { return encoded, err }
}

func asAnswer(answered flow.Answered, kind QuestionKind) Answer {
	switch value := gjson.Parse(answered.Value); {
	case answered.Action == "reply" && value.IsObject():
		return Answer{Result: value.Raw}
	case answered.Action == "reply":
		return Answer{Action: Accept, Text: value.String()}
	case answered.Action == Accept && kind == FormQuestion && value.IsObject():
		return Answer{Result: wire.Object("action", `"accept"`, "content", value.Raw)}
	case answered.Action == Accept:
		return Answer{Result: `{"action":"accept"}`}
	}
	return Answer{Action: answered.Action}
}
