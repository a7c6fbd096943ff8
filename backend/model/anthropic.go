package model

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// anthropic speaks Messages.
type anthropic struct{}

// The API has no default of its own.
const anthropicMaxTokens = 8192

func (anthropic) authorize(header http.Header, key string) {
	header.Set("Anthropic-Version", "2023-06-01")
	if key != "" {
		header.Set("X-Api-Key", key)
	}
}

func (anthropic) adapt(*fault) string { return "" }

func (anthropic) ask(id string, request Request) call {
	var messages []string
	for _, message := range request.Messages {
		// An empty message is refused, and two in a row from one side are read as one.
		if blocks := anthropicBlocks(message); len(blocks) > 0 {
			messages = append(messages, wire.Object("role", wire.Quote(string(message.Role)), "content", wire.Array(blocks)))
		}
	}
	tools := xslices.Map(request.Tools, func(tool Tool) string {
		return wire.Object("name", wire.Quote(tool.Name), "description", optionalText(tool.Description), "input_schema", tool.schema())
	})
	choice := map[ToolChoice]string{MustCall: `{"type":"any"}`, NoCall: `{"type":"none"}`}[request.ToolChoice]
	return call{path: "messages", body: wire.Object(
		"model", wire.Quote(id),
		"max_tokens", cmp.Or(optionalCount(request.MaxTokens), optionalCount(anthropicMaxTokens)),
		"system", optionalList(anthropicText(request.System)),
		"messages", wire.Array(messages),
		"tools", optionalList(tools),
		"tool_choice", when(len(tools) > 0, choice),
		"temperature", optionalNumber(request.Temperature),
		"stop_sequences", optionalList(xslices.Map(request.Stop, wire.Quote)),
		"stream", "true",
	)}
}

// Another API's ids may have characters that this one refuses.
var notInAnthropicID = wire.Pattern(`[^\w-]`)

func anthropicID(id string) string { return wire.Quote(notInAnthropicID().ReplaceAllString(id, "_")) }

// anthropicText returns no block for white space, which is refused.
func anthropicText(text string) []string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []string{wire.Object("type", `"text"`, "text", wire.Quote(text))}
}

func anthropicBlocks(message Message) (blocks []string) {
	for _, result := range message.Results {
		content := anthropicText(result.Text)
		if result.IsError && content == nil {
			content = anthropicText("Error") // an error may not be empty
		}
		blocks = append(blocks, wire.Object(
			"type", `"tool_result"`, "tool_use_id", anthropicID(result.CallID), "content", optionalList(content), "is_error", when(result.IsError, "true"),
		))
	}
	for _, media := range message.Media {
		source := wire.Object("type", `"base64"`, "media_type", wire.Quote(media.MimeType), "data", wire.Quote(media.Base64))
		blocks = append(blocks, wire.Object("type", `"image"`, "source", source))
	}
	blocks = append(blocks, anthropicText(message.Text)...)
	for _, made := range message.Calls {
		blocks = append(blocks, wire.Object("type", `"tool_use"`, "id", anthropicID(made.ID), "name", wire.Quote(made.Name), "input", made.object()))
	}
	if len(blocks) == 0 {
		return nil // a message may not end in thinking
	}
	thinking := xslices.Map(message.signedFor(Anthropic).Array(), func(block gjson.Result) string { return block.Raw })
	return append(thinking, blocks...)
}

func (anthropic) listQuery(cursor string) url.Values {
	query := url.Values{"limit": {"1000"}}
	if cursor != "" {
		query.Set("after_id", cursor)
	}
	return query
}

func (anthropic) listed(page gjson.Result) ([]string, string) {
	return wire.Strings(page.Get("data.#.id")), when(page.Get("has_more").Bool(), page.Get("last_id").Str)
}

func (anthropic) reader(into *draft) func(gjson.Result) {
	reader := &anthropicReader{draft: into, open: map[int64]*anthropicBlock{}, inputs: map[string]int{}}
	into.signed = func() string { return optionalList(reader.thinking) }
	return reader.read
}

type anthropicReader struct {
	*draft
	open     map[int64]*anthropicBlock
	thinking []string       // the blocks that are whole and signed
	inputs   map[string]int // cached tokens are counted apart
}

type anthropicBlock struct {
	start     gjson.Result
	call      *draftCall
	thought   strings.Builder
	signature string
}

func (r *anthropicReader) read(event gjson.Result) {
	index := event.Get("index").Int()
	switch event.Get("type").Str {
	case "message_start":
		r.model = event.Get("message.model").Str
		r.count(event.Get("message.usage"))
	case "content_block_start":
		r.open[index] = r.startBlock(event.Get("content_block"))
	case "content_block_delta":
		r.extend(cmp.Or(r.open[index], &anthropicBlock{}), event.Get("delta"))
	case "content_block_stop":
		r.stopBlock(cmp.Or(r.open[index], &anthropicBlock{}))
		delete(r.open, index)
	case "message_delta":
		r.count(event.Get("usage"))
		r.end(event.Get("delta.stop_reason").Str)
	case "message_stop":
		r.isOver = true
	case "message": // not streamed
		r.model = event.Get("model").Str
		for _, block := range event.Get("content").Array() {
			r.stopBlock(r.startBlock(block))
		}
		r.count(event.Get("usage"))
		r.end(event.Get("stop_reason").Str)
	}
}

func (r *anthropicReader) startBlock(start gjson.Result) *anthropicBlock {
	block := &anthropicBlock{start: start}
	if start.Get("type").Str == "tool_use" {
		block.call = r.addCall(start.Get("id").Str, start.Get("name").Str)
	}
	r.extend(block, start)
	return block
}

func (r *anthropicReader) extend(block *anthropicBlock, delta gjson.Result) {
	thought := delta.Get("thinking").Str
	r.think(thought)
	block.thought.WriteString(thought)
	block.signature += delta.Get("signature").Str
	r.say(delta.Get("text").Str)
	if block.call != nil {
		block.call.arguments.WriteString(delta.Get("partial_json").Str)
	}
}

func (r *anthropicReader) stopBlock(block *anthropicBlock) {
	switch {
	case block.start.Get("type").Str == "redacted_thinking":
		r.thinking = append(r.thinking, block.start.Raw)
	case block.signature != "":
		r.thinking = append(r.thinking, wire.Object("type", `"thinking"`, "thinking", wire.Quote(block.thought.String()), "signature", wire.Quote(block.signature)))
	case block.call != nil && block.call.arguments.Len() == 0 && len(block.start.Get("input").Map()) > 0:
		block.call.arguments.WriteString(block.start.Get("input").Raw)
	}
}

// count takes totals so far, of which a later event may repeat only some.
func (r *anthropicReader) count(usage gjson.Result) {
	r.usage.Input = 0
	for _, name := range []string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		r.inputs[name] = cmp.Or(int(usage.Get(name).Int()), r.inputs[name])
		r.usage.Input += r.inputs[name]
	}
	r.usage.Output = cmp.Or(int(usage.Get("output_tokens").Int()), r.usage.Output)
}

func (r *anthropicReader) end(reason string) {
	switch reason {
	case "":
	case "max_tokens", "model_context_window_exceeded":
		r.ending = CutOff
	case "stop_sequence":
		r.ending = StopSequence
	case "refusal":
		r.ending = Refused
	default:
		r.ending = Finished
	}
}
