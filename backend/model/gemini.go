package model

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// gemini speaks generateContent. What it signs is {"text": signature, "calls": [{"id", "signature"}]}.
type gemini struct{}

// Gemini documents this stand-in for a call that it did not make, and refuses one with no signature.
const foreignSignature = `"skip_thought_signature_validator"`

func (gemini) authorize(header http.Header, key string) {
	if key != "" {
		header.Set("X-Goog-Api-Key", key)
	}
}

func (gemini) adapt(*fault) string { return "" }

func (gemini) ask(id string, request Request) call {
	var contents []string
	ownIDs := map[string]string{}
	for _, message := range request.Messages {
		role := map[Role]string{User: `"user"`, Assistant: `"model"`}[message.Role]
		if parts := geminiParts(message, ownIDs); len(parts) > 0 {
			contents = append(contents, wire.Object("role", role, "parts", wire.Array(parts)))
		}
	}
	// Unlike parameters, parametersJsonSchema takes JSON Schema as it is.
	tools := xslices.Map(request.Tools, func(tool Tool) string {
		return wire.Object("name", wire.Quote(tool.Name), "description", optionalText(tool.Description), "parametersJsonSchema", tool.schema())
	})
	mode := map[ToolChoice]string{MustCall: `"ANY"`, NoCall: `"NONE"`}[request.ToolChoice]
	if !strings.HasPrefix(id, "tunedModels/") {
		id = "models/" + strings.TrimPrefix(id, "models/")
	}
	return call{path: id + ":streamGenerateContent", query: url.Values{"alt": {"sse"}}, body: wire.Object(
		"systemInstruction", when(request.System != "", `{"role":"user","parts":[{"text":`+wire.Quote(request.System)+`}]}`),
		"contents", wire.Array(contents),
		"tools", when(len(tools) > 0, `[{"functionDeclarations":`+wire.Array(tools)+`}]`),
		"toolConfig", when(len(tools) > 0, optionalObject("functionCallingConfig", optionalObject("mode", mode))),
		"generationConfig", optionalObject(
			"maxOutputTokens", optionalCount(request.MaxTokens),
			"temperature", optionalNumber(request.Temperature),
			"stopSequences", optionalList(xslices.Map(request.Stop, wire.Quote)),
		),
	)}
}

// geminiParts sends back only the ids that Gemini gave, which it notes in ownIDs for the results.
func geminiParts(message Message, ownIDs map[string]string) (parts []string) {
	for _, result := range message.Results {
		response := wire.Object(cmp.Or(when(result.IsError, "error"), "output"), wire.Quote(result.Text))
		parts = append(parts, wire.Object("functionResponse", wire.Object("id", ownIDs[result.CallID], "name", wire.Quote(result.Name), "response", response)))
	}
	for _, media := range message.Media {
		parts = append(parts, wire.Object("inlineData", wire.Object("mimeType", wire.Quote(media.MimeType), "data", wire.Quote(media.Base64))))
	}
	signed := message.signedFor(Gemini)
	if message.Text != "" {
		parts = append(parts, wire.Object("text", wire.Quote(message.Text), "thoughtSignature", signed.Get("text").Raw))
	}
	marks := signed.Get("calls").Array()
	for i, made := range message.Calls {
		id, signature := "", when(i == 0, foreignSignature)
		if i < len(marks) {
			id, signature = marks[i].Get("id").Raw, marks[i].Get("signature").Raw
		}
		ownIDs[made.ID] = id
		function := wire.Object("id", id, "name", wire.Quote(made.Name), "args", made.object())
		parts = append(parts, wire.Object("functionCall", function, "thoughtSignature", signature))
	}
	return parts
}

func (gemini) listQuery(cursor string) url.Values {
	query := url.Values{"pageSize": {"1000"}}
	if cursor != "" {
		query.Set("pageToken", cursor)
	}
	return query
}

func (gemini) listed(page gjson.Result) (ids []string, cursor string) {
	for _, entry := range page.Get("models").Array() {
		if slices.Contains(wire.Strings(entry.Get("supportedGenerationMethods")), "generateContent") {
			ids = append(ids, strings.TrimPrefix(entry.Get("name").Str, "models/"))
		}
	}
	return ids, page.Get("nextPageToken").Str
}

func (gemini) reader(into *draft) func(gjson.Result) {
	reader := &geminiReader{draft: into}
	into.signed = func() string {
		return optionalObject("text", optionalText(reader.textSignature), "calls", optionalList(reader.marks))
	}
	return reader.read
}

type geminiReader struct {
	*draft
	textSignature string
	marks         []string // one for each call
}

func (r *geminiReader) read(event gjson.Result) {
	r.model = cmp.Or(event.Get("modelVersion").Str, r.model)
	usage := event.Get("usageMetadata")
	r.usage.Input = cmp.Or(int(usage.Get("promptTokenCount").Int()), r.usage.Input)
	r.usage.Output = cmp.Or(int(usage.Get("candidatesTokenCount").Int()+usage.Get("thoughtsTokenCount").Int()), r.usage.Output)
	if event.Get("promptFeedback.blockReason").Str != "" {
		r.ending = Refused
	}
	candidate := event.Get("candidates.0")
	for _, part := range candidate.Get("content.parts").Array() {
		r.readPart(part)
	}
	r.end(candidate.Get("finishReason").Str, candidate.Get("finishMessage").Str)
}

func (r *geminiReader) readPart(part gjson.Result) {
	signature := part.Get("thoughtSignature").Str
	if function := part.Get("functionCall"); function.IsObject() {
		id := function.Get("id").Str
		r.addCall(id, function.Get("name").Str).arguments.WriteString(function.Get("args").Raw)
		r.marks = append(r.marks, wire.Object("id", optionalText(id), "signature", optionalText(signature)))
		return
	}
	r.textSignature = cmp.Or(signature, r.textSignature)
	if part.Get("thought").Bool() {
		r.think(part.Get("text").Str)
	} else {
		r.say(part.Get("text").Str)
	}
}

var malformedCall = wire.Pattern(`(?s)default_api[.:]([\w.-]+).*`)

func (r *geminiReader) end(reason, words string) {
	switch reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "STOP":
		r.ending = Finished
	case "MAX_TOKENS":
		r.ending = CutOff
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION":
		r.ending = Refused
	default:
		// Gemini keeps back a call that it cannot parse. Where it quotes one, that is a call with bad arguments, as in the other APIs.
		if quoted := malformedCall().FindStringSubmatch(words); reason == "MALFORMED_FUNCTION_CALL" && quoted != nil {
			r.addCall("", quoted[1]).arguments.WriteString(quoted[0])
			r.ending = CallsTools
			return
		}
		r.fail(&fault{stage: wire.StageCall, what: "the model stopped with " + reason, words: words, hint: "Ask again, or try another model or simpler tools."})
	}
}
