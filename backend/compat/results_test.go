package compat

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

func viewAs(id, text, structured string) View {
	host, _ := config.FindHost(id)
	content := wire.Array([]string{wire.Object("type", `"text"`, "text", wire.Quote(text))})
	return ViewAs(host, gjson.Parse(wire.Object("content", content, "structuredContent", structured)))
}

func TestAModelGetsTextOrStructuredContent(t *testing.T) {
	for _, c := range []struct{ host, structured, text, says string }{
		{"claude", `{ "n": 1.0 }`, `{"n":1.0}`, "in place of the text"},
		{"claude", "", "One.", "the text."},
		{"vscode", "null", "One.", "the text."},
		{"gemini", `{"n":1}`, "One.", "leaves out structuredContent"},
		{"chatgpt", `{"n":1}`, "One.", "not known"},
		{"bedrock", "", "One.", "not known"},
	} {
		if view := viewAs(c.host, "One.", c.structured); view.Text != c.text || !strings.Contains(view.Gets.Text, c.says) {
			t.Errorf("%s: %+v", c.host, view)
		}
	}
}

func TestAResultIsCutWhereItPassesTheLimit(t *testing.T) {
	for _, c := range []struct {
		host, text string
		from, to   int
		says       string
	}{
		{"codex", strings.Repeat("a", 10_000), 0, 0, "within"},
		{"codex", strings.Repeat("茶", 4000), 4998, 6999, "cuts out the middle"},
		{"vscode", strings.Repeat("a", 9000), 8192, 9000, "to a file"},
		{"claude", strings.Repeat("tea ", 15_000), 50_000, 60_000, "characters, over the limit of 50,000"},
		{"claude", strings.Repeat("1,", 20_000), 25_000, 40_000, "tokens (estimated), over the limit of 25,000"},
		{"cursor", strings.Repeat("a", 1<<20), 0, 0, "not known"},
	} {
		view := viewAs(c.host, c.text, "")
		if view.CutFrom != c.from || view.CutTo != c.to || !strings.Contains(view.Size.Text, c.says) || !utf8.ValidString(view.Text[:view.CutFrom]) {
			t.Errorf("%s: cut from %d to %d: %s", c.host, view.CutFrom, view.CutTo, view.Size.Text)
		}
	}
}
