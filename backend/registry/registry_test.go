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
