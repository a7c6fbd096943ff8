package manual

import (
	"flag"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func init() { _ = flag.Set("rapid.seed", "1") }

var github = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote, extension.DefinitionList))

var markup = rapid.Custom(func(t *rapid.T) string {
	pieces := append(strings.Fields("# ## * ** _ __ ` `` ``` ~~~ ~~ | \\ \\| - --- + = === > : :-: ! [ ] ( ) < & $ { } . 1. 1) 7 a é_b [x] [^1] [^1]: "+
		"[a](b) ![a](b) [a]: <b> </b> <!-- --> <script> <http://a.test> &amp; &#35; http://a.test www.a.test a@b.test @a #1 :tea: mailto: .test"),
		" ", " ", "    ", "\t", "\n", "\n", "\n\n", "\r", "\r\n", "  \n", "\u00a0", "\u2028", "\u202e", "\x00", "\x1b")
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
})

// serverSaying has say's text in every place that a server or its settings fill.
func serverSaying(say func() string) Server {
	quoted := func() string { return wire.Quote(say()) }
	fields := func() string {
		field := wire.Object("description", quoted(), "default", quoted(), "pattern", quoted(), "enum", wire.Array([]string{quoted()}))
		name := say()
		return wire.Object("properties", wire.Object(name, field), "required", wire.Array([]string{wire.Quote(name)}))
	}
	server := Server{Title: say(), Instructions: say(), Installs: []Install{{"Host", "a.json", "json", say(), []string{say()}}}}
	for _, kind := range []registry.Kind{registry.Tool, registry.Resource, registry.Template, registry.Prompt} {
		entry := func() string {
			return wire.Object("name", quoted(), "title", quoted(), "description", quoted(), "uri", quoted(), "uriTemplate", wire.Quote(strings.ReplaceAll(say(), "{", "")),
				"mimeType", quoted(), "inputSchema", fields(), "outputSchema", fields(), "arguments", "["+wire.Object("name", quoted(), "description", quoted())+"]")
		}
		server.Lists = append(server.Lists, registry.ParseJSON(kind, wire.Array([]string{entry(), entry()})))
	}
	return server
}

// structure counts the nodes of each kind that is more than text.
func structure(markdown string) map[string]int {
	counts := map[string]int{}
	_ = ast.Walk(github.Parser().Parse(text.NewReader([]byte(markdown))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if kind := node.Kind(); entering && !slices.Contains([]ast.NodeKind{ast.KindText, ast.KindCodeSpan, ast.KindParagraph}, kind) {
			counts[kind.String()]++
		}
		return ast.WalkContinue, nil
	})
	return counts
}

func TestNoTextChangesTheStructureOfThePage(t *testing.T) {
	said := 0
	word := func() string { said++; return fmt.Sprint("w", said) }
	want := structure(serverSaying(word).Markdown())
	rapid.Check(t, func(t *rapid.T) {
		// The word keeps each text from being blank, which would leave out its column.
		markdown := serverSaying(func() string { return markup.Draw(t, "start") + word() + markup.Draw(t, "end") }).Markdown()
		if got := structure(markdown); !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v in\n%s", got, want, markdown)
		}
	})
}

func TestAReaderSeesTheTextThatWasSent(t *testing.T) {
	ours := regexp.MustCompile(`</?(p|br|code|h1|table|thead|tr|th)>`)
	withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	rapid.Check(t, func(t *rapid.T) {
		for _, sent := range rapid.SliceOfN(markup, 6, 6).Draw(t, "texts") {
			words := oneLine(withoutSpace(sent))
			for markdown, want := range map[string]string{
				paragraphs(sent): words, "# " + phrase(sent): words, "| " + phrase(sent) + " | x |\n| - | - |": words + "x",
				"| " + code(sent) + " | x |\n| - | - |": withoutSpace(oneLine(sent)) + "x",
			} {
				var page strings.Builder
				if err := github.Convert([]byte(markdown), &page); err != nil {
					t.Fatal(err)
				}
				if got := withoutSpace(html.UnescapeString(ours.ReplaceAllString(page.String(), ""))); got != want {
					t.Fatalf("%q as %q shows %q", sent, markdown, page.String())
				}
			}
		}
	})
}

func TestText(t *testing.T) {
	tool := registry.ParseJSON(registry.Tool, `[{"name":"move","title":"Move it","description":"One.\r\nExample:\n\u001b[2J","annotations":{"destructiveHint":true},
		"inputSchema":{"required":["to"],"$defs":{"node":{"properties":{"children":{"type":"array","items":{"$ref":"#/$defs/node"}}}}},"properties":{
			"count":{"type":["integer","null"],"minimum":1,"maximum":9007199254740991,"default":1.0,"description":"How many."},
			"to":{"oneOf":[{"properties":{"by":{"const":"id"},"id":{"type":"integer"}},"required":["by","id"]},{"properties":{"by":{"const":"slug"},"slug":{"type":"string"}},"required":["by"]}]},
			"tree":{"$ref":"#/$defs/node"},"other":{"$ref":"#/$defs/node","description":"Again."},
			"labels":{"additionalProperties":{"properties":{"tags":{"type":"array","items":{"enum":["a","b"]}}}}}}},
		"outputSchema":{"properties":{"at":{"type":"string","format":"date"}}}}]`).Definitions[0]
	const want = `move(to: object, count?: integer | null, tree?: object, other?: object, labels?: {[key]: object}) -> {at?: string}
    Move it, destructive

    One.
    Example:
    \u001b[2J

Arguments:
    to: object, required
    to.by: "id" | "slug", required
    to.id: integer, required when by is "id"
    to.slug: string, only when by is "slug"
    count: integer | null, default 1.0, at least 1
        How many.
    tree: object
    tree.children: object[], has the fields of tree
    other: object, has the fields of tree
        Again.
    labels: {[key]: object}
    labels.*.tags: ("a" | "b")[]

Output:
    at: string, format date
`
	if got := NewEntry(tool).Text(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestASchemaThatBranchesWithoutEndHasAShortEntry(t *testing.T) {
	var variants []string
	for at := range 30 {
		variants = append(variants, fmt.Sprintf(`{"type":"array","items":{"anyOf":[{"const":%d},{"$ref":"#/$defs/all"}]}}`, at))
	}
	tool := &registry.Definition{InputSchema: `{"properties":{"a":{"$ref":"#/$defs/all"}},"$defs":{"all":{"anyOf":` + wire.Array(variants) + `}}}`}
	if entry := NewEntry(tool); len(entry.Arguments) != 1 || len(entry.Text()) > 100_000 {
		t.Errorf("%d arguments in %d bytes", len(entry.Arguments), len(entry.Text()))
	}
}

func TestDifferences(t *testing.T) {
	const fresh = "# T\n\n## Tools\n\n### a\n\nOne.\n\n### b\n\nTwo.\n"
	for file, want := range map[string]string{
		fresh: "[]", strings.ReplaceAll(fresh, "\n", "\r\n") + "\r\n": "[]", strings.TrimSpace(fresh): "[]",
		strings.Replace(fresh, "One", "Uno", 1):             "[{changed Tools: a [Uno.] [One.]}]",
		strings.Replace(fresh, "### b", "### c", 1):         "[{added Tools: b [] []} {removed Tools: c [] []}]",
		"# T\n\n## Tools\n\n### b\n\nTwo.\n\n### a\n\nOne.": "[{moved Tools: a [] []}]",
		fresh + "\n### b\n\nTwo.\n":                         "[{removed Tools: b [] []}]",
	} {
		if got := fmt.Sprint(Differences(file, fresh)); got != want {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}
