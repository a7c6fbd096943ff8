package registry_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
)

func TestLabels(t *testing.T) {
	for entry, want := range map[string]string{
		`{"name":"a","title":"Title","annotations":{"title":"Other"}}`: "Title",
		`{"name":"a","title":"","annotations":{"title":"Other"}}`:      "Other",
		`{"name":"read_text_file"}`:                                    "Read Text File",
		`{"name":"READ_TEXT_FILE"}`:                                    "Read Text File",
		`{"name":"get-sum"}`:                                           "Get Sum",
		`{"name":"fetchHTMLPage"}`:                                     "Fetch HTML Page",
		`{"name":"listIDs"}`:                                           "List IDs",
		`{"name":"s3.putV2Object"}`:                                    "S3 Put V2 Object",
		`{"name":"読む"}`:                                                "読む",
		`{"name":"__"}`:                                                "__",
	} {
		if got := registry.Parse(registry.Tool, []gjson.Result{gjson.Parse(entry)}).Definitions[0].Label; got != want {
			t.Errorf("%s is labelled %q, not %q", entry, got, want)
		}
	}
}

func TestOddToolsAreFlaggedAndKept(t *testing.T) {
	const entries = `[{"name":"sound","inputSchema":{"z":1.0},"annotations":{"destructiveHint":true}},{"name":"true","inputSchema":true},` +
		`{"name":"hint","inputSchema":{},"annotations":{"readOnlyHint":"yes"}},{"name":"twin","inputSchema":{}},{"name":"twin","inputSchema":{}},null]`
	list := registry.Parse(registry.Tool, gjson.Parse(entries).Array())
	if list.JSON() != entries || !list.Find("sound").Destructive || list.Find("hint").ReadOnly {
		t.Fatalf("%s", list.JSON())
	}
	for i, definition := range list.Definitions {
		if flagged := len(definition.Problems) > 0; flagged != (i > 0) {
			t.Errorf("%s has the problems %q", definition.Raw, definition.Problems)
		}
	}
}

// The cases are from RFC 6570, section 3.2, but for the last two.
func TestTemplatesExpand(t *testing.T) {
	const values = `{"var":"value","hello":"Hello World!","path":"/foo/bar","list":["red","green"],"keys":{"semi":";"},"empty":"","word":"é😀","n":1.0}`
	for template, want := range map[string]string{
		"{hello}": "Hello%20World%21", "{+path}/here": "/foo/bar/here", "{#hello}": "#Hello%20World!", "{var:3}": "val",
		"{/list*}": "/red/green", "{?list,undef,empty}": "?list=red,green&empty=", "{;keys*}": ";semi=%3B", "X{.var}": "X.value",
		"{word}": "%C3%A9%F0%9F%98%80", "{n}": "1.0",
	} {
		if got, err := registry.Expand(template, values); err != nil || got != want {
			t.Errorf("%s gave %s, %v; want %s", template, got, err, want)
		}
	}
	if broken := registry.Parse(registry.Template, gjson.Parse(`[{"uriTemplate":"a://{open"}]`).Array()); len(broken.Definitions[0].Problems) != 1 {
		t.Error("an unclosed expression was not flagged")
	}
}

func TestNamelessEntriesAreNotDuplicates(t *testing.T) {
	for _, definition := range registry.Parse(registry.Tool, gjson.Parse(`[{"inputSchema":{"type":"object"}},{"inputSchema":{"type":"object"}}]`).Array()).Definitions {
		if len(definition.Problems) != 1 {
			t.Errorf("want only the missing name, got %q", definition.Problems)
		}
	}
}
