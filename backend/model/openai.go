package model

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// openAI speaks Chat Completions. Its fields are where the servers that speak it disagree.
type openAI struct {
	limitName  string
	omitsUsage bool
}

// OpenAI's reasoning models refuse max_tokens, and Ollama ignores its successor.
func newOpenAI(host string) *openAI {
	if strings.HasSuffix(host, ".openai.com") || strings.HasSuffix(host, ".openai.azure.com") {
		return &openAI{limitName: "max_completion_tokens"}
	}
	return &openAI{limitName: "max_tokens"}
}

func (*openAI) authorize(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}

func (o *openAI) adapt(refusal *fault) string {
	switch {
	case refusal.status != http.StatusBadRequest && refusal.status != http.StatusUnprocessableEntity:
		return ""
	case o.limitName == "max_tokens" && strings.Contains(refusal.words, "'max_completion_tokens' instead"):
		o.limitName = "max_completion_tokens"
		return "the model takes no max_tokens; asking again with max_completion_tokens"
	case !o.omitsUsage && strings.Contains(refusal.words, "stream_options"):
		o.omitsUsage = true
		return "the server takes no stream_options; asking again without them"
	default:
		return ""
	}
}

func (o *openAI) ask(id string, request Request) call {
	var messages []string
	if request.System != "" {
		messages = append(messages, wire.Object("role", `"system"`, "content", wire.Quote(request.System)))
	}
	for _, message := range request.Messages {
		messages = append(messages, openAIMessages(message)...)
	}
	tools := xslices.Map(request.Tools, func(tool Tool) string {
		function := wire.Object("name", wire.Quote(tool.Name), "description", optionalText(tool.Description), "parameters", tool.schema())
		return wire.Object("type", `"function"`, "function", function)
	})
	return call{path: "chat/completions", body: wire.Object(
		"model", wire.Quote(id),
		"messages", wire.Array(messages),
		"tools", optionalList(tools),
		"tool_choice", when(len(tools) > 0, optionalText(string(request.ToolChoice))),
		o.limitName, optionalCount(request.MaxTokens),
		"temperature", optionalNumber(request.Temperature),
		"stop", optionalList(xslices.Map(request.Stop, wire.Quote)),
		"stream", "true",
		"stream_options", when(!o.omitsUsage, `{"include_usage":true}`),
	)}
}

func openAIMessages(message Message) []string {
	if message.Role == Assistant {
		return []string{openAIAssistant(message)}
	}
	messages := xslices.Map(message.Results, func(result ToolResult) string {
		// The API has no flag for an error.
		content := when(result.IsError, "Error: ") + result.Text
		return wire.Object("role", `"tool"`, "tool_call_id", wire.Quote(result.CallID), "content", wire.Quote(content))
	})
	if len(messages) > 0 && message.Text == "" && len(message.Media) == 0 {
		return messages
	}
	return append(messages, wire.Object("role", `"user"`, "content", openAIContent(message)))
}

func openAIAssistant(message Message) string {
	signed := message.signedFor(OpenAI)
	extras := signed.Get("extra_content").Array()
	var calls []string
	for i, made := range message.Calls {
		extra := ""
		if i < len(extras) && extras[i].IsObject() {
			extra = extras[i].Raw
		}
		function := wire.Object("name", wire.Quote(made.Name), "arguments", wire.Quote(made.object()))
		calls = append(calls, wire.Object("id", wire.Quote(made.ID), "type", `"function"`, "function", function, "extra_content", extra))
	}
	// Chat templates of local models want a content, even an empty one.
	return wire.Object(
		"role", `"assistant"`, "content", wire.Quote(message.Text), "tool_calls", optionalList(calls),
		"reasoning_content", signed.Get("reasoning_content").Raw, "reasoning_details", signed.Get("reasoning_details").Raw,
	)
}

func openAIContent(message Message) string {
	if len(message.Media) == 0 {
		return wire.Quote(message.Text)
	}
	parts := xslices.Map(message.Media, func(media Media) string {
		if format := audioFormat(media); format != "" {
			return wire.Object("type", `"input_audio"`, "input_audio", wire.Object("data", wire.Quote(media.Base64), "format", wire.Quote(format)))
		}
		return wire.Object("type", `"image_url"`, "image_url", wire.Object("url", wire.Quote("data:"+media.MimeType+";base64,"+media.Base64)))
	})
	if message.Text != "" {
		parts = append(parts, wire.Object("type", `"text"`, "text", wire.Quote(message.Text)))
	}
	return wire.Array(parts)
}

func audioFormat(media Media) string {
	return map[string]string{"audio/wav": "wav", "audio/x-wav": "wav", "audio/wave": "wav", "audio/mpeg": "mp3", "audio/mp3": "mp3"}[media.MimeType]
}

func (*openAI) listQuery(string) url.Values { return nil }

// The list does not say what a model is for, so its name has to.
var notForChat = wire.Pattern(`(?i)embed|rerank|moderation|whisper|transcribe|realtime|(^|-)tts(-|$)|^(dall-e|gpt-image|chatgpt-image|sora|davinci|babbage)-`)

func (*openAI) listed(page gjson.Result) ([]string, string) {
	ids := wire.Strings(page.Get("data.#.id"))
	if page.IsArray() {
		ids = wire.Strings(page.Get("#.id"))
	}
	return xslices.Filter(ids, func(id string) bool { return !notForChat().MatchString(id) }), ""
}
