package check_test

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func TestARawErrorIsToldFromARefusal(t *testing.T) {
	const internal = "[internal-error]"
	for _, c := range []struct{ tool, said, want string }{
		{"get", "Cannot read properties of undefined (reading 'name')", internal},
		{"get", "Error executing tool get: 'NoneType' object is not subscriptable", internal},
		{"get", "Error calling tool 'get': 'email'", internal},
		{"get", "Error executing tool get", internal},
		{"get", "MCP error -32603: Internal error", internal},
		{"get", "time data 'x' does not match format '%Y'", internal},
		{"get", `near "Brien": syntax error`, internal},
		{"get", "panic: runtime error: index out of range [3]", internal},
		{"get", "Output validation error: 'total' is a required property", "[broken-output-schema]"},
		{"get", "Unsupported sort: rating", "[valid-input-refused]"},
		{"get", "There is no such order.", "[]"},
		{"get", "Error executing tool get: No order 'A-1'.", "[]"},
		{"get", "That is no date: time data 'x' does not match format '%Y'", "[]"},
		{"get", "ENOENT: no such file or directory, open 'a'", "[]"},
		{"get", "No hit for TypeError in the log", "[]"}, // which it was asked for
		{"get", "Unexpected error in get; see server log", internal},
		{"gene", "Reduce of empty array with no initial value", internal},
		{"get", `"x" is not a user. Try "ann"`, "[]"},
		{"get", "Could not convert argument 'lines' with value 'a' to type <class 'int'>.", "[]"},
		{"run_sql", `near "Brien": syntax error`, "[]"},
		{"parse_json", "Unexpected end of JSON input", "[]"},
	} {
		description := map[string]string{"run_sql": "Runs SQL.", "gene": "Mean gene expression, by a formula."}[c.tool]
		tool := registry.ParseJSON(registry.Tool, fmt.Sprintf(`[{"name":%q,"description":%q,"inputSchema":{"type":"object","properties":{"query":{}}}}]`, c.tool, description)).Definitions[0]
		reply := &wire.Reply{Value: gjson.Parse(`{"isError":true,"content":[{"type":"text","text":` + wire.Quote(c.said) + `}]}`)}
		findings := check.NewJudge(tool, func(text string) string { return text }).Answer(`{"q":"TypeError in the log"}`, reply)
		if got := fmt.Sprint(xslices.Map(findings, func(finding check.Finding) string { return finding.Rule })); got != c.want {
			t.Errorf("%s says %q: got %s, want %s", c.tool, c.said, got, c.want)
		}
	}
}
