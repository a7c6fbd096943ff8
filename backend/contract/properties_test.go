package contract_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchbay/backend/contract"
	"patchbay/backend/wire"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// sample is one schema, the same written another way, and a narrower one.
type sample struct{ plain, rewritten, narrower string }

var leaves = []sample{
	{`{"type":"number"}`, `{"allOf":[{"type":["number","string"]},{"type":"number"}]}`, `{"type":"integer"}`},
	{`{"type":["string","null"]}`, `{"anyOf":[{"type":"null"},{"$ref":"#/$defs/text"}]}`, `{"type":"string"}`},
	{`{"enum":["a","b",3]}`, `{"oneOf":[{"const":3},{"enum":["b","a"]}]}`, `{"enum":["a",3]}`},
	{`{"type":"string","maxLength":9}`, `{"$ref":"#/$defs/text","maxLength":9.0}`, `{"type":"string","maxLength":8}`},
	{`{"type":"number","minimum":0}`, `{"minimum":0e0,"type":"number"}`, `{"type":"number","exclusiveMinimum":0}`},
	{`{"type":"string"}`, `{"$ref":"#/$defs/text"}`, `{"type":"string","format":"uri"}`},
	{`{}`, `true`, `{"type":"boolean"}`},
}

func draw(t *rapid.T, depth int) sample {
	if depth == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "leaf")
	}
	a, b := draw(t, depth-1), draw(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	form := rapid.SampledFrom([][2]string{
		{`{"type":"object","properties":{"a":%s,"b":%s},"required":["b"]}`, `{"allOf":[{"properties":{"b":%[2]s},"required":["b"]},{"properties":{"a":%[1]s}}]}`},
		{`{"type":"array","prefixItems":[%s],"items":%s}`, `{"items":[%s],"additionalItems":%s}`},
		{`{"anyOf":[{"items":%s},{"additionalProperties":%s}]}`, `{"oneOf":[{"additionalProperties":%[2]s},{"items":%[1]s}]}`},
		{
			`{"oneOf":[{"properties":{"is":{"const":1},"v":%s}},{"properties":{"is":{"const":2},"v":%s}}]}`,
			`{"anyOf":[{"properties":{"v":%[2]s,"is":{"enum":[2]}}},{"properties":{"v":%[1]s,"is":{"enum":[1]}}}]}`,
		},
	}).Draw(t, "form")
	return sample{fmt.Sprintf(form[0], a.plain, b.plain), fmt.Sprintf(form[1], a.rewritten, b.rewritten), fmt.Sprintf(form[0], a.narrower, b.plain)}
}

func compare(member, before, after string) []contract.Change {
	root := func(schema string) string {
		return wire.Object("properties", wire.Object("value", schema, "again", `{"$ref":"#"}`), "$defs", `{"text":{"type":"string"}}`)
	}
	return contract.Compare(tool(member, root(before)), tool(member, root(after)))
}

func TestARewriteIsNoChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := draw(t, rapid.IntRange(0, 4).Draw(t, "depth"))
		changes := slices.Concat(compare("inputSchema", s.plain, s.plain), compare("inputSchema", s.plain, s.rewritten), compare("outputSchema", s.rewritten, s.plain))
		if len(changes) > 0 {
			t.Fatal(changes)
		}
	})
}

func TestWideningMirrorsNarrowingAndOutputsMirrorInputs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := draw(t, rapid.IntRange(0, 4).Draw(t, "depth"))
		narrowing := compare("inputSchema", s.rewritten, s.narrower)
		if len(narrowing) != 1 || narrowing[0].Class != contract.Breaking {
			t.Fatal(narrowing)
		}
		widen := strings.NewReplacer("narrowed", "widened", "added", "removed").Replace
		flip := strings.NewReplacer("breaking", "compatible").Replace
		asOutput := strings.NewReplacer("input", "output").Replace
		for _, c := range [][2]string{
			{brief(compare("inputSchema", s.narrower, s.rewritten)), flip(widen(brief(narrowing)))},
			{brief(compare("outputSchema", s.rewritten, s.narrower)), asOutput(flip(brief(narrowing)))},
			{brief(compare("outputSchema", s.narrower, s.rewritten)), asOutput(widen(brief(narrowing)))},
		} {
			if c[0] != c[1] {
				t.Fatalf("got %s, want %s", c[0], c[1])
			}
		}
	})
}
