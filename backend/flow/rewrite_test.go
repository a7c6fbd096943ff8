package flow_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"patchbay/backend/flow"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

func editSteps(steps string, edit func(e *flow.Editor)) (string, error) {
	const top = "version: 1\nsteps:\n"
	editor, err := flow.Edit(top + steps)
	if err != nil {
		return "", err
	}
	edit(editor)
	text, err := editor.Text()
	return strings.TrimPrefix(text, top), err
}

func TestEditsKeepCommentsListsAndMerges(t *testing.T) {
	args := func(step, value string) func(*flow.Editor) {
		return func(e *flow.Editor) { e.Set(step, "args", value) }
	}
	const list = "- tool: a\n  args:\n    l: [\n      1, # one\n      # two\n      2\n    ]\n"
	const base = "- &base\n  tool: a\n  args: &x {a: 1}\n"
	for _, c := range []struct {
		before string
		edit   func(*flow.Editor)
		after  string
	}{
		{"- tool: a\n  args:\n    # why\n    a: 1\n    b: 2\n", args("step1", `{"b":2}`), "- tool: a\n  args:\n    # why\n    b: 2\n"},
		{"- tool: a\n  args:\n    # why\n    a: 1 # one\n", args("step1", ""), "- tool: a\n    # why\n  # one\n"},
		{"- tool: a\n  args: # none\n    # a: 1\n", args("step1", `{"b":2}`), "- tool: a\n  args: # none\n    # a: 1\n    b: 2\n"},
		{"- tool: a\n  expect:\n    # - .ms\n", func(e *flow.Editor) { e.Expect("step1", ".json") }, "- tool: a\n  expect:\n    # - .ms\n    - .json\n"},
		{"- tool: a\n# - tool: off\n- tool: b # gone\n", func(e *flow.Editor) { e.Remove("step2") }, "- tool: a\n# - tool: off\n"},
		{"# - tool: off\n- tool: b\n", func(e *flow.Editor) { e.Remove("step1") }, "version: 1\nsteps: []\n# - tool: off\n"},
		{"- tool: a # first\n- tool: a # second\n", func(e *flow.Editor) { e.Remove("step1") }, "- tool: a # second\n"},
		{"# A\n- tool: a\n# B\n- tool: b\n", func(e *flow.Editor) { e.Move("step2", "step1") }, "# B\n- tool: b\n# A\n- tool: a\n"},
		{list, args("step1", `{"l":[2,2]}`), strings.Replace(list, "1,", "2,", 1)},
		{list, args("step1", `{"l":[1,2,3]}`), strings.Replace(list, "2\n", "2,\n      3\n", 1)},
		{list, args("step1", `{"l":[1]}`), strings.NewReplacer("1,", "1", "      2\n", "").Replace(list)},
		{"- tool: a\n  args:\n    a: x\u00a0 # why\n", args("step1", "{\"a\":\"y\u00a0\"}"), "- tool: a\n  args:\n    a: y\u00a0 # why\n"},
		{"- tool: a\n  args:\n    a: 1 #why\n", args("step1", `{"a":"x"}`), "- tool: a\n  args:\n    a: \"x\" #why\n"},
		{"- {tool: a, args: {a: 1, b: 'x', c: 3}}\n", args("step1", `{"b":"y","d":4}`), "- {tool: a, args: {b: 'y', d: 4}}\n"},
		{base + "- <<: *base # same\n", func(e *flow.Editor) { e.Set("step2", "timeout", `"1s"`) }, base + "- <<: *base # same\n  timeout: 1s\n"},
		{base + "- tool: b\n  args: {<<: *x, b: 2}\n", args("step2", `{"b":2,"a":3}`), base + "- tool: b\n  args: {<<: *x, b: 2, a: 3}\n"},
		{base + "- tool: b\n  args: *x # same\n", args("step2", `{"a":1,"b":2}`), base + "- tool: b\n  args: # same\n    <<: *x\n    b: 2\n"},
	} {
		if got, err := editSteps(c.before, c.edit); got != c.after {
			t.Errorf("%v\ngot:\n%s\nwant:\n%s", err, got, c.after)
		}
	}
	_, err := editSteps(base+"- tool: b\n  args: {<<: *x, b: 2}\n", args("step2", `{"b":2}`))
	has(t, fmt.Sprint(err), `"a" comes from the << on line 7`)
	_, err = editSteps(base+"- <<: *base\n", args("step1", `{"a":2}`))
	has(t, fmt.Sprint(err), "because of an anchor")
	_, err = editSteps("- tool: a\r- tool: b\n", args("step1", `{"a":2}`))
	has(t, fmt.Sprint(err), "line 3 has a line break other than")
}

// author writes YAML in which every comment, key and scalar has a number of its own.
type author struct {
	*rapid.T
	count   int
	scalars map[string]string // how each is written, by its JSON
}

func (a *author) pick(choices ...string) string {
	a.count++
	return strings.ReplaceAll(rapid.SampledFrom(choices).Draw(a.T, "piece"), "N", fmt.Sprint(1000+a.count))
}

func (a *author) lineEnd(indent string) string {
	return a.pick("\n", "\n", "   # cN é: [x\n", "\n\n", "\n# cN\n", " # cN\n"+indent+"# cN\n", "\n"+indent+"      # cN 'x\n")
}

func (a *author) scalar(choices ...string) string {
	written := a.pick(append(choices, "N", "é😀N", `"a # \" N"`, "'it''s ] N'")...)
	meaning, _ := textfile.YAML(written)
	a.scalars[meaning] = written
	return written
}

func (a *author) bracketed(indent string, depth int) string {
	kind := a.pick("scalar", "[]", "{}")
	if depth == 0 || kind == "scalar" {
		return a.scalar()
	}
	gap := func() string {
		return strings.Replace(a.pick("", " ", "$", "$"), "$", a.lineEnd(indent)+indent+"  ", 1)
	}
	var entries []string
	for range rapid.IntRange(0, 3).Draw(a.T, "size") {
		key := ""
		if kind == "{}" {
			key = a.pick("kN: ", `"kN":  `)
		}
		entries = append(entries, gap()+key+a.bracketed(indent, depth-1))
	}
	if len(entries) > 0 {
		entries[len(entries)-1] += a.pick("", ",")
	}
	return kind[:1] + strings.Join(entries, ",") + gap() + kind[1:]
}

// value returns what follows a colon or a dash.
func (a *author) value(indent string, depth int) string {
	deeper := indent + a.pick("  ", "    ")
	switch kind := a.pick("mapping", "mapping", "list", "bracketed", "bracketed", "text", "other"); {
	case kind == "text":
		return a.pick(" |\n", " >- # cN\n") + deeper + a.pick("# text N\n")
	case kind == "other":
		return a.pick("", " *base", " two\n"+deeper+"lines N") + a.lineEnd(indent)
	case depth == 0 || kind == "bracketed":
		return a.pick(" ", "   ", " &aN ") + a.bracketed(indent, depth) + a.lineEnd(indent)
	case kind == "list":
		text := a.pick("", " &aN") + a.lineEnd(deeper)
		for range rapid.IntRange(1, 3).Draw(a.T, "size") {
			item := a.value(deeper, depth-1)
			if compact, ok := strings.CutPrefix(item, "\n"+deeper+"  k"); ok {
				item = " k" + compact
			}
			text += deeper + "-" + item
		}
		return text
	}
	text := a.pick("", "", " &aN") + a.lineEnd(deeper)
	for range rapid.IntRange(1, 3).Draw(a.T, "size") {
		text += deeper + a.pick("kN:") + a.value(deeper, depth-1)
	}
	return text + a.pick("", "", deeper+"<<: *base\n")
}

// changeOne replaces, adds or removes one entry somewhere in JSON, and returns what was there.
func changeOne(t *rapid.T, value gjson.Result, fresh string) (changed, was string) {
	var keys, values []string
	for key, member := range value.ForEach {
		keys, values = append(keys, key.Str), append(values, member.Raw)
	}
	at := rapid.IntRange(0, len(values)).Draw(t, "place")
	action := rapid.SampledFrom([]string{"enter", "enter", "enter", "replace", "remove", "add"}).Draw(t, "action")
	switch {
	case at == len(values) || action == "add" || keys[at] == "inherited" && action == "remove":
		keys, values = slices.Insert(keys, at, "added"), slices.Insert(values, at, fresh)
	case action == "enter" && gjson.Parse(values[at]).Type == gjson.JSON:
		values[at], was = changeOne(t, gjson.Parse(values[at]), fresh)
	case action == "remove":
		was = "removed " + values[at]
		keys, values = slices.Delete(keys, at, at+1), slices.Delete(values, at, at+1)
	default:
		was, values[at] = values[at], fresh
	}
	if value.IsArray() {
		return wire.Array(values), was
	}
	var members []string
	for i, key := range keys {
		members = append(members, key, values[i])
	}
	return wire.Object(members...), was
}

func TestAnEditKeepsEveryByteOutsideItsValue(t *testing.T) {
	comments := regexp.MustCompile(`# c\d+[^\r\n]*`)
	punctuation := strings.NewReplacer(",", " ", "[", " ", "]", " ", "{", " ", "}", " ", "*base", " ")
	property := func(t *rapid.T) {
		a := &author{T: t, scalars: map[string]string{}}
		text := "# c0\nbase: &base {inherited: 0}\nvalue:\n  first:" + a.value("  ", 3) + "  second:" + a.value("  ", 2) + "# c1\n"
		text = strings.ReplaceAll(text, "\n", a.pick("\n", "\r\n"))
		before, err := textfile.YAML(text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		fresh := a.pick("7", "7", `"two\nlines"`, `{"a":["b\nc"],"d":1}`, "[1]")
		value, was := changeOne(t, gjson.Get(before, "value"), fresh)
		after, err := flow.Rewrite(text, wire.Set(before, "value", value))
		check := func(holds bool, what string) {
			if !holds {
				t.Fatalf("%s: %v\n%s\nto mean %s gave\n%s", what, err, text, value, after)
			}
		}
		if fresh[0] == '{' && gjson.Get(was, "inherited").Exists() && err != nil {
			check(strings.Contains(err.Error(), "comes from the <<"), "the merge was not named")
			return
		}
		check(err == nil, "it was refused")
		check(strings.Contains(text, "\r") == (strings.Count(after, "\r\n") == strings.Count(after, "\n")), "line endings are mixed")
		if written, scalar := a.scalars[was]; scalar && fresh == "7" {
			check(after == strings.Replace(text, written, fresh, 1), "more than the scalar changed")
		}
		// Only the comments inside a removed or replaced collection may go with it.
		if !strings.ContainsAny(was, "[{") {
			check(slices.Equal(comments.FindAllString(text, -1), comments.FindAllString(after, -1)), "a comment changed")
			check(strings.Count(after, "*base") == strings.Count(text, "*base"), "an alias was expanded")
		}
		// What was added sits between the file's own words, which are all there and in order.
		if was == "" {
			rest := after
			for word := range strings.FieldsSeq(punctuation.Replace(text)) {
				var found bool
				_, rest, found = strings.Cut(rest, word)
				check(found, word+" is gone")
			}
		}
	}
	rapid.Check(t, property)
}

func TestAnyFlowTakesTheEditsOfTheCanvas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyFlow(t)
		for range 3 {
			editor, err := flow.Edit(text)
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			parsed, _ := flow.Parse(text, nil)
			steps := []string{editor.Add("shop", "tool", "b")}
			for _, step := range parsed.Steps {
				steps = append(steps, step.ID)
			}
			step := rapid.SampledFrom(steps).Draw(t, "step")
			action := rapid.SampledFrom([]string{"expect", "place", "move", "wire"}).Draw(t, "action")
			switch {
			case action == "expect":
				editor.Expect(step, `.text == "a: b"`)
			case action == "place":
				editor.Place(step, 1, 2)
			case action == "move":
				editor.Move(steps[0], step)
			case step != steps[0]:
				editor.Wire(steps[0], ".json.id", step, "id")
			}
			edited, err := editor.Text()
			if err != nil || strings.Count(edited, "#") != strings.Count(text, "#") || strings.Count(edited, "<<") != strings.Count(text, "<<") {
				t.Fatalf("%v\n%s\nafter %s at %s is\n%s", err, text, action, step, edited)
			}
			text = edited
		}
	})
}
