package schema

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// sketch writes a node in a TypeScript-like notation; @N is a return to node N.
func sketch(s *Shape, at int, open ...int) string {
	if slices.Contains(open, at) {
		return fmt.Sprintf("@%d", at)
	}
	node, open := s.Nodes[at], append(open, at)
	var parts []string
	for _, option := range node.Options {
		parts = append(parts, strings.TrimSpace(option.Value+" "+option.Title))
	}
	for _, field := range node.Fields {
		mark := map[bool]string{true: ":", false: "?:"}[field.Required]
		parts = append(parts, field.Name+mark+sketch(s, field.Node, open...))
	}
	for _, child := range slices.Concat(node.Prefix, node.Variants) {
		parts = append(parts, sketch(s, child, open...))
	}
	if node.Rest != nil {
		parts = append(parts, "..."+sketch(s, *node.Rest, open...))
	}
	text := string(node.Kind)
	if parts != nil {
		text += "(" + strings.Join(parts, ", ") + ")"
	}
	if node.Nullable && node.Kind != Null {
		text += "|null"
	}
	if node.Default != "" {
		text += "=" + node.Default
	}
	if node.Note != "" {
		text += "!"
	}
	return text
}

func TestResolve(t *testing.T) {
	for _, c := range []struct{ name, schema, want string }{
		{"true", `true`, `any`},
		{"unreadable", `{"type":`, `any!`},
		{"property order", `{"properties":{"z":{"type":"string"},"1":true,"a":false},"required":["1","x"]}`, `object(z?:string, 1:any, x:any)`},
		{"literal default", `{"type":"number","default":1.0}`, `number=1.0`},
		{"literal enum", `{"enum":[9007199254740993, {"b": 1, "a": 2}, 9007199254740993]}`, `enum(9007199254740993, {"b":1,"a":2})`},
		{"null in anyOf", `{"anyOf":[{"type":"string"},{"type":"null"}],"default":null}`, `string|null=null`},
		{"null in type", `{"type":["null","integer"]}`, `integer|null`},
		{"nullable keyword", `{"type":"string","nullable":true}`, `string|null`},
		{"null in enum", `{"type":["string","null"],"enum":["a",null]}`, `enum("a")|null`},
		{"only null", `{"type":"null"}`, `null`},
		{"list of types", `{"type":["string","array","null"],"items":{"type":"string"}}`, `union(string, array(...string))|null`},
		{"titled enum", `{"oneOf":[{"const":"a","title":"Ay"},{"const":"b","title":"Bee"}]}`, `enum("a" Ay, "b" Bee)`},
		{"enumNames", `{"enum":["a","b"],"enumNames":["Ay"]}`, `enum("a" Ay, "b")`},
		{"escaped ref", `{"$ref":"#/x/a~1b%20c/0","x":{"a/b c":[{"type":"boolean"}]}}`, `boolean`},
		{"anchor", `{"$ref":"#n","$defs":{"x":{"$anchor":"n","type":"number"}}}`, `number`},
		{"ref to a nested $id", `{"items":{"$ref":"Leaf"},"$defs":{"x":{"$id":"Leaf","type":"number"}}}`, `array(...number)`},
		{
			"pointer under a nested $id",
			`{"$defs":{"x":{"type":"string"}},"items":{"$id":"urn:inner","$defs":{"x":{"type":"number"}},"items":{"$ref":"#/$defs/x"}}}`,
			`array(...array(...number))`,
		},
		{"pointer past a nested $id", `{"$defs":{"x":{"type":"string"}},"items":{"$id":"inner","$ref":"#/$defs/x"}}`, `array(...string)`},
		{"sibling overrides ref", `{"$ref":"#/$defs/x","default":2,"$defs":{"x":{"type":"number","default":1}}}`, `number=2`},
		{"dangling ref", `{"properties":{"a":{"$ref":"#/no"},"b":{"type":"string"}}}`, `object(a?:any!, b?:string)`},
		{"remote ref", `{"$ref":"https://schemas.example/a.json"}`, `any!`},
		{"recursion", `{"properties":{"next":{"$ref":"#"}}}`, `object(next?:@0)`},
		{"ref loop", `{"$ref":"#/$defs/a","$defs":{"a":{"$ref":"#/$defs/a"}}}`, `any!`},
		{
			"allOf merges fields",
			`{"allOf":[{"properties":{"a":{"type":"number"}}},{"properties":{"a":{"type":"integer"},"b":true},"required":["a"]}]}`,
			`object(a:integer, b?:any)`,
		},
		{"allOf narrows enum", `{"allOf":[{"enum":[1,2,3]},{"enum":[3,2]}]}`, `enum(2, 3)`},
		{"contradiction", `{"allOf":[{"type":"string"},{"type":"number"}]}`, `any!`},
		{
			"variants share fields",
			`{"properties":{"id":true},"default":{},"oneOf":[{"properties":{"a":true}},{"properties":{"b":true}}]}`,
			`union(object(id?:any, a?:any), object(id?:any, b?:any))={}`,
		},
		{"constraint is no union", `{"properties":{"a":true},"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `object(a?:any)`},
		{"tuple", `{"prefixItems":[{"type":"string"}],"items":{"type":"number"}}`, `array(string, ...number)`},
		{"draft-07 tuple", `{"items":[{"type":"string"},{"type":"boolean"}]}`, `array(string, boolean)`},
		{"map", `{"additionalProperties":{"type":"integer"}}`, `object(...integer)`},
		{"map with required keys", `{"required":["a"],"additionalProperties":{"type":"integer"}}`, `object(a:integer, ...integer)`},
		{"patterned map", `{"patternProperties":{"^x":{"type":"string"}},"additionalProperties":false}`, `object(...string)`},
		{"free object", `{"type":"object"}`, `object(...any)`},
		{"no arguments", `{"type":"object","properties":{}}`, `object`},
		{"no arguments behind a ref", `{"$ref":"#/$defs/x","$defs":{"x":{"type":"object","properties":{}}}}`, `object`},
		{"empty properties", `{"properties":{"a":{"type":"object","properties":{}}}}`, `object(a?:object(...any))`},
		{"empty properties of items", `{"items":{"properties":{},"required":["id"]}}`, `array(...object(id:any, ...any))`},
		{"empty properties beside others", `{"items":{"properties":{},"allOf":[{"properties":{"a":true}}]}}`, `array(...object(a?:any))`},
		{"empty and closed", `{"items":{"properties":{},"additionalProperties":false}}`, `array(...object)`},
		{"empty and unevaluated", `{"items":{"properties":{},"unevaluatedProperties":false}}`, `array(...object)`},
		{"empty and bounded", `{"items":{"properties":{},"maxProperties":0}}`, `array(...object)`},
		{"closed object", `{"type":"object","additionalProperties":{"not":{}}}`, `object`},
		{"mistyped keywords", `{"type":7,"properties":[],"required":"a","enum":{},"anyOf":1,"$ref":2}`, `object`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := sketch(Resolve([]byte(c.schema)), 0); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestResolveKeepsAnnotations(t *testing.T) {
	shape := Resolve([]byte(`{"description":"outer","anyOf":[{"$ref":"#/$defs/Key"},{"type":"integer"}],
		"$defs":{"Key":{"type":"string","title":"A key","format":"password","deprecated":true}}}`))
	key := shape.Nodes[shape.Nodes[0].Variants[0]]
	if key.Name != "Key" || key.Title != "A key" || key.Format != "password" || !key.Secret || !key.Deprecated {
		t.Errorf("the variant lost annotations: %+v", key)
	}
	if shape.Nodes[0].Description != "outer" || key.Description != "" {
		t.Errorf("the description belongs to the union alone: %+v", shape.Nodes)
	}
}

func TestResolveFindsFilesAndLongText(t *testing.T) {
	for keywords, want := range map[string]string{
		`"contentEncoding":"base64"`: "base64 false", `"format":"byte"`: "base64 false", `"format":"binary"`: "base64 false",
		`"format":"base64url"`: "base64url false", `"contentMediaType":"image/png"`: "base64 false",
		`"contentMediaType":"text/markdown"`: " true", `"maxLength":10000`: " true", `"maxLength":255`: " false",
	} {
		node := Resolve([]byte(`{"anyOf":[{"type":"string",` + keywords + `},{"type":"null"}]}`)).Nodes[0]
		if got := fmt.Sprintf("%s %t", node.Encoding, node.Long); got != want {
			t.Errorf("%s: got %q, want %q", keywords, got, want)
		}
	}
}
