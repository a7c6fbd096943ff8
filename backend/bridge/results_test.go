package bridge

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/viewer"
	"patchbay/backend/wire"
)

func textResult(structured string, texts ...string) *wire.Reply {
	var blocks []string
	for _, text := range texts {
		blocks = append(blocks, wire.Object("type", `"text"`, "text", wire.Quote(text)))
	}
	return &wire.Reply{Value: gjson.Parse(wire.Object("content", wire.Array(blocks), "structuredContent", structured))}
}

func TestOnlyTheSameTokensMirrorStructuredContent(t *testing.T) {
	for text, want := range map[string]bool{
		`{"z":1.0,"a":"b c"}`:             true,
		"{\n \"z\": 1.0, \"a\": \"b c\"}": true,
		`{"z":1,"a":"b c"}`:               false,
		`{"z":1.0,"a":"bc"}`:              false,
	} {
		if got := blockViews(viewer.Source{}, textResult(`{"z":1.0,"a":"b c"}`, text))[0].Mirror; got != want {
			t.Errorf("%s: mirror = %v", text, got)
		}
	}
}

func TestTextPastTheInlineLimitsIsPaged(t *testing.T) {
	texts := []string{strings.Repeat("a", inlineBlock+1)}
	for range inlineResult/inlineBlock + 1 {
		texts = append(texts, strings.Repeat("b", inlineBlock))
	}
	result := textResult("", texts...)
	for i, block := range blockViews(viewer.Source{}, result) {
		if want := i == 0 || i == len(texts)-1; block.paged() != want {
			t.Errorf("block %d: paged = %v", i, block.paged())
		}
		if result.Value.Get(block.Source.Path).Str != texts[i] {
			t.Errorf("block %d is not at %s", i, block.Source.Path)
		}
	}
}

func TestABlobOfTextIsShownAsText(t *testing.T) {
	for _, each := range []struct{ mimeType, content, want string }{
		{"text/plain", "héllo", "héllo"},
		{"Text/CSV; charset=utf-8", "a,b", "a,b"},
		{"application/ld+json", `{"a":1}`, `{"a":1}`},
		{"text/plain", "caf\xe9", ""},
		{"text/plain", "h\x00i\x00", ""},
		{"image/svg+xml", "<svg/>", ""},
		{"application/pdf", "%PDF", ""},
	} {
		blob := wire.Object("uri", `"a:b"`, "mimeType", wire.Quote(each.mimeType), "blob", wire.Quote(base64.StdEncoding.EncodeToString([]byte(each.content))))
		block := blockViews(viewer.Source{}, &wire.Reply{Value: gjson.Parse(`{"contents":[` + blob + `]}`)})[0]
		if block.Text != each.want || block.Source.IsText != (each.want != "") || block.Size != len(each.content) || block.JSON != strings.HasPrefix(each.want, "{") {
			t.Errorf("%s: %+v", each.mimeType, block)
		}
	}
}
