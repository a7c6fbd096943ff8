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

type gemini struct{}

func (gemini) base() string { return "/v1beta" }

func (gemini) key(header http.Header) string { return header.Get("X-Goog-Api-Key") }

func (gemini) list(query map[string][]string) string {
	const entry = `{"name":"models/%s","supportedGenerationMethods":[%q]}`
	if len(query["pageToken"]) > 0 {
		return fmt.Sprintf(`{"models":[`+entry+`]}`, OtherID, "generateContent")
	}
	return fmt.Sprintf(`{"models":[`+entry+","+entry+`],"nextPageToken":"2"}`, ID, "generateContent", "embedding-001", "embedContent")
}

func (gemini) errorBody(status int, words string) string {
	kind := cmp.Or(map[int]string{
		400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE",
	}[status], "INTERNAL")
	return fmt.Sprintf(`{"error":{"code":%d,"message":%s,"status":%q}}`, status, wire.Quote(words), kind)
}

var geminiToolName = wire.Pattern(`^[a-zA-Z_][\w.:-]{0,63}$`)

func (gemini) parse(_ *Provider, _ *http.Request, body gjson.Result) (model.Request, string) {
	parsed := model.Request{
		System:      textOf(body.Get("systemInstruction.parts")),
		ToolChoice:  map[string]model.ToolChoice{"ANY": model.MustCall, "NONE": model.NoCall}[body.Get("toolConfig.functionCallingConfig.mode").Str],
		MaxTokens:   int(body.Get("generationConfig.maxOutputTokens").Int()),
		Temperature: optionalNumber(body.Get("generationConfig.temperature")),
		Stop:        wire.Strings(body.Get("generationConfig.stopSequences")),
	}
	for i, entry := range body.Get("tools.0.functionDeclarations").Array() {
		tool := model.Tool{Name: entry.Get("name").Str, Description: entry.Get("description").Str, Schema: entry.Get("parametersJsonSchema").Raw}
		if !geminiToolName().MatchString(tool.Name) {
			return parsed, fmt.Sprintf("* GenerateContentRequest.tools[0].function_declarations[%d].name: Invalid function name. Must start with a letter or an underscore.", i)
		}
		parsed.Tools = append(parsed.Tools, tool)
	}
	for i, entry := range body.Get("contents").Array() {
		if len(entry.Get("parts").Array()) == 0 {
			return parsed, fmt.Sprintf("* GenerateContentRequest.contents[%d].parts: contents.parts must not be empty.", i)
		}
		signature := entry.Get("parts.#(functionCall).thoughtSignature").Str
		isSigned := strings.HasPrefix(signature, signaturePrefix) || signature == "skip_thought_signature_validator"
		message := readGeminiMessage(entry, i)
		if len(message.Calls) > 0 && !isSigned {
			return parsed, "Function call is missing a thought_signature in functionCall parts."
		}
		parsed.Messages = append(parsed.Messages, message)
	}
	if len(parsed.Messages) == 0 {
		return parsed, "* GenerateContentRequest.contents: contents is not specified"
	}
	if _, _, isUnpaired := unpaired(parsed.Messages); isUnpaired {
		return parsed, "Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn."
	}
	return parsed, ""
}

// readGeminiMessage makes up ids from the places of calls and results, which is how they are paired.
func readGeminiMessage(entry gjson.Result, place int) model.Message {
	message := model.Message{Role: model.User, Text: textOf(entry.Get("parts"))}
	if entry.Get("role").Str == "model" {
		message.Role = model.Assistant
	}
	for _, data := range entry.Get("parts.#.inlineData").Array() {
		message.Media = append(message.Media, model.Media{MimeType: data.Get("mimeType").Str, Base64: data.Get("data").Str})
	}
	for i, call := range entry.Get("parts.#.functionCall").Array() {
		message.Calls = append(message.Calls, model.ToolCall{ID: fmt.Sprintf("%d.%d", place, i), Name: call.Get("name").Str, Arguments: call.Get("args").Raw})
	}
	for i, result := range entry.Get("parts.#.functionResponse").Array() {
		failure := result.Get("response.error")
		message.Results = append(message.Results, model.ToolResult{
			CallID: fmt.Sprintf("%d.%d", place-1, i), Name: result.Get("name").Str, Text: result.Get("response.output").Str + failure.Str, IsError: failure.Exists(),
		})
	}
	return message
}

func (g gemini) stream(out *events, id string, turn Turn) {
	send := func(parts []string, usage string, finish ...string) {
		content := wire.Object("role", `"model"`, "parts", wire.Array(parts))
		candidate := wire.Object(append([]string{"content", content, "index", "0"}, finish...)...)
		out.send("", wire.Object("candidates", "["+candidate+"]", "usageMetadata", usage, "modelVersion", wire.Quote(id)))
	}
	for word := range out.words(turn.Reasoning) {
		send([]string{wire.Object("text", wire.Quote(word), "thought", "true")}, "")
	}
	for word := range out.words(turn.Text) {
		send([]string{wire.Object("text", wire.Quote(word))}, "")
	}
	if !out.goesOn("", g.errorBody(http.StatusServiceUnavailable, turn.Error)) {
		return
	}
	finish := []string{"finishReason", cmp.Or(map[model.Ending]string{model.CutOff: `"MAX_TOKENS"`, model.Refused: `"SAFETY"`}[turn.Ending], `"STOP"`)}
	var parts []string
	signature := wire.Quote(turn.signature)
	for _, call := range turn.Calls {
		arguments := cmp.Or(call.Arguments, "{}")
		if gjson.Valid(arguments) && gjson.Parse(arguments).IsObject() {
			parts = append(parts, wire.Object("functionCall", wire.Object("name", wire.Quote(call.Name), "args", wire.OneLine(arguments)), "thoughtSignature", signature))
			signature = "" // only the first of parallel calls has one
		} else if turn.Ending != model.CutOff {
			words := fmt.Sprintf("Malformed function call: print(default_api.%s(%s))", call.Name, arguments)
			finish = []string{"finishReason", `"MALFORMED_FUNCTION_CALL"`, "finishMessage", wire.Quote(words)}
		}
	}
	if len(parts) == 0 {
		parts = []string{`{"text":""}`}
	}
	usage := ""
	if !turn.Usage.IsEstimated {
		usage = fmt.Sprintf(`{"promptTokenCount":%d,"candidatesTokenCount":%d,"totalTokenCount":%d}`, turn.Usage.Input, turn.Usage.Output, turn.Usage.Total())
	}
	send(parts, usage, finish...)
}
