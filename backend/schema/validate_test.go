package schema

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func report(schema, instance string) string {
	var lines []string
	for _, problem := range Validate([]byte(schema), []byte(instance)) {
		lines = append(lines, strings.TrimSpace(problem.Pointer+" "+problem.Message))
	}
	return strings.Join(lines, "; ")
}

func TestValidate(t *testing.T) {
	const tagged = `{"oneOf":[{"properties":{"k":{"const":"a"}}},{"properties":{"k":{"const":"b"}},"required":["x","y"]}]}`
	for _, c := range []struct{ name, schema, instance, want string }{
		{"missing field", `{"properties":{"o":{"required":["a/b"]}}}`, `{"o":{}}`, `/o/a~1b Required`},
		{"extra field", `{"additionalProperties":false}`, `{"x":1}`, `/x Not in the schema`},
		{"item", `{"items":{"type":"integer"}}`, `[1.0,"2"]`, `/1 Must be an integer`},
		{"exact bound", `{"maximum":9007199254740992}`, `9007199254740993`, `Must be at most 9007199254740992`},
		{"fraction", `{"exclusiveMinimum":0.25}`, `0`, `Must be more than 0.25`},
		{"enum", `{"enum":["a",1]}`, `2`, `Must be "a" or 1`},
		{"format", `{"format":"email"}`, `"x"`, `Must be a valid email`},
		{"unknown format", `{"format":"uint64"}`, `1`, ``},
		{"optional's own rule", `{"anyOf":[{"type":"string","minLength":2},{"type":"null"}]}`, `"x"`, `Must have at least 2 characters`},
		{"no branch fits", `{"anyOf":[{"type":"string"},{"type":"null"}]}`, `1`, `Must be a string or null`},
		{"branch by tag", tagged, `{"k":"b"}`, `/x Required; /y Required`},
		{"nullable keyword", `{"type":"string","nullable":true}`, `null`, ``},
		{"undeclared draft-07", `{"items":[{"type":"string"}]}`, `[1]`, `/0 Must be a string`},
		{"lookahead", `{"pattern":"^(?!x)","maxLength":1}`, `"ab"`, `Must have at most 1 character`},
		{"no schema", ``, `{}`, ``},
		{"syntax", `true`, "{\n\"a\":}", `Not valid JSON on line 2: invalid character '}' looking for beginning of value`},
		{"empty", `true`, ``, `Not valid JSON on line 1: unexpected end of JSON input`},
		{"dangling ref", `{"$ref":"#/no"}`, `1`, `Not checked: the schema refers to #/no, which it does not contain`},
		{"invalid schema", `{"minLength":"x"}`, `1`, `Not checked: the schema is invalid at #/minLength`},
		{"absurd number", `{"minimum":0}`, `1e999999999`, `Not checked: the validator cannot handle this schema or value`},
		{"blow-up", chain(60, `{"allOf":[NEXT,NEXT]}`), `"x"`, `Not checked: the schema is too complex`},
		{
			"blow-up in draft-07",
			`{"$schema":"http://json-schema.org/draft-07/schema#",` + chain(60, `{"allOf":[NEXT,NEXT]}`)[1:], `"x"`,
			`Not checked: the schema is too complex`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := report(c.schema, c.instance); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestValidateReadsNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(path, []byte(`{"type":"string"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := report(fmt.Sprintf(`{"$ref":%q}`, "file://"+filepath.ToSlash(path)), `1`); !strings.HasSuffix(got, "which is not fetched") {
		t.Errorf("got %q", got)
	}
}

func TestGeneratedSchemas(t *testing.T) {
	raw, err := os.ReadFile("testdata/forms.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name, Sent  string
		InputSchema json.RawMessage
	}
	if err := json.Unmarshal(raw, &cases); err != nil {
		t.Fatal(err)
	}
	faulty := map[string]string{
		"openapi-dangling-ref":   "Not checked: the schema refers to #/components/schemas/Item, which it does not contain",
		"raw-mode-sends-invalid": "/count Must be an integer; /name Required; /surprise Not in the schema",
	}
	for _, c := range cases {
		if got := report(string(c.InputSchema), c.Sent); got != faulty[c.Name] {
			t.Errorf("%s: got %q, want %q", c.Name, got, faulty[c.Name])
		}
		if got := sketch(Resolve(c.InputSchema), 0); strings.Contains(got, "!") != (c.Name == "openapi-dangling-ref") {
			t.Errorf("%s resolved to %s", c.Name, got)
		}
	}
}
