package flow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/jq"
	"patchbay/backend/wire"
)

const opening, closing = "${{", "}}"

// Template is JSON whose strings may hold ${{ expressions }}.
type Template struct {
	JSON  string
	holes []hole
}

// hole is a string with expressions in it.
type hole struct {
	from, to int    // in JSON
	argument string // the top-level member that it is in
	texts    []string
	exprs    []Expr   // one between each two texts
	written  []string // each of exprs, with its ${{ }}
}

// newTemplate finds the holes. lineOf says where a string is in the file.
func newTemplate(text string, lineOf func(value string) int) (*Template, Problems) {
	template := &Template{JSON: text}
	var problems Problems
	var walk func(value gjson.Result, argument string, top bool)
	walk = func(value gjson.Result, argument string, top bool) {
		if !strings.Contains(value.Raw, opening) {
			return
		}
		if value.Type == gjson.JSON {
			for key, member := range value.ForEach {
				if top {
					argument = key.Str
				}
				walk(member, argument, false)
			}
			return
		}
		found := hole{from: value.Index, to: value.Index + len(value.Raw), argument: argument}
		line := lineOf(value.Str)
		if err := found.split(value.Str, line); err != nil {
			problems = append(problems, Problem{line, err.Error()})
		}
		template.holes = append(template.holes, found)
	}
	walk(gjson.Parse(text), "", true)
	return template, problems
}

func (h *hole) split(text string, line int) error {
	for {
		before, rest, found := strings.Cut(text, opening)
		if h.texts = append(h.texts, before); !found {
			return nil
		}
		// An expression may hold braces itself, so it ends at the first }} where it is whole.
		const mostTries = 50
		var expression *jq.Expression
		var first error
		for end, tries := -1, 0; expression == nil; tries++ {
			next := strings.Index(rest[end+1:], closing)
			if next < 0 || tries == mostTries {
				return cmp.Or(first, errors.New("${{ has no closing }}"))
			}
			end += 1 + next
			var err error
			if expression, err = jq.Parse(strings.TrimSpace(rest[:end])); first == nil {
				first = err
			}
			text = rest[end+len(closing):]
		}
		h.exprs = append(h.exprs, Expr{expression, line})
		h.written = append(h.written, opening+strings.TrimSuffix(rest, text))
	}
}

func (t *Template) uses() (uses []use) {
	if t == nil {
		return nil
	}
	for _, hole := range t.holes {
		for _, expr := range hole.exprs {
			for _, used := range expr.uses() {
				used.argument = hole.argument
				uses = append(uses, used)
			}
		}
	}
	return uses
}

func (t *Template) readsCall() bool {
	return t != nil && slices.ContainsFunc(t.holes, func(h hole) bool {
		return slices.ContainsFunc(h.exprs, func(expr Expr) bool { return expr.ReadsInput })
	})
}

func (t *Template) isObject() bool { return strings.HasPrefix(t.JSON, "{") }

// overlaid returns an object with the members of another in place of its own, or after them. Either may be nil.
func (t *Template) overlaid(over *Template) *Template {
	if t == nil || over == nil {
		return cmp.Or(over, t)
	}
	merged := &Template{}
	var members []string
	length := len("{")
	add := func(from *Template, key string, value gjson.Result) {
		name := wire.Quote(key) + ":"
		shift := length + len(name) - value.Index
		for _, moved := range from.holes {
			if moved.argument == key {
				moved.from, moved.to = moved.from+shift, moved.to+shift
				merged.holes = append(merged.holes, moved)
			}
		}
		members = append(members, name+value.Raw)
		length += len(name) + len(value.Raw) + len(",")
	}
	replacing := map[string]gjson.Result{}
	for key, value := range gjson.Parse(over.JSON).ForEach {
		replacing[key.Str] = value
	}
	for key, value := range gjson.Parse(t.JSON).ForEach {
		if replacement, replaced := replacing[key.Str]; replaced {
			add(over, key.Str, replacement)
			delete(replacing, key.Str)
		} else {
			add(t, key.Str, value)
		}
	}
	for key, value := range gjson.Parse(over.JSON).ForEach {
		if replacing[key.Str].Exists() {
			add(over, key.Str, value)
		}
	}
	merged.JSON = "{" + strings.Join(members, ",") + "}"
	return merged
}

// Text returns a template that is one string, as it is written.
func (t *Template) Text() string { return gjson.Parse(t.JSON).String() }

// fill returns the JSON with its holes filled; "" for a nil template. What goes
// into a hole is never looked at again.
func (t *Template) fill(ctx context.Context, in scope) (string, error) {
	if t == nil {
		return "", nil
	}
	var filled strings.Builder
	at := 0
	for _, hole := range t.holes {
		var text strings.Builder
		value, last := "", hole.texts[len(hole.exprs)]
		whole := len(hole.exprs) == 1 && hole.texts[0] == "" && last == ""
		for i, expr := range hole.exprs {
			var err error
			if value, err = in.one(ctx, expr); err != nil {
				return "", err
			}
			if value == "null" && !whole {
				return "", Problems{{expr.Line, "cannot put " + expr.Source + " into text: it is missing (null)"}}
			}
			if text.WriteString(hole.texts[i]); value[0] == '"' {
				text.WriteString(gjson.Parse(value).Str)
			} else {
				text.WriteString(value)
			}
		}
		if !whole {
			value = wire.Quote(text.String() + last)
		}
		filled.WriteString(t.JSON[at:hole.from] + value)
		at = hole.to
	}
	return filled.String() + t.JSON[at:], nil
}

// without returns JSON less the expressions that drop picks, and less each member
// or item that held nothing else; "" if that is all of it.
func without(value gjson.Result, drop func(expr Expr, whole bool) bool) string {
	if !strings.Contains(value.Raw, opening) {
		return value.Raw
	}
	if value.Type == gjson.String {
		var h hole
		if h.split(value.Str, 0) != nil {
			return value.Raw
		}
		text := h.texts[0]
		for i, expr := range h.exprs {
			if !drop(expr, h.written[i] == value.Str) {
				text += h.written[i]
			}
			text += h.texts[i+1]
		}
		if text == "" {
			return ""
		}
		return wire.Quote(text)
	}
	var kept []string
	for key, member := range value.ForEach {
		switch rest := without(member, drop); {
		case rest == "":
		case value.IsObject():
			kept = append(kept, key.Str, rest)
		default:
			kept = append(kept, rest)
		}
	}
	if value.IsObject() {
		return wire.Object(kept...)
	}
	return wire.Array(kept)
}

// Literal returns JSON that a flow sends as it is, even if it holds ${{.
func Literal(text string) string {
	return strings.ReplaceAll(text, opening, `${{ \"${{\" }}`)
}
