package flow_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"patchbay/backend/flow"
	"patchbay/backend/schema"
	"patchbay/backend/textfile"
)

func document(t *testing.T, name string) string {
	t.Helper()
	text, err := textfile.Read("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestTheSchemaHasTheParsersKeys(t *testing.T) {
	for path, text := range map[string]string{
		"properties":                    "?: 1",
		"definitions.step.properties":   "steps: [{'?': 1}]",
		"definitions.case.properties":   "steps: [{tool: a, cases: [{'?': 1}]}]",
		"definitions.answer.properties": "steps: [{tool: a, answers: [{'?': 1}]}]",
	} {
		_, err := flow.Parse(text, nil)
		_, known, _ := strings.Cut(err.Error(), "the keys are: ")
		var keys []string
		for key := range gjson.Get(document(t, "flow.schema.json"), path).ForEach {
			keys = append(keys, key.Str)
		}
		if !slices.Equal(keys, strings.Split(known, ", ")) {
			t.Errorf("%s has %v; the parser says %v", path, keys, err)
		}
	}
}

func TestTheSchemaAndTheParserJudgeAlike(t *testing.T) {
	cases := map[string]bool{commented: true, flow.Blank: true, "steps: []": false, "version: 2": false, "version: 1\nvars: {a-b: 1}": false}
	examples := regexp.MustCompile("(?s)```yaml\r?\n(version: .*?)```").FindAllStringSubmatch(document(t, "flows.md")+document(t, "evals.md"), -1)
	if examples == nil {
		t.Fatal("the manual has no example")
	}
	for _, example := range examples {
		cases[example[1]] = true
	}
	for members, valid := range map[string]bool{
		"if: false, each: '1, 2', always: true, timeout: 1m30s": true, "until: .json, retries: 0, outcome: rpcError": true,
		"answers: [{decline: }, {when: .a, reply: Hi}]": true, "expect: , capture: , args: ": true,
		"prompt: b": false, "retries: 1": false, "until: .a, retries: -1": false, "timeout: 5": false, "always: yes": false,
		"outcome: failed": false, "expect: .a": false, "expect: [{a: b}]": false, "capture: {1st: .a}": false, "capture: {a: }": false,
		"answers: [{when: .a}]": false, "answers: [{cancel: false}]": false, "answers: [{accept: {}, decline: true}]": false,
		"id: null": false, "server: ~": false, "expect: [null]": false,
		"cases: [{}, {id: 1, args: {a: 1}, outcome: toolError, timeout: 1s, expect: [.tokens < 9]}]": true, "until: .json, cases: [{retries: 1}]": true,
		"cases: []": false, "cases: ": false, "cases: [a]": false, "cases: [null]": false, "cases: [{tool: b}]": false, "cases: [{timeout: 5}]": false,
	} {
		cases["version: 1\nsteps: [{tool: a, "+members+"}]"] = valid
	}
	for members, valid := range map[string]bool{
		"ask: a, system: b, tools: [a*], allow: [], turns: 2, trials: 10, pass: 0.8, writtenBy: model": true, "ask: 42, firstChoice: true": true,
		"cases: [{ask: a}, {ask: b, trials: 2}]": true, "cases: [{ask: a}, {}]": false, "ask: a, tool: b": false, "ask: ": false,
		"ask: a, args: {}": false, "ask: a, cases: [{outcome: ok}]": false, "tool: a, trials: 2": false, "tool: a, cases: [{ask: b}]": false,
		"ask: a, pass: 80": false, "ask: a, pass: 0": false, "ask: a, trials: 0": false, "ask: a, tools: []": false, "ask: a, allow: b": false,
		"ask: a, firstChoice: yes": false, "ask: a, writtenBy: me": false,
	} {
		cases["version: 1\nsteps: [{"+members+"}]"] = valid
	}
	format := []byte(document(t, "flow.schema.json"))
	for text, valid := range cases {
		_, err := flow.Parse(text, nil)
		value, errYAML := textfile.YAML(text)
		if problems := schema.Validate(format, []byte(value)); errYAML != nil || (err == nil) != valid || (len(problems) == 0) != valid {
			t.Errorf("%s\nYAML: %v\nparser: %v\nschema: %v", text, errYAML, err, problems)
		}
	}
}

// anyFlow writes a flow in the many ways that people do.
func anyFlow(t *rapid.T) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "piece") }
	end := func() string { return pick("\n", "  \n", "   # é: [x\n", "\n\n", "\n# note\n") }
	text := pick("", "---\n", "# top\n\n") + "version: 1" + end() + pick("", "servers: {shop: {command: x}}\n", "servers:\n", "servers: {}\n") +
		"vars:" + end() + "    n: &n " + pick("1.0", "0x1F", "9007199254740993", `"\u00e9"`, "~", "2024-01-01") + end()
	count, indent := rapid.IntRange(0, 4).Draw(t, "steps"), pick("", "  ", "      ")
	text += map[bool]string{true: pick("", "steps:\n", "steps: [ ]\n"), false: "steps:" + end()}[count == 0]
	for range count {
		text += indent + "- " + pick("tool: a", "'tool':   \"a\"", "resource: x://${{ $n }}") + end()
		for _, member := range []string{
			pick("", "server: shop", "server: patchbay"),
			pick("", "args: {  b: *n, a: [ ] }", "args:\n  text: |+\n    # kept\n", "args:\n  <<: {a: 1}\n  b: >-\n    folded\n    text"),
			pick("", "expect:\n- .ms == 1", "expect: [ '.ms',\n   .text ]"),
		} {
			if member != "" {
				text += indent + "  " + strings.ReplaceAll(member, "\n", "\n"+indent+"  ") + "\n"
			}
		}
	}
	return strings.ReplaceAll(strings.TrimSuffix(text+pick("", "...\n", "layout: {}\n"), pick("", "\n")), "\n", pick("\n", "\r\n"))
}

func TestLoadingAndSavingChangesNoByte(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.flow.yaml")
	rapid.Check(t, func(t *rapid.T) {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		written := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "mark") + anyFlow(t)
		must(os.WriteFile(path, []byte(written), 0o600))
		loaded, err := textfile.Read(path)
		must(err)
		editor, err := flow.Edit(loaded)
		must(err)
		text, err := editor.Text()
		must(err)
		must(flow.Save(path, loaded, text))
		if saved, _ := os.ReadFile(path); string(saved) != written {
			t.Fatalf("%s\nbecame\n%s", written, saved)
		}
	})
}
