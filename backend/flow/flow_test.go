package flow_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchbay/backend/flow"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// local runs every step as a local tool, and notes its arguments.
type local struct{ sent []string }

func (l *local) Call(ctx context.Context, request flow.Request) (flow.Response, error) {
	l.sent = append(l.sent, request.Arguments)
	reply := flow.CallLocal(ctx, request.Name, request.Arguments)
	return flow.Response{Outcome: reply.Outcome(), Reply: reply}, nil
}

var secret = strings.Repeat("hush", 300)

func (*local) Mask(text string) string { return strings.ReplaceAll(text, secret, "[masked]") }

func run(t *testing.T, steps string) (states, problems, sent string) {
	t.Helper()
	parsed, err := flow.Parse("version: 1\nsteps:\n"+steps, nil)
	if err != nil {
		t.Fatal(err)
	}
	var caller local
	for _, report := range flow.Run(t.Context(), parsed, &caller, nil, func(int, flow.StepReport) {}) {
		states += string(report.State) + " "
		for _, test := range report.Tests() {
			problems += test.Problems.In("f")
		}
	}
	return strings.TrimSpace(states), problems, strings.Join(caller.sent, "\n")
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

const source = "- tool: jq\n  args: {filter: ., input: {id: 9007199254740993, z: 1.0, list: [1, 2], said: '${{ \"${{\" }} $id }}'}}\n"

func TestValuesKeepTheirTypeAndAreExpandedOnce(t *testing.T) {
	states, _, sent := run(t, source+`  capture: {id: .json.id, z: .json.z, said: .json.said, list: .json.list}
- tool: jq
  args: {filter: ., input: ['${{ $id }}', 'n=${{ $id }}/${{ $z }}', '${{ $said }}', '${{ {a: {b: $z}} }}', 010]}
- {tool: jq, each: $list, args: {filter: . * 2, input: '${{ $item }}'}, capture: {doubled: .json}}
- {tool: jq, if: '$doubled == [2, 4]', args: {filter: '1'}}
- {tool: jq, if: 'false'}`)
	has(t, sent, `[9007199254740993,"n=9007199254740993/1.0","${{ $id }}",{"a":{"b":1.0}},"010"]`)
	has(t, states, "passed passed passed passed skipped")
}

func TestAFailureNamesItsLineAndBothSides(t *testing.T) {
	for expectation, says := range map[string]string{
		`.json.id == 9007199254740992`:             "expected: 9007199254740992\ngot:      9007199254740993",
		`.json.list | length > .json.z[0]?, 5 < 1`: "f:6",
		`.json.list | length > 2`:                  "expected: more than 2\ngot:      2",
		`(.json.z == 2)`:                           "expected: 2\ngot:      1.0",
		`.json.z == 1 | not`:                       "expected: anything but 1\ngot:      1.0",
		`.json.missing < 5`:                        "missing (null)",
		`.json.list | all(.a? // null < 5)`:        "missing (null)",
		`.json.list[] > 0`:                         "[true,true]",
		`.json.id`:                                 "only a single true",
		`.text | test("nope")`:                     "expected: to match \"nope\"\ngot:      \"{",
	} {
		states, problems, _ := run(t, source+"  expect:\n  - "+expectation+`
  capture: {id: .json.id}
- {tool: jq, args: {filter: '1'}, capture: {never: .json}}
- {tool: jq, always: true, args: {filter: '${{ $id }}+0'}}
- {tool: jq, always: true, args: {filter: '${{ $never }}+0'}}`)
		has(t, problems, "f:6: expected "+expectation, says)
		has(t, states, "failed skipped passed skipped")
	}
	_, problems, _ := run(t, source+"  capture: {gone: .json.gone}")
	has(t, problems, "f:5: cannot capture gone")
	_, problems, sent := run(t, "- {tool: jq, args: {filter: '1'}, until: .json == 2, retries: 1}")
	has(t, problems+sent, "after 2 tries", "}\n{")
	states, problems, _ := run(t, "- {tool: jq, args: {filter: error(7)}, outcome: toolError}\n- {tool: jq, args: {filter: error(8)}}")
	has(t, states+problems, "passed failed", "f:4: the outcome is toolError, not ok", "8")
}

func TestMistakesFailAtLoadWithTheirLine(t *testing.T) {
	for text, says := range map[string]string{
		"steps: []":                    ":1: a flow starts with",
		"version: 2":                   ":1: this Patchbay reads",
		"version: 1\nsteps:\n- tol: a": `:3: unknown key "tol"`,
		"version: 1\nsteps:\n- tool: a\n  args:\n    x: 1\n    y: ${{ $no }}":           ":6: unknown variable $no",
		"version: 1\nsteps:\n- tool: a\n  args: {x: '${{ $item }}'}":                    ":4: unknown variable $item",
		"version: 1\nsteps:\n- tool: a\n  args: {x: 'a ${{ 1'}":                         ":4: ${{ has no closing",
		"version: 1\nsteps:\n- tool: a\n  expect:\n  - .a ==":                           ":5: .a ==: jq",
		"version: 1\nsteps:\n- tool: a\n  expect:\n  - .a == \"b: c\"":                  ":5: an expectation must be text",
		"version: 1\nsteps:\n- {tool: a, server: x}\n- {tool: a, server: y}\n- tool: a": ":5: the file names several",
		"version: 1\nsteps:\n- {id: a, tool: a}\n- {id: a, tool: a, timeout: 5}":        ":4: another step",
		"version: 1\n\tsteps":                                     ":2: found a tab",
		"version: 1\nvars:\n\ta: 1":                               "indent with spaces",
		"version: 1\nsteps:\n- args: {a: ${{ 1 }}}":               "needs quotes",
		"version: 1\nsteps: [{tool: a}]\n---\nsteps: [{tool: b}]": ":3: a file holds one document",
		"# nothing": ":1: the file is empty",
	} {
		_, err := flow.Parse(text, nil)
		has(t, fmt.Sprint(err), says)
	}
}

const commented = `# Orders
version: 1   # the first
servers:
  shop: { command: node, args: [index.js] }

steps:
  # Make one
  - id: order
    tool: create_order   # the server's name
    args:
      note: |
        # no comment
      quantity: 2   # of each

  # Then undo it
  - tool: cancel_order
    args: { id: 1 }
# The end
`

func TestEditsChangeOnlyTheirOwnLines(t *testing.T) {
	cases := []struct {
		edit    func(e *flow.Editor)
		changes []string
	}{
		{func(*flow.Editor) {}, nil},
		{func(e *flow.Editor) { e.Set("order", "args", `{"note":"# no comment\n","quantity":1.0}`) }, []string{"2   # of each", "1.0   # of each"}},
		{func(e *flow.Editor) { e.Wire("order", ".json.id", "step2", "id") },
			[]string{"each\n", "each\n    capture:\n      id: .json.id\n", "{ id: 1 }", "{ id: '${{ $id }}' }"}},
		{func(e *flow.Editor) { e.Place("step2", 1.2, -3) },
			[]string{"- tool: cancel", "- id: step2\n    tool: cancel", "# The end", "layout:\n  step2: [1, -3]\n# The end"}},
		{func(e *flow.Editor) { e.Remove("step2") }, []string{"  - tool: cancel_order\n    args: { id: 1 }\n", ""}},
		{func(e *flow.Editor) { e.Expect(e.Add("mail", "tool", "send-it"), `.text == "a: b"`) }, []string{
			"    tool: create", "    server: shop\n    tool: create", "- tool: cancel", "- server: shop\n    tool: cancel",
			"# The end", "  - id: send_it\n    server: mail\n    tool: send-it\n    expect:\n      - '.text == \"a: b\"'\n# The end",
		}},
	}
	for _, c := range cases {
		for _, ending := range []string{"\n", "\r\n"} {
			editor, err := flow.Edit(strings.ReplaceAll(commented, "\n", ending))
			if err != nil {
				t.Fatal(err)
			}
			c.edit(editor)
			want := strings.ReplaceAll(strings.NewReplacer(c.changes...).Replace(commented), "\n", ending)
			if got, err := editor.Text(); got != want {
				t.Errorf("%v\ngot:\n%s\nwant:\n%s", err, got, want)
			}
		}
	}
}

func anyJSON(depth int) *rapid.Generator[string] {
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", " ", "\n", "#", ": ", "- ", "'", "1", "true", "~", "<<", "é😀", "\t", "\r", "{"}), 0, 3),
		func(pieces []string) string { return strings.Join(pieces, "") })
	scalar := rapid.OneOf(rapid.SampledFrom([]string{"null", "true", "1.0", "-0", "1e999", "18446744073709551616"}), rapid.Map(text, wire.Quote))
	if depth == 0 {
		return scalar
	}
	return rapid.OneOf(scalar, rapid.Map(rapid.SliceOfN(anyJSON(depth-1), 0, 3), wire.Array), rapid.Custom(func(t *rapid.T) string {
		object := "{}"
		for range rapid.IntRange(0, 3).Draw(t, "size") {
			object = wire.Set(object, text.Draw(t, "key"), anyJSON(depth-1).Draw(t, "value"))
		}
		return object
	}))
}

func TestAnyValueCanBeWrittenOverAnyOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "# mine\n"
		for range 4 {
			wanted := wire.Object("kept", "1", "value", anyJSON(3).Draw(t, "value"))
			next, err := flow.Rewrite(text, wanted)
			meaning, _ := textfile.YAML(next)
			again, _ := flow.Rewrite(next, wanted)
			if err != nil || meaning != wanted || again != next || !strings.HasPrefix(next, "# mine\nkept: 1\n") {
				t.Fatalf("%v\n%s\nover\n%s\ngave\n%s", err, wanted, text, next)
			}
			text = next
		}
	})
}

func TestSavingKeepsTheEncodingAndOthersEdits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.flow.yaml")
	if err := os.WriteFile(path, []byte("\xFF\xFEa\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := flow.Save(path, "stale", "b"); !errors.Is(err, flow.ErrChanged) {
		t.Fatal(err)
	}
	err := flow.Save(path, "a", "b")
	if saved, _ := os.ReadFile(path); err != nil || string(saved) != "\xFF\xFEb\x00" {
		t.Fatalf("%q, %v", saved, err)
	}
}
