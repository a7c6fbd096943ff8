package schema

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

func requiredField(schema string) []byte {
	return []byte(`{"type":"object","required":["a"],"properties":{"a":` + schema + `}}`)
}

var demandingFields = []string{
	`{"type":"integer","exclusiveMinimum":10,"multipleOf":7}`,
	`{"type":"integer","maximum":-3,"multipleOf":1.5}`,
	`{"type":"integer","minimum":18446744073709551614}`,
	`{"type":"integer","minimum":5,"default":0}`,
	`{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":0.01}`,
	`{"type":"number","minimum":5,"exclusiveMinimum":true}`,
	`{"type":"string","minLength":30}`,
	`{"type":"string","maxLength":2}`,
	`{"type":"string","pattern":"^[A-Z]{3}-\\d{2,}(\\.\\w+)?$","minLength":12,"maxLength":12}`,
	`{"type":"string","pattern":"^#(?:[0-9a-f]{3}){1,2}$"}`,
	`{"type":"string","pattern":"^sk-","minLength":20}`,
	`{"type":"string","format":"email","pattern":"^(?!\\.)[a-z0-9]+@.+$"}`,
	`{"type":"string","allOf":[{"pattern":"^ab.*"},{"pattern":".*yz$"}]}`,
	`{"type":"object","required":["x"],"additionalProperties":{"type":"number"}}`,
	`{"enum":["a","b"],"not":{"const":"a"}}`,
	`{"type":"array","minItems":3,"uniqueItems":true,"items":{"type":"integer","minimum":0,"maximum":2}}`,
	`{"type":"array","minItems":2,"uniqueItems":true,"items":{"required":["id"],"properties":{"id":{"type":"string","format":"uuid"}}}}`,
	`{"type":"array","prefixItems":[{"type":"boolean"},{"const":2}],"items":false}`,
	`{"type":"array","items":{"$ref":"#"}}`,
	`{"anyOf":[{"$ref":"#"},{"type":"null"}]}`,
	`{"oneOf":[{"$ref":"#"},{"type":"integer"}]}`,
	`{"type":"object","minProperties":2,"propertyNames":{"pattern":"^x-[a-z]+$"},"additionalProperties":{"type":"integer"}}`,
	`{"type":"object","propertyNames":{"enum":["eu","us"]},"additionalProperties":{"type":"number"}}`,
	`{"properties":{"x":{"type":"integer"},"y":{"type":"string"}},"oneOf":[{"required":["x"]},{"required":["y"]}]}`,
	`{"properties":{"x":{"type":"integer"},"y":{"type":"string"}},"required":["x"],"dependentRequired":{"x":["y"]}}`,
	`{"properties":{"x":{"const":1},"y":{"type":"string"}},"required":["x"],"if":{"required":["x"]},"then":{"required":["y"]}}`,
	`{"oneOf":[{"properties":{"x":{"type":"string"}},"additionalProperties":false},{"properties":{"y":true},"additionalProperties":false}]}`,
}

func TestExampleValidates(t *testing.T) {
	var schemas [][]byte
	for _, field := range demandingFields {
		schemas = append(schemas, requiredField(field))
	}
	for format := range formatSamples {
		schemas = append(schemas, requiredField(`{"type":"string","format":"`+format+`"}`))
	}
	for _, schema := range slices.Concat(schemas, generatedSchemas(t)) {
		example := Example(schema)
		if problems := slices.DeleteFunc(Validate(schema, example), Problem.unchecked); len(problems) > 0 {
			t.Errorf("%s gave %s: %v", schema, example, problems)
		}
	}
}

func TestExampleChoosesItsFields(t *testing.T) {
	for schema, want := range map[string]string{
		`{"required":["a"],"properties":{"a":{"type":"number","default":2.0},"b":{"examples":["Oslo"]},"c":{"type":"string"}}}`:                      `{"a":2.0,"b":"Oslo"}`,
		`{"properties":{"a":{"type":["integer","null"],"default":null},"b":{"type":"string","deprecated":true}}}`:                                    `{"a":1}`,
		string(requiredField(`{"type":"string","contentMediaType":"application/json","contentSchema":{"type":"array","items":{"type":"integer"}}}`)): `{"a":"[1]"}`,
		`{"type":"object"}`: `{}`,
		``:                  `{}`,
	} {
		if got := string(Example([]byte(schema))); got != want {
			t.Errorf("%s gave %s, want %s", schema, got, want)
		}
	}
}

func generatedSchemas(t testing.TB) (schemas [][]byte) {
	t.Helper()
	raw, err := os.ReadFile("testdata/forms.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, schema := range gjson.GetBytes(raw, "#.inputSchema").Array() {
		schemas = append(schemas, []byte(schema.Raw))
	}
	return schemas
}

func FuzzResolveAndExample(f *testing.F) {
	for _, field := range demandingFields {
		f.Add(requiredField(field))
	}
	for _, schema := range generatedSchemas(f) {
		f.Add(schema)
	}
	f.Add([]byte(`{"$id":"urn:a","$ref":"b#n","$defs":{"b":{"$id":"b","$anchor":"n","items":{"$ref":"#"}}}}`))
	f.Fuzz(func(t *testing.T, schema []byte) {
		if shape := Resolve(schema); !indexesAreSound(shape) {
			t.Errorf("unsound shape %+v", shape)
		}
		if example := Example(schema); !json.Valid(example) {
			t.Errorf("the example is not JSON: %s", example)
		}
	})
}
