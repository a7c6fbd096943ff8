package modeltest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/model"
	"patchbay/backend/wire"
)

type anthropic struct{}

func (anthropic) base() string { return "/v1" }

func (anthropic) key(header http.Header) string { return header.Get("X-Api-Key") }

func (anthropic) list(query map[string][]string) string {
	const page = `{"data":[{"type":"model","id":%[1]q}],"first_id":%[1]q,"last_id":%[1]q,"has_more":%[2]t}`
	if slices.Contains(query["after_id"], ID) {
		return fmt.Sprintf(page, OtherID, false)
	}
	return fmt.Sprintf(page, ID, true)
}

func (anthropic) errorBody(status int, words string) string {
	kind := cmp.Or(map[int]string{
		400: "invalid_request_error", 401: "authentication_error", 402: "billing_error", 403: "permission_error",
		404: "not_found_error", 413: "request_too_large", 429: "rate_limit_error", 529: "overloaded_error",
	}[status], "api_error")
	return fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%s},"request_id":"req_1"}`, kind, wire.Quote(words))
}

func (anthropic) parse(p *Provider, request *http.Request, body gjson.Result) (model.Request, string) {
	parsed := model.Request{
		System:      textOf(body.Get("system")),
		ToolChoice:  map[string]model.ToolChoice{"any": model.MustCall, "none": model.NoCall}[body.Get("tool_choice.type").Str],
		MaxTokens:   int(body.Get("max_tokens").Int()),
		Temperature: optionalNumber(body.Get("temperature")),
		Stop:        wire.Strings(body.Get("stop_sequences")),
	}
	for i, entry := range body.Get("tools").Array() {
		tool := model.Tool{Name: entry.Get("name").Str, Description: entry.Get("description").Str, Schema: entry.Get("input_schema").Raw}
		switch {
		case !toolName().MatchString(tool.Name):
			return parsed, fmt.Sprintf("tools.%d.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,64}$'", i)
		case !entry.Get("input_schema.type").Exists():
			return parsed, fmt.Sprintf("tools.%d.custom.input_schema.type: Field required", i)
		case slices.ContainsFunc(parsed.Tools, func(other model.Tool) bool { return other.Name == tool.Name }):
			return parsed, "tools: Tool names must be unique."
		}
		parsed.Tools = append(parsed.Tools, tool)
	}
	for i, entry := range body.Get("messages").Array() {
		message, refusal := p.readAnthropicMessage(entry)
		if refusal != "" {
			return parsed, fmt.Sprintf("messages.%d: %s", i, refusal)
		}
		parsed.Messages = append(parsed.Messages, message)
	}
	id, isCall, isUnpaired := unpaired(parsed.Messages)
	switch {
	case request.Header.Get("Anthropic-Version") == "":
		return parsed, "anthropic-version: header is required"
	case parsed.MaxTokens == 0:
		return parsed, "max_tokens: Field required"
	case len(parsed.Messages) == 0:
		return parsed, "messages: at least one message is required"
	case isCall:
		return parsed, "`tool_use` ids were found without `tool_result` blocks immediately after: " + id
	case isUnpaired:
		return parsed, "unexpected `tool_use_id` found in `tool_result` blocks: " + id
	case p.hasLostThought(parsed.Messages):
		return parsed, "Expected `thinking` or `redacted_thinking`, but found `tool_use`."
	}
	return parsed, ""
}

// hasLostThought reports whether the calls that are being answered have come back without their thinking.
func (p *Provider) hasLostThought(messages []model.Message) bool {
	if len(messages) < 2 {
		return false
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	asked := messages[len(messages)-2]
	return len(asked.Calls) > 0 && p.thought[asked.Calls[0].ID] && asked.Reasoning == ""
}

func (p *Provider) isSigned(thought, signature string) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return strings.HasPrefix(signature, signaturePrefix) && cmp.Or(p.thoughts[signature], thought) == thought
}

func (p *Provider) readAnthropicMessage(entry gjson.Result) (model.Message, string) {
	message := model.Message{Role: model.Role(entry.Get("role").Str), Text: textOf(entry.Get("content"))}
	blocks := entry.Get("content").Array()
	if len(blocks) == 0 {
		return message, "all messages must have non-empty content except for the optional final assistant message"
	}
	for _, block := range blocks {
		switch block.Get("type").Str {
		case "text":
			if strings.TrimSpace(block.Get("text").Str) == "" {
				return message, "text content blocks must contain non-whitespace text"
			}
		case "thinking":
			message.Reasoning += block.Get("thinking").Str
			if !p.isSigned(block.Get("thinking").Str, block.Get("signature").Str) {
				return message, "Invalid `signature` in `thinking` block"
			}
		case "image":
			message.Media = append(message.Media, model.Media{MimeType: block.Get("source.media_type").Str, Base64: block.Get("source.data").Str})
		case "tool_use":
			if !block.Get("input").IsObject() {
				return message, "tool_use.input: Input should be a valid dictionary"
			}
			message.Calls = append(message.Calls, model.ToolCall{ID: block.Get("id").Str, Name: block.Get("name").Str, Arguments: block.Get("input").Raw})
		case "tool_result":
			result := model.ToolResult{CallID: block.Get("tool_use_id").Str, Text: textOf(block.Get("content")), IsError: block.Get("is_error").Bool()}
			message.Results = append(message.Results, result)
		}
	}
	return message, ""
}

func (a anthropic) stream(out *events, id string, turn Turn) {
	send := func(kind string, members ...string) {
		out.send(kind, wire.Object(append([]string{"type", wire.Quote(kind)}, members...)...))
	}
	index := 0
	start := func(block string) { send("content_block_start", "index", strconv.Itoa(index), "content_block", block) }
	extend := func(kind, field, text string) {
		send("content_block_delta", "index", strconv.Itoa(index), "delta", wire.Object("type", wire.Quote(kind), field, wire.Quote(text)))
	}
	stop := func() {
		send("content_block_stop", "index", strconv.Itoa(index))
		index++
	}
	var firstUsage, lastUsage string
	if !turn.Usage.IsEstimated {
		firstUsage = fmt.Sprintf(`{"input_tokens":%d,"output_tokens":1}`, turn.Usage.Input)
		lastUsage = fmt.Sprintf(`{"output_tokens":%d}`, turn.Usage.Output)
	}
	send("message_start", "message", wire.Object("id", `"msg_1"`, "type", `"message"`, "role", `"assistant"`, "model", wire.Quote(id), "content", "[]", "usage", firstUsage))
	send("ping")
	if turn.Reasoning != "" {
		start(`{"type":"thinking","thinking":"","signature":""}`)
		for word := range out.words(turn.Reasoning) {
			extend("thinking_delta", "thinking", word)
		}
		extend("signature_delta", "signature", turn.signature)
		stop()
	}
	if turn.Text != "" {
		start(`{"type":"text","text":""}`)
		for word := range out.words(turn.Text) {
			extend("text_delta", "text", word)
		}
		stop()
	}
	if !out.goesOn("error", a.errorBody(529, turn.Error)) {
		return
	}
	for _, call := range turn.Calls {
		start(wire.Object("type", `"tool_use"`, "id", wire.Quote(call.ID), "name", wire.Quote(call.Name), "input", "{}"))
		for _, half := range halves(call.Arguments) {
			extend("input_json_delta", "partial_json", half)
		}
		stop()
	}
	reason := map[model.Ending]string{
		model.Finished: "end_turn", model.CallsTools: "tool_use", model.StopSequence: "stop_sequence", model.CutOff: "max_tokens", model.Refused: "refusal",
	}[turn.Ending]
	send("message_delta", "delta", wire.Object("stop_reason", wire.Quote(reason)), "usage", lastUsage)
	send("message_stop")
}
