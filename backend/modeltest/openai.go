package modeltest

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/model"
	"patchbay/backend/wire"
)

type openAI struct{}

func (openAI) base() string { return "/v1" }

func (openAI) key(header http.Header) string {
	return strings.TrimPrefix(header.Get("Authorization"), "Bearer ")
}

func (openAI) list(map[string][]string) string {
	return fmt.Sprintf(`{"object":"list","data":[{"id":%q,"object":"model"},{"id":"text-embedding-3-small","object":"model"},{"id":%q,"object":"model"}]}`, ID, OtherID)
}

func (openAI) errorBody(status int, words string) string {
	kind := "invalid_request_error"
	if status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	code := cmp.Or(map[int]string{401: `"invalid_api_key"`, 404: `"model_not_found"`, 429: `"rate_limit_exceeded"`}[status], "null")
	return fmt.Sprintf(`{"error":{"message":%s,"type":%q,"param":null,"code":%s}}`, wire.Quote(words), kind, code)
}

var toolName = wire.Pattern(`^[a-zA-Z0-9_-]{1,64}$`)

func (openAI) parse(_ *Provider, _ *http.Request, body gjson.Result) (model.Request, string) {
	parsed := model.Request{
		ToolChoice:  model.ToolChoice(strings.TrimPrefix(body.Get("tool_choice").Str, "auto")),
		MaxTokens:   int(cmp.Or(body.Get("max_completion_tokens").Int(), body.Get("max_tokens").Int())),
		Temperature: optionalNumber(body.Get("temperature")),
		Stop:        wire.Strings(body.Get("stop")),
	}
	for i, function := range body.Get("tools.#.function").Array() {
		tool := model.Tool{Name: function.Get("name").Str, Description: function.Get("description").Str, Schema: function.Get("parameters").Raw}
		if !toolName().MatchString(tool.Name) {
			return parsed, fmt.Sprintf("Invalid 'tools[%d].function.name': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'.", i)
		}
		parsed.Tools = append(parsed.Tools, tool)
	}
	previous := ""
	for _, entry := range body.Get("messages").Array() {
		role := entry.Get("role").Str
		if role == "system" {
			parsed.System += textOf(entry.Get("content"))
			continue
		}
		// The results, and what the user says after them, are one message.
		if previous != "tool" || role == "assistant" {
			parsed.Messages = append(parsed.Messages, model.Message{Role: model.User})
		}
		readOpenAIMessage(&parsed.Messages[len(parsed.Messages)-1], entry)
		previous = role
	}
	id, isCall, isUnpaired := unpaired(parsed.Messages)
	switch {
	case len(body.Get("messages").Array()) == 0:
		return parsed, "Invalid 'messages': empty array. Expected an array with minimum length 1, but got an empty array instead."
	case body.Get("tool_choice").Exists() && len(parsed.Tools) == 0:
		return parsed, "Invalid value for 'tool_choice': 'tool_choice' is only allowed when 'tools' are specified."
	case isCall:
		return parsed, "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. The following tool_call_ids did not have response messages: " + id
	case isUnpaired:
		return parsed, "Invalid parameter: messages with role 'tool' must be a response to a preceding message with 'tool_calls'."
	}
	return parsed, ""
}

func readOpenAIMessage(into *model.Message, entry gjson.Result) {
	text := textOf(entry.Get("content"))
	switch entry.Get("role").Str {
	case "tool":
		text, isError := strings.CutPrefix(text, "Error: ")
		into.Results = append(into.Results, model.ToolResult{CallID: entry.Get("tool_call_id").Str, Text: text, IsError: isError})
		return
	case "assistant":
		into.Role, into.Reasoning = model.Assistant, entry.Get("reasoning_content").Str
	}
	into.Text = text
	for _, part := range entry.Get("content").Array() {
		if kind, data, isImage := strings.Cut(strings.TrimPrefix(part.Get("image_url.url").Str, "data:"), ";base64,"); isImage {
			into.Media = append(into.Media, model.Media{MimeType: kind, Base64: data})
		}
		if audio := part.Get("input_audio"); audio.Exists() {
			into.Media = append(into.Media, model.Media{MimeType: "audio/" + audio.Get("format").Str, Base64: audio.Get("data").Str})
		}
	}
	for _, call := range entry.Get("tool_calls").Array() {
		into.Calls = append(into.Calls, model.ToolCall{ID: call.Get("id").Str, Name: call.Get("function.name").Str, Arguments: call.Get("function.arguments").Str})
	}
}

func (o openAI) stream(out *events, id string, turn Turn) {
	head := fmt.Sprintf(`{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":%q,`, id)
	send := func(delta, finish string) {
		out.send("", fmt.Sprintf(`%s"choices":[{"index":0,"delta":%s,"finish_reason":%s}]}`, head, delta, finish))
	}
	send(`{"role":"assistant","content":""}`, "null")
	for word := range out.words(turn.Reasoning) {
		send(wire.Object("reasoning_content", wire.Quote(word)), "null")
	}
	for word := range out.words(turn.Text) {
		send(wire.Object("content", wire.Quote(word)), "null")
	}
	if !out.goesOn("", o.errorBody(http.StatusInternalServerError, turn.Error)) {
		return
	}
	for i, call := range turn.Calls {
		send(fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":%s,"type":"function","function":{"name":%s,"arguments":""}}]}`, i, wire.Quote(call.ID), wire.Quote(call.Name)), "null")
		for _, half := range halves(call.Arguments) {
			send(fmt.Sprintf(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, wire.Quote(half)), "null")
		}
	}
	send("{}", cmp.Or(map[model.Ending]string{model.CallsTools: `"tool_calls"`, model.CutOff: `"length"`, model.Refused: `"content_filter"`}[turn.Ending], `"stop"`))
	if usage := turn.Usage; !usage.IsEstimated {
		out.send("", fmt.Sprintf(`%s"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`, head, usage.Input, usage.Output, usage.Total()))
	}
	out.send("", "[DONE]")
}
