package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const closed = `"type":"object","additionalProperties":false`

func tool(name, description, inputSchema string) string {
	return wire.Object("name", wire.Quote(name), "description", description, "inputSchema", cmp.Or(inputSchema, `{"type":"object","properties":{}}`))
}

func named(name string) string      { return tool(name, `"Brews tea."`, "") }
func nameOf(length int) string      { return named(strings.Repeat("n", length)) }
func described(raw string) string   { return tool("brew", raw, "") }
func top(keywords string) string    { return tool("brew", `"Brews tea."`, "{"+keywords+"}") }
func textOfLength(n int) string     { return wire.Quote(strings.Repeat("é", n)) }
func tools(count int) string        { return numbered(count, named("t%d")) }
func giving(output string) string   { return wire.Set(named("brew"), "outputSchema", output) }
func taking(schema string) string   { return defining(schema, "") }
func enumOf(count int) string       { return `{"enum":[` + numbered(count, `"v%d"`) + `]}` }
func propertiesOf(count int) string { return top(`"properties":{` + numbered(count, `"p%d":{}`) + `}`) }

// defining is a tool with the one argument x, and the definition d.
func defining(schema, definition string) string {
	if definition != "" {
		definition = `,"$defs":{"d":` + definition + `}`
	}
	return top(closed + `,"properties":{"x":` + schema + `},"required":["x"]` + definition)
}

func numbered(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func nested(levels int) string {
	return taking(strings.Repeat(`{"type":"object","properties":{"x":`, levels) + `{"type":"string"}` + strings.Repeat("}}", levels))
}

func check(entries string, hosts ...string) []Finding {
	return Check(registry.ParseJSON(registry.Tool, "["+entries+"]"), "teashop", hosts)
}

func TestEachRuleFiresAtItsPathAndNotOnANearMiss(t *testing.T) {
	const x, ref = "inputSchema/properties/x", `{"$ref":"#/$defs/d"}`
	rootChoice, innerChoice := top(`"oneOf":[{}]`), taking(`{"oneOf":[{}]}`)
	tuple, list := taking(`{"items":[{}]}`), taking(`{"items":{},"prefixItems":[{}]}`)
	open, shut := taking(`{"type":["object","null"],"additionalProperties":true}`), taking("{"+closed+"}")
	loop := func(next, required string) string {
		return defining(ref, `{"properties":{"next":`+next+`},"required":[`+required+`]}`)
	}
	// The path at which the rule fires, the tools on which it does, and near misses.
	cases := map[string][]string{
		"claude-dot-in-name":             {"name", named("tea.brew"), named("tea-brew_2")},
		"claude-name-over-64":            {"name", nameOf(65), nameOf(64)},
		"claude-prefixed-name-over-128":  {"name", nameOf(115), nameOf(114)},
		"claude-property-key-pattern":    {"inputSchema/properties/a[b~1c]", top(`"properties":{"a[b/c]":{}}`), top(`"properties":{"a.b":{"properties":{"a[b]":{}}}}`)},
		"claude-root-combinator":         {"inputSchema/oneOf", rootChoice, innerChoice},
		"claude-code-root-combinator":    {"inputSchema/oneOf", rootChoice, innerChoice},
		"claude-long-description":        {"description", described(textOfLength(4097)), described(textOfLength(4096))},
		"claude-draft-07-tuple":          {x + "/items", tuple, list},
		"claude-boolean-property-schema": {x, taking("true"), taking(`{"additionalProperties":true}`)},

		"claude-strict-over-20-tools":    {"tools", tools(21), tools(20)},
		"claude-strict-optional-over-24": {"tools", propertiesOf(12) + "," + propertiesOf(13), propertiesOf(12) + "," + propertiesOf(12) + "," + taking("{}")},
		"claude-strict-unions-over-16":   {"tools", strings.Repeat(open+",", 16) + taking(`{"anyOf":[{}]}`), strings.Repeat(open+",", 16) + shut},
		"claude-strict-open-object":      {x, open, shut},
		"claude-strict-min-items":        {x + "/minItems", taking(`{"minItems":2}`), taking(`{"minItems":1}`)},
		"claude-strict-constraint":       {x + "/maximum", taking(`{"maximum":9}`), taking(`{"properties":{"maximum":{}},"default":{"maximum":9}}`)},
		"claude-strict-one-of":           {x + "/oneOf", innerChoice, taking(`{"anyOf":[{}]}`)},
		"claude-strict-anyof-with-type":  {x + "/anyOf", taking(`{"type":"string","anyOf":[{}]}`), taking(`{"title":"X","anyOf":[{}]}`)},
		"claude-strict-recursion":        {"inputSchema/$defs/d/properties/next/$ref", loop(ref, ""), defining(`{"anyOf":[`+ref+`,`+ref+`]}`, "{}")},
		"claude-strict-complex-enum":     {x + "/enum", taking(`{"enum":["a", [1]]}`), taking(`{"enum":["[",1,null]}`)},
		"claude-strict-format":           {x + "/format", taking(`{"format":"binary"}`), taking(`{"format":"uri"}`)},
		"claude-strict-pattern":          {x + "/pattern", taking(`{"pattern":"^\\d(?!a)"}`), taking(`{"pattern":"(?:a)\\\\b[\\b(?=]"}`)},

		"openai-over-128-tools":            {"tools", tools(129), tools(128)},
		"openai-name-characters":           {"name", named("tea brew"), named("7-teas")},
		"openai-name-over-64":              {"name", nameOf(65), nameOf(64)},
		"openai-object-without-properties": {"inputSchema", top(`"type":"object"`), taking(`{"type":"object"}`)},
		"openai-root-combinator":           {"inputSchema/not", top(`"not":{}`), innerChoice},
		"openai-pattern-unicode-property":  {x + "/pattern", taking(`{"pattern":"^[\\p{L}]+$"}`), taking(`{"pattern":"\\\\p{2}"}`)},
		"openai-codex-drops-constraints":   {x + "/minimum", taking(`{"minimum":1}`), taking(`{"minItems":1,"enum":[[1]]}`)},

		"openai-strict-optional-property":    {x + "/properties/y", taking(`{"properties":{"y":{}}}`), taking(`{"properties":{"y":{}},"required":["y"]}`)},
		"openai-strict-open-object":          {x, open, shut},
		"openai-strict-format-uri":           {x + "/format", taking(`{"format":"uri"}`), taking(`{"format":"uuid"}`)},
		"openai-strict-ref-with-siblings":    {x + "/$ref", defining(`{"$ref":"#/$defs/d","description":"X"}`, "{}"), defining(ref, "{}")},
		"openai-strict-all-of":               {x + "/allOf", taking(`{"allOf":[{}]}`), taking(`{"anyOf":[{}]}`)},
		"openai-strict-depth-over-10":        {"inputSchema" + strings.Repeat("/properties/x", 11), nested(11), nested(10)},
		"openai-strict-enum-over-1000":       {x, defining(enumOf(600), enumOf(401)), taking(enumOf(1000))},
		"openai-strict-properties-over-5000": {"inputSchema", propertiesOf(5001), propertiesOf(5000)},

		"gemini-over-512-tools":            {"tools", tools(513), tools(512)},
		"gemini-array-without-items":       {x, taking(`{"type":"array"}`), taking(`{"type":"array","items":{}}`)},
		"gemini-leading-digit":             {"name", named("7_teas"), named("_7_teas")},
		"gemini-name-characters":           {"name", named("tea/brew"), named("tea.pot:brew")},
		"gemini-name-over-64":              {"name", nameOf(65), nameOf(64)},
		"gemini-cli-prefixed-name-over-63": {"name", nameOf(52), nameOf(51)},
		"gemini-type-array":                {x + "/type", taking(`{"type":["string","null"]}`), taking(`{"type":"array"}`)},
		"gemini-anyof-with-siblings":       {x + "/anyOf", taking(`{"description":"X","anyOf":[{}]}`), taking(`{"anyOf":[{"description":"X"}]}`)},
		"gemini-non-string-enum":           {x + "/enum", taking(`{"enum":["1",6]}`), taking(`{"enum":["1", "6"]}`)},
		"gemini-const":                     {x + "/const", taking(`{"const":"EUR"}`), taking(`{"properties":{"const":{}}}`)},
		"gemini-exclusive-minimum":         {x + "/exclusiveMinimum", taking(`{"exclusiveMinimum":0}`), taking(`{"minimum":0}`)},
		"gemini-additional-properties":     {"inputSchema/additionalProperties", top(closed), giving("{" + closed + "}")},
		"gemini-ref-defs":                  {"inputSchema/$defs", defining(ref, "{}"), taking(`{"default":` + ref + `}`)},
		"gemini-required-ref-loop": {
			"inputSchema/$defs/d/properties/next/anyOf/1/$ref", loop(`{"anyOf":[{"type":"string"},`+ref+`]}`, `"next"`),
			loop(ref, ""), loop(`{"items":`+ref+`}`, `"next"`), loop(`{"anyOf":[{"type":"null"},`+ref+`]}`, `"next"`),
		},

		"vscode-over-128-tools":                  {"tools", tools(129), tools(128)},
		"vscode-array-without-items":             {x, taking(`{"type":"array"}`), taking(`{"type":"array","items":{}}`), defining(ref, `{"type":"array"}`)},
		"vscode-prefixed-name-over-64":           {"name", nameOf(53), nameOf(52)},
		"vscode-parameter-description-over-1024": {x + "/description", taking(`{"description":` + textOfLength(1025) + `}`), taking(`{"description":` + textOfLength(1024) + `}`)},
		"vscode-required-not-in-properties":      {"inputSchema/required", top(closed + `,"properties":{},"required":["y"]`), top(closed + `,"required":["y"]`)},
		"vscode-root-combinator":                 {"inputSchema/if", top(`"if":{}`), innerChoice},
		"vscode-tuple":                           {x + "/items", tuple, list},
		"vscode-no-description":                  {"description", described(""), described(`"Brews."`)},

		"cursor-server-plus-name-over-60": {"name", nameOf(54), nameOf(53)},
		"cursor-output-prefix-items": {
			"outputSchema/prefixItems", giving(`{"prefixItems":[{}],"items":false}`),
			giving(`{"prefixItems":[{}],"maxItems":1}`), taking(`{"prefixItems":[{}],"items":false}`),
		},

		"bedrock-name-over-64":      {"name", nameOf(65), nameOf(64)},
		"bedrock-name-characters":   {"name", named("tea.brew"), named("tea-brew")},
		"bedrock-empty-description": {"description", described(`""`), described("")},
	}
	if len(cases) != len(Rules) {
		t.Errorf("%d cases for %d rules", len(cases), len(Rules))
	}
	for _, rule := range Rules {
		t.Run(rule.ID, func(t *testing.T) {
			pathIn := func(entries string, hosts ...string) string {
				for _, finding := range check(entries, hosts...) {
					if finding.Rule.ID == rule.ID {
						return finding.Places[0].Path
					}
				}
				return ""
			}
			path, fires, misses := cases[rule.ID][0], cases[rule.ID][1], cases[rule.ID][2:]
			for _, host := range rule.Hosts {
				if _, err := config.FindHost(host); err != nil || pathIn(fires, host) != path {
					t.Errorf("%s: found at %q, want %q (%v)", host, pathIn(fires, host), path, err)
				}
			}
			for _, miss := range misses {
				if found := pathIn(miss, rule.Hosts...); found != "" {
					t.Errorf("fired at %s of %.200s", found, miss)
				}
			}
			others := slices.DeleteFunc(config.HostIDs(), func(host string) bool { return slices.Contains(rule.Hosts, host) })
			if pathIn(fires, others...) != "" {
				t.Error("fired for a host that was not chosen")
			}
			if rule.Reason == "" || rule.Fix == "" || rule.Source.Date == "" || !strings.HasPrefix(rule.Source.URL, "https://") {
				t.Error("a rule needs a reason, a fix and a dated source")
			}
		})
	}
}

func TestAPlainToolSuitsEveryHostButTheStrictOnes(t *testing.T) {
	hosts := slices.DeleteFunc(config.HostIDs(), func(host string) bool { return strings.HasSuffix(host, "-strict") })
	for _, finding := range check(top(`"type":"object","properties":{"tea":{"type":"string","enum":["green"]}}`), hosts...) {
		t.Errorf("%s: %v", finding.Rule.ID, finding.Places)
	}
}

func TestAToolForAppsAloneIsPassedOver(t *testing.T) {
	hidden := wire.Set(named("a.b"), "_meta", `{"ui":{"visibility":["app"]}}`)
	findings := check(hidden+","+named("c.d"), "bedrock")
	if len(findings) != 1 || findings[0].Tool != "c.d" || findings[0].Position != 1 {
		t.Errorf("got %+v", findings)
	}
}

func TestBrokenSchemasAreSurvived(t *testing.T) {
	for _, schema := range []string{
		"true", "null", `"text"`, "[]", `{"$ref":"#"}`, `{"$ref":7}`, `{"$ref":"#/nowhere"}`, `{"properties":7,"required":{},"enum":{},"type":7,"pattern":[]}`,
		`{"$defs":{"a":{"items":{"$ref":"#/$defs/a"}}},"$ref":"#/$defs/a/items"}`, strings.Repeat(`{"items":`, 2000) + "{}" + strings.Repeat("}", 2000),
	} {
		check(wire.Set(tool("", "7", schema), "outputSchema", schema), config.HostIDs()...)
	}
}
