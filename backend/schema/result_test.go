package schema

import (
	"slices"
	"testing"
)

func TestValidateResult(t *testing.T) {
	const totals = `{"properties":{"totals":{"items":{"type":"number"}}}}`
	for _, c := range []struct {
		schema, structured string
		want               []Problem
	}{
		{"", "", nil},
		{totals, `{"totals":[1]}`, nil},
		{totals, `{"totals":[1,"2"]}`, []Problem{{"/totals/1", "Must be a number"}}},
		{totals, "", []Problem{{"", "The result has no structuredContent"}}},
		{`{"$ref":"#/gone"}`, `{}`, nil},
		{`{"$ref":"#/gone"}`, "", nil},
	} {
		if got := ValidateResult(c.schema, c.structured); !slices.Equal(got, c.want) {
			t.Errorf("%s against %s: got %v, want %v", c.structured, c.schema, got, c.want)
		}
	}
}
