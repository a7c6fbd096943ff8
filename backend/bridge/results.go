package bridge

import (
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/document"
	"patchbay/backend/viewer"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Text crosses inline up to these sizes, for one block and for all of a result.
const (
	inlineBlock  = 16 << 10
	inlineResult = 512 << 10
)

// ResultView is a server's reply, laid out for showing.
type ResultView struct {
	Blocks     []Block        `json:"blocks"`
	Structured *viewer.Source `json:"structured,omitempty"`
	Error      *ErrorView     `json:"error,omitempty"`
	Raw        viewer.Source  `json:"raw"`
}

// ErrorView is a JSON-RPC error.
type ErrorView struct {
	Code    string         `json:"code"`
	Message string         `json:"message"`
	Data    *viewer.Source `json:"data,omitempty"`
}

// Block is one piece of content.
type Block struct {
	Kind        wire.BlockKind `json:"kind"`
	Text        string         `json:"text,omitempty"` // when it is small; else page Source
	Source      viewer.Source  `json:"source"`
	MediaURL    string         `json:"mediaUrl,omitempty"`
	MimeType    string         `json:"mimeType,omitempty"`
	URI         string         `json:"uri,omitempty"`
	Name        string         `json:"name,omitempty"`
	Description string         `json:"description,omitempty"`
	Role        string         `json:"role,omitempty"`
	JSON        bool           `json:"json,omitempty"`   // a resource whose text is JSON
	Mirror      bool           `json:"mirror,omitempty"` // text that only repeats the result's structuredContent
	Size        int            `json:"size"`

	// FirstPage comes with a result's only block, which then paints with no second trip.
	FirstPage *document.Page `json:"firstPage,omitempty"`

	whole string // the text at Source
}

// paged reports whether the block is shown as rows of its source.
func (b Block) paged() bool {
	isText := b.Kind == wire.TextBlock || b.Kind == wire.ResourceBlock && (!b.Source.Base64 || b.Source.IsText)
	return b.Kind == wire.JSONBlock || b.JSON || isText && b.Size > len(b.Text)
}

func resultView(callID int64, reply *wire.Reply) *ResultView {
	at := func(member string) *viewer.Source {
		if !reply.Member(member).Exists() {
			return nil
		}
		return &viewer.Source{CallID: callID, Path: reply.Path + "." + member}
	}
	view := &ResultView{Blocks: []Block{}, Raw: viewer.Source{CallID: callID}}
	if reply.IsError {
		view.Error = &ErrorView{
			Code: reply.Value.Get("code").Raw, Message: wire.Clip(reply.Value.Get("message").String(), longestText), Data: at("data"),
		}
		return view
	}
	view.Blocks, view.Structured = blockViews(viewer.Source{CallID: callID, Path: reply.Path}, reply), at("structuredContent")
	return view
}

// blockViews lays out the content of a reply, whose value is at root.
func blockViews(root viewer.Source, reply *wire.Reply) []Block {
	budget := inlineResult
	structured := reply.Member("structuredContent").Raw
	return xslices.Map(reply.Blocks(), func(block wire.Block) Block {
		text := block.Payload.String()
		source := root
		source.Path, source.Base64 = strings.Trim(root.Path+"."+block.Path, "."), block.Base64
		// An SVG is text too, but is better seen as a picture.
		if !mediaType.MatchString(block.MimeType) {
			if decoded, isText := block.BlobText(); isText {
				text, source.IsText, block.Base64 = decoded, true, false
			}
		}
		view := Block{
			Kind: block.Kind, Source: source, whole: text, Size: len(text), MimeType: wire.Clip(block.MimeType, longestLabel), URI: block.URI,
			Name: wire.Clip(block.Name, longestLabel), Description: wire.Clip(block.Description, inlineBlock), Role: wire.Clip(block.Role, longestLabel),
		}
		switch {
		case block.Base64:
			view.Size = len(strings.TrimRight(text, "=")) * 3 / 4
			view.MediaURL = mediaURL(view.Source, block)
		case block.Kind == wire.TextBlock && wire.IsObjectOrArray(text):
			view.Kind, view.Mirror = wire.JSONBlock, wire.SameJSON(text, structured)
		case block.Kind == wire.ResourceBlock && wire.IsObjectOrArray(text):
			view.JSON = true
		case block.Kind == wire.UnknownBlock && block.Path == "" && block.Payload.IsObject():
			view.Kind = wire.JSONBlock // the result of a method that returns no content
		case block.Kind == wire.UnknownBlock && toolTurnName(block.Payload) != "":
			view.Kind, view.Name = wire.JSONBlock, wire.Clip(toolTurnName(block.Payload), longestLabel)
		}
		if !block.Base64 && block.Kind != wire.LinkBlock && len(text) <= min(inlineBlock, budget) {
			view.Text, budget = text, budget-len(text)
		}
		return view
	})
}

// toolTurnName titles a model's use of a tool, or its result, in a conversation.
func toolTurnName(block gjson.Result) string {
	switch block.Get("type").Str {
	case "tool_use":
		return "Call to " + block.Get("name").Str
	case "tool_result":
		return "Tool result"
	}
	return ""
}
