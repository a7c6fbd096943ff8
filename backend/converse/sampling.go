package converse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/model"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// A server spends the user's tokens, so it gets only so much.
const (
	mostSamples      = 10 // for one call
	mostSampleTokens = DefaultReplyTokens
	longestSample    = 8 << 20 // bytes of a request, images included
)

// Sample is a model's answer to a sampling request, and what it took.
type Sample struct {
	Answer pool.Answer  `json:"answer"`
	Ending model.Ending `json:"ending"`
	Usage  model.Usage  `json:"usage"`
	Ms     float64      `json:"ms"`
}

// Sampler has one model answer sampling requests. It is safe for concurrent use.
type Sampler struct {
	engine   *Engine
	endpoint model.Endpoint

	mu    sync.Mutex
	asked map[int64]int // by call
}

// Sampler returns one that has answered nothing yet.
func (e *Engine) Sampler(endpoint model.Endpoint) *Sampler {
	return &Sampler{engine: e, endpoint: endpoint, asked: map[int64]int{}}
}

// Answer asks the model, and leaves the question open. It runs no tool: those are the server's. onDelta may be nil.
func (s *Sampler) Answer(ctx context.Context, question pool.Question, onDelta func(model.Delta)) (Sample, error) {
	if question.Kind != pool.SamplingQuestion {
		return Sample{}, reject.Invalid("a model answers only sampling")
	}
	if s.count(question.CallID) > mostSamples {
		return Sample{}, wire.Failf(wire.StageCall, "the server asked the model more than %d times in one call", mostSamples)
	}
	mask := s.maskFor(question)
	request, err := sampleRequest(question, mask)
	if err != nil {
		return Sample{}, wire.Failf(wire.StageCall, "the sampling request cannot be put to a model: %v", err).Masked(mask)
	}
	reply, err := s.endpoint.Ask(ctx, request, onDelta)
	if err != nil {
		return Sample{}, cmp.Or[error](ctx.Err(), wire.AsFailure(err, wire.StageHTTP).Masked(mask))
	}
	reply = mask.Reply(reply)
	uses, err := toolUses(reply, request)
	if err != nil {
		return Sample{}, err
	}
	answer := pool.Answer{
		Action: pool.Accept, Text: reply.Message.Text, ToolUses: uses,
		Model: mask(cmp.Or(reply.Model, s.endpoint.ID)), StopReason: stopReason(reply.Ending, uses),
	}
	return Sample{Answer: answer, Ending: reply.Ending, Usage: reply.Usage, Ms: reply.Ms}, nil
}

func (s *Sampler) count(callID int64) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked[callID]++
	return s.asked[callID]
}

func (s *Sampler) maskFor(question pool.Question) Mask {
	known := s.engine.Mask(question.Ref)
	running := s.engine.pool.Running(question.CallID)
	if running == nil {
		return known
	}
	// The call's own masker knows its tool's marks and password fields.
	return func(text string) string { return known(running.Masker.Mask(text)) }
}

func sampleRequest(question pool.Question, mask Mask) (model.Request, error) {
	params := question.Params
	if len(params.Raw) > longestSample {
		return model.Request{}, fmt.Errorf("it is larger than %d MiB", longestSample>>20)
	}
	messages, err := sampleMessages(params.Get("messages"))
	if err != nil {
		return model.Request{}, err
	}
	request := model.Request{
		System: mask(question.SystemPrompt()), Messages: xslices.Map(messages, mask.Message),
		MaxTokens: mostSampleTokens, Stop: xslices.Map(wire.Strings(params.Get("stopSequences")), mask),
	}
	if wanted := params.Get("maxTokens").Num; wanted >= 1 && wanted < mostSampleTokens {
		request.MaxTokens = int(wanted)
	}
	if temperature := params.Get("temperature"); temperature.Type == gjson.Number {
		request.Temperature = &temperature.Num
	}
	for _, tool := range question.Tools().Definitions {
		schema := cmp.Or(tool.InputSchema, `{"type":"object"}`)
		request.Tools = append(request.Tools, model.Tool{Name: tool.Name, Description: mask(tool.Description), Schema: mask(schema)})
	}
	if mode := model.ToolChoice(params.Get("toolChoice.mode").Str); len(request.Tools) > 0 && (mode == model.MustCall || mode == model.NoCall) {
		request.ToolChoice = mode
	}
	return request, nil
}

func sampleMessages(list gjson.Result) (messages []model.Message, err error) {
	if !list.IsArray() || len(list.Array()) == 0 {
		return nil, reject.Invalid("it has no messages")
	}
	toolNames := map[string]string{} // by the id of their use
	for i, sent := range list.Array() {
		message := model.Message{Role: model.Role(sent.Get("role").Str)}
		if message.Role != model.User && message.Role != model.Assistant {
			return nil, fmt.Errorf("messages[%d] has the role %q", i, message.Role)
		}
		for _, block := range sent.Get("content").Array() { // one block counts as a list of one
			if err := addBlock(&message, block, toolNames); err != nil {
				return nil, fmt.Errorf("messages[%d] has %w", i, err)
			}
		}
		messages = append(messages, message)
	}
	return messages, nil
}

func addBlock(message *model.Message, block gjson.Result, toolNames map[string]string) error {
	switch kind := block.Get("type").Str; {
	case kind == "text":
		if message.Text != "" {
			message.Text += "\n"
		}
		message.Text += block.Get("text").String()
	case kind == "image" || kind == "audio":
		message.Media = append(message.Media, model.Media{MimeType: block.Get("mimeType").Str, Base64: block.Get("data").Str})
	case kind == "tool_use" && message.Role == model.Assistant:
		call := model.ToolCall{ID: block.Get("id").Str, Name: block.Get("name").Str, Arguments: cmp.Or(block.Get("input").Raw, "{}")}
		toolNames[call.ID] = call.Name
		message.Calls = append(message.Calls, call)
	case kind == "tool_result" && message.Role == model.User:
		id := block.Get("toolUseId").Str
		name, isKnown := toolNames[id]
		if !isKnown {
			return fmt.Errorf("a result for %q, which is the id of no tool_use before it", id)
		}
		text := textOf(pool.Result{Reply: &wire.Reply{Value: block}})
		result := model.ToolResult{CallID: id, Name: name, Text: cmp.Or(text, "(no content)"), IsError: block.Get("isError").Bool()}
		message.Results = append(message.Results, result)
	default:
		return fmt.Errorf("content of the type %q from the %s", kind, message.Role)
	}
	return nil
}

// toolUses refuses a call that would make the result invalid. One that was cut off is left out.
func toolUses(reply model.Reply, request model.Request) (uses []pool.ToolUse, err error) {
	for _, call := range reply.Message.Calls {
		input := argumentsOf(call)
		isObject := wire.CheckJSON(input) == nil && strings.HasPrefix(input, "{")
		isOffered := slices.ContainsFunc(request.Tools, func(tool model.Tool) bool { return tool.Name == call.Name })
		switch {
		case reply.Ending == model.CutOff && (!isObject || call.Arguments == ""):
		case !isOffered || request.ToolChoice == model.NoCall:
			return nil, wire.Failf(wire.StageCall, "the model called %q, which the sampling request does not offer", call.Name)
		case !isObject:
			failure := wire.Failf(wire.StageCall, "the model's arguments for %q are not a JSON object", call.Name)
			failure.Evidence = wire.Clip(input, 1000)
			return nil, failure
		default:
			uses = append(uses, pool.ToolUse{Name: call.Name, Input: input})
		}
	}
	return uses, nil
}

func stopReason(ending model.Ending, uses []pool.ToolUse) string {
	switch {
	case ending == model.CutOff:
		return "maxTokens"
	case len(uses) > 0:
		return "toolUse"
	case ending == model.StopSequence:
		return "stopSequence"
	case ending == model.Refused:
		return "refusal"
	}
	return "endTurn"
}
