package model

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func (*openAI) reader(into *draft) func(gjson.Result) {
	reader := &openAIReader{draft: into, byIndex: map[string]*draftCall{}, extras: map[*draftCall]string{}}
	into.signed = reader.toSendBack
	return reader.read
}

type openAIReader struct {
	*draft
	byIndex             map[string]*draftCall
	hasRefused          bool
	hasReasoningContent bool
	details             []string              // OpenRouter's signed reasoning
	extras              map[*draftCall]string // Gemini's signatures, where it speaks this API
}

func (r *openAIReader) read(event gjson.Result) {
	r.model = cmp.Or(event.Get("model").Str, r.model)
	if usage := event.Get("usage"); usage.IsObject() {
		r.usage.Input = int(usage.Get("prompt_tokens").Int())
		// Some count reasoning only in the total.
		r.usage.Output = max(int(usage.Get("completion_tokens").Int()), int(usage.Get("total_tokens").Int())-r.usage.Input)
	}
	choice := event.Get("choices.0")
	delta := choice.Get("delta")
	if !delta.IsObject() && choice.Get("message").IsObject() {
		delta, r.ending = choice.Get("message"), Finished
	}
	r.readDelta(delta)
	switch reason := choice.Get("finish_reason").Str; {
	case reason == "":
	case reason == "error":
		r.fail(reported(choice))
	case reason == "length", reason == "model_length":
		r.ending = CutOff
	case reason == "content_filter", r.hasRefused:
		r.ending = Refused
	case reason == "stop" && choice.Get("stop_reason").Str != "": // only vLLM tells
		r.ending = StopSequence
	default:
		r.ending = Finished
	}
}

func (r *openAIReader) readDelta(delta gjson.Result) {
	thought := delta.Get("reasoning_content").Str
	r.hasReasoningContent = r.hasReasoningContent || thought != ""
	r.think(cmp.Or(thought, delta.Get("reasoning").Str))
	for _, detail := range delta.Get("reasoning_details").Array() {
		r.readDetail(detail)
	}
	for _, part := range delta.Get("content").Array() {
		r.think(strings.Join(wire.Strings(part.Get("thinking.#.text")), ""))
		r.say(cmp.Or(part.Str, part.Get("text").Str))
	}
	if refusal := delta.Get("refusal").Str; refusal != "" {
		r.hasRefused = true
		r.say(refusal)
	}
	for _, piece := range delta.Get("tool_calls").Array() {
		r.readCall(piece)
	}
}

// readDetail joins the pieces of a block, whose signature is for its whole text.
func (r *openAIReader) readDetail(detail gjson.Result) {
	const identity = "[type,index]"
	last := len(r.details) - 1
	field := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[detail.Get("type").Str]
	if field == "" || last < 0 || gjson.Get(r.details[last], identity).Raw != detail.Get(identity).Raw {
		r.details = append(r.details, detail.Raw)
		return
	}
	joined := wire.Set(r.details[last], field, wire.Quote(gjson.Get(r.details[last], field).Str+detail.Get(field).Str))
	r.details[last] = wire.Set(joined, "signature", optionalText(detail.Get("signature").Str))
}

func (r *openAIReader) readCall(piece gjson.Result) {
	index, id, name := piece.Get("index").Raw, piece.Get("id").Str, piece.Get("function.name").Str
	current := r.byIndex[index]
	if current == nil && id == "" && name == "" && len(r.calls) > 0 {
		current = r.calls[len(r.calls)-1]
	}
	if current == nil || current.isFollowedBy(id, name, piece.Get("function.arguments").String()) {
		current = r.addCall(id, name)
	}
	r.byIndex[index] = current
	current.id, current.name = cmp.Or(current.id, id), cmp.Or(current.name, name)
	current.arguments.WriteString(piece.Get("function.arguments").String()) // an object, from some
	if extra := piece.Get("extra_content"); extra.IsObject() {
		r.extras[current] = extra.Raw
	}
}

// isFollowedBy reports whether a piece starts another call. Local servers give
// every call the index 0 or none, and some repeat the name, or make up an id, in each piece.
func (c *draftCall) isFollowedBy(id, name, arguments string) bool {
	switch {
	case name == "" || c.name == "":
		return false
	case name != c.name, id != "" && c.id != "" && id != c.id:
		return true
	default:
		return strings.HasPrefix(arguments, "{") && wire.CheckJSON(c.arguments.String()) == nil
	}
}

// toSendBack returns the reasoning that has to accompany the results of these calls.
func (r *openAIReader) toSendBack() string {
	if len(r.calls) == 0 {
		return ""
	}
	extras := xslices.Map(r.calls, func(made *draftCall) string { return cmp.Or(r.extras[made], "null") })
	return optionalObject(
		"reasoning_content", when(r.hasReasoningContent, wire.Quote(r.reasoning.String())),
		"reasoning_details", optionalList(r.details),
		"extra_content", when(len(r.extras) > 0, wire.Array(extras)),
	)
}
