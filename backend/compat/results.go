package compat

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/tokens"
	"patchbay/backend/wire"
)

// Form is the part of a result that a model gets.
type Form string

// The forms.
const (
	AsText       Form = "text"
	AsStructured Form = "structured"
	NotKnown     Form = "unknown"
)

// reading is how a client passes a result to its model.
type reading struct {
	prefers    Form // of a result that has both
	passesText bool // known to, whatever it does with structuredContent
	source     Source
	limit      limit
}

// limit is the most of a result that a client passes on. With no measure set, it is not known.
type limit struct {
	bytes, characters, tokens int
	cutsMiddle                bool // and does not save the result to a file
	source                    Source
}

// readings goes by config.Host's Client. Nothing is known of one that is absent.
var readings = []struct {
	client string
	reading
}{
	{"Claude Code", reading{AsStructured, true, Source{github + "anthropics/claude-code/issues/79944", readJan2, ""},
		limit{characters: 50_000, tokens: 25_000, source: Source{claudeCodeDocs, readJan2, throughCopy}}}},
	{"Codex", reading{AsStructured, true, Source{github + "openai/codex/issues/38287", readJan2, ""},
		limit{bytes: 10_000, cutsMiddle: true, source: Source{github + "openai/codex/issues/7906", "2025-12", "For GPT-5.2. The limit depends on the model."}}}},
	{"VS Code", reading{AsStructured, true, Source{github + "microsoft/vscode/blob/main/src/vs/workbench/contrib/mcp/common/mcpLanguageModelToolContribution.ts", readJan2, ""},
		limit{bytes: 8 << 10, source: Source{github + "microsoft/vscode/issues/329276", readJan2, ""}}}},
	{"Gemini CLI", reading{AsText, true, Source{github + "google-gemini/gemini-cli/blob/02f72ab/packages/core/src/tools/mcp-tool.ts", readJan2, "An older version."}, limit{}}},
	{"Cursor", reading{AsStructured, true, Source{github + "modelcontextprotocol/modelcontextprotocol/issues/1411", "2025", "Hearsay."}, limit{}}},
	{"claude.ai", reading{NotKnown, true, Source{github + "anthropics/claude-code/issues/55677", readJan2, ""}, limit{}}},
	{"ChatGPT", reading{NotKnown, true, Source{github + "anthropics/claude-code/issues/55677", readJan2, ""}, limit{}}},
}

// Fact is a sentence about a result, and its source if it has one.
type Fact struct {
	Text   string  `json:"text"`
	Source *Source `json:"source,omitempty"`
}

// View is a tool's result as a host's model would get it.
type View struct {
	Form Form
	Gets Fact // which part of the result
	Size Fact // whether it fits
	// Text is all of that part. Text[CutFrom:CutTo] is what passes the host's limit.
	Text           string
	CutFrom, CutTo int
}

// IsCut reports whether the result passes the host's limit.
func (v View) IsCut() bool { return v.CutTo > v.CutFrom }

// ViewAs returns what a host's model would get of a tool's result.
func ViewAs(host config.Host, result gjson.Result) View {
	var r reading
	for _, known := range readings {
		if known.client == host.Client {
			r = known.reading
		}
	}
	view := r.choose(host.Client, result)
	r.limit.apply(host.Client, &view)
	return view
}

func (r reading) choose(client string, result gjson.Result) View {
	text, media := textOf(result)
	structured := result.Get("structuredContent")
	hasStructured := structured.Type != gjson.Null
	view := View{Form: AsText, Text: text}
	switch {
	case !r.passesText:
		view.Form = NotKnown
		view.Gets.Text = fmt.Sprintf("What %s gives its model is not known.", client)
		return view
	case !hasStructured:
		view.Gets.Text = client + " gives its model the text."
	case r.prefers == AsStructured:
		view.Form, view.Text = AsStructured, wire.Compact(structured.Raw)
		view.Gets.Text = client + " gives its model structuredContent, in place of the text."
	case r.prefers == AsText && text == "":
		view.Gets.Text = client + " gives its model only text, and this result has none: structuredContent is left out."
	case r.prefers == AsText:
		view.Gets.Text = client + " gives its model the text, and leaves out structuredContent."
	default:
		view.Gets.Text = client + " gives its model the text. Whether structuredContent reaches it is not known."
	}
	if media > 0 {
		view.Gets.Text += fmt.Sprintf(" What becomes of %s is not known.", english.Plural(media, "image, sound or file", "images, sounds or files"))
	}
	view.Gets.Source = &r.source
	return view
}

// textOf joins the blocks of a result's content that are text, and counts the others.
func textOf(result gjson.Result) (text string, media int) {
	if !result.Get("content").IsArray() {
		return "", 0
	}
	var texts []string
	for _, block := range wire.Blocks(result) {
		if block.Base64 {
			media++
		} else {
			texts = append(texts, block.Payload.String())
		}
	}
	return strings.Join(texts, "\n"), media
}

func (l limit) apply(client string, view *View) {
	if l.source.URL == "" {
		view.Size.Text = fmt.Sprintf("Where %s cuts a result is not known.", client)
		return
	}
	view.Size.Source = &l.source
	size, most, unit := l.measure(view.Text)
	amount := fmt.Sprintf("That is %s %s", humanize.Comma(int64(size)), unit)
	allowed := "the limit of " + humanize.Comma(int64(most))
	if size <= most {
		view.Size.Text = fmt.Sprintf("%s, within %s.", amount, allowed)
		return
	}
	// In proportion, which is exact for bytes and close for the others.
	kept := len(view.Text) * most / size
	if l.cutsMiddle {
		view.CutFrom, view.CutTo = runeStart(view.Text, kept/2), runeStart(view.Text, len(view.Text)-kept/2)
		view.Size.Text = fmt.Sprintf("%s, over %s, so %s cuts out the middle.", amount, allowed, client)
		return
	}
	view.CutFrom, view.CutTo = runeStart(view.Text, kept), len(view.Text)
	view.Size.Text = fmt.Sprintf("%s, over %s, so %s saves it to a file, which the model must then read.", amount, allowed, client)
}

// measure returns the size of a text by the measure that it passes, or else by the first.
func (l limit) measure(text string) (size, most int, unit string) {
	if l.bytes > 0 {
		return len(text), l.bytes, "bytes"
	}
	characters := length(text)
	// A token has at least a byte, so a short text needs no tokenizer.
	if characters <= l.characters && len(text) > l.tokens {
		if count := tokens.Count(text); count > l.tokens {
			return count, l.tokens, "tokens (estimated)"
		}
	}
	return characters, l.characters, "characters"
}

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
