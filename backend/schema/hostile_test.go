package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func joined(n int, each func(int) string) string {
	parts := make([]string, n)
	for at := range parts {
		parts[at] = each(at)
	}
	return strings.Join(parts, ",")
}

// chain is a schema of n definitions, where NEXT in each refers to the following one.
func chain(n int, definition string) string {
	return `{"$ref":"#/$defs/0","$defs":{` + joined(n, func(at int) string {
		return fmt.Sprintf(`"%d":%s`, at, strings.ReplaceAll(definition, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/%d"}`, at+1)))
	}) + fmt.Sprintf(`,"%d":{"type":"string"}}}`, n)
}

func indexesAreSound(s *Shape) bool {
	for _, node := range s.Nodes {
		children := slices.Concat(node.Prefix, node.Variants)
		for _, field := range node.Fields {
			children = append(children, field.Node)
		}
		if node.Rest != nil {
			children = append(children, *node.Rest)
		}
		if node.Kind == "" || slices.ContainsFunc(children, func(at int) bool { return at < 0 || at >= len(s.Nodes) }) {
			return false
		}
	}
	return len(s.Nodes) > 0
}

// Unmetered, most of these would outlast the test's timeout.
func TestHostileSchemasEnd(t *testing.T) {
	for name, schema := range map[string]string{
		"doubling allOf":      chain(60, `{"allOf":[NEXT,NEXT]}`),
		"doubling anyOf":      chain(60, `{"anyOf":[NEXT,NEXT]}`),
		"doubling properties": chain(60, `{"properties":{"a":NEXT,"b":NEXT},"required":["a","b"]}`),
		"long chain":          chain(20_000, `NEXT`),
		"deep nesting":        strings.Repeat(`{"items":`, 100_000) + `true` + strings.Repeat(`}`, 100_000),
		"product of unions": `{"allOf":[` + joined(30, func(at int) string {
			return fmt.Sprintf(`{"oneOf":[{"properties":{"a%d":true}},{"properties":{"b%[1]d":true}}]}`, at)
		}) + `]}`,
		"copied description": `{"$defs":{"x":{"description":"` + strings.Repeat("x", 100_000) + `"}},"properties":{` +
			joined(10_000, func(at int) string { return fmt.Sprintf(`"p%d":{"$ref":"#/$defs/x","title":"t"}`, at) }) + `}}`,
	} {
		t.Run(name, func(t *testing.T) {
			shape := Resolve([]byte(schema))
			encoded, err := json.Marshal(shape)
			if err != nil || len(encoded) > 16<<20 || !indexesAreSound(shape) {
				t.Errorf("unsound shape of %d bytes: %v", len(encoded), err)
			}
			shape.Ports()
			if example := Example([]byte(schema)); !json.Valid(example) {
				t.Errorf("the example is not JSON: %.200s", example)
			}
			if problems := Validate([]byte(schema), []byte(`{"a":1}`)); len(problems) == 0 && name != "copied description" {
				t.Error("an invalid or unchecked value passed in silence")
			}
		})
	}
}

func anySchema(t *rapid.T, depth int) string {
	leaves := []string{
		`true`, `false`, `{}`, `3`, `{"type":"string","format":"password"}`, `{"type":["integer","null"],"default":1.0}`,
		`{"enum":["a",1,null]}`, `{"const":"a"}`, `{"$ref":"#"}`, `{"$ref":"#/properties/a"}`, `{"$ref":"#/anyOf/0"}`,
	}
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "leaf") == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "schema")
	}
	keywords := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{
		`"properties":{"a":X,"b":X}`, `"required":["a"]`, `"additionalProperties":X`, `"items":X`, `"prefixItems":[X,X]`,
		`"anyOf":[X,X]`, `"oneOf":[X,{"type":"null"}]`, `"allOf":[X,X]`, `"type":["object","array"]`, `"nullable":true`,
	}), 1, 3, rapid.ID).Draw(t, "keywords")
	pieces := strings.Split("{"+strings.Join(keywords, ",")+"}", "X")
	for at := range pieces[1:] {
		pieces[at] += anySchema(t, depth-1)
	}
	return strings.Join(pieces, "")
}

func TestAnySchemaGivesAUsableShape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		schema := []byte(anySchema(t, 3))
		shape := Resolve(schema)
		if !indexesAreSound(shape) {
			t.Fatalf("unsound shape %+v", shape)
		}
		if !json.Valid(shape.Defaults()) {
			t.Fatalf("defaults are not JSON: %s", shape.Defaults())
		}
		text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"1.0", "null", "true", "[1]", " 2"})).Draw(t, "text")
		literal, err := shape.Root().Literal("a", text)
		if err != nil {
			return
		}
		var decoded string
		if string(literal) != text && (json.Unmarshal(literal, &decoded) != nil || decoded != text) {
			t.Fatalf("%q became %s", text, literal)
		}
		for _, problem := range Validate(schema, fmt.Appendf(nil, `{"a":%s}`, literal)) {
			if problem.Message == "" || strings.HasPrefix(problem.Message, "Not valid JSON") {
				t.Fatalf("bad problem %+v", problem)
			}
		}
	})
}
