package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// scope is what an expression sees.
type scope struct {
	input     jq.Input
	variables map[string]string
	mask      func(string) string
}

// excerpt masks before it cuts, since half a secret is not recognised.
func (s scope) excerpt(text string, limit int) string { return wire.Clip(s.mask(text), limit) }

var lastName = wire.Pattern(`\w*$`)

// maskedAs masks the value of an expression under the name that it ends in, since a short secret is known by no other sign.
func (s scope) maskedAs(source, value string) string {
	member := wire.Quote(lastName().FindString(source)) + ":"
	return strings.TrimPrefix(s.mask(member+value), member)
}

// one evaluates an expression that must have exactly one value.
func (s scope) one(ctx context.Context, expr Expr) (string, error) {
	values, err := expr.Eval(ctx, s.input, s.variables)
	if err == nil && len(values) != 1 {
		err = fmt.Errorf("it has %d values, where one is needed", len(values))
	}
	if err != nil {
		return "", Problems{{expr.Line, expr.Source + ": " + err.Error()}}
	}
	return values[0], nil
}

// holds reports whether a condition is neither false nor null.
func (s scope) holds(ctx context.Context, expr Expr) (bool, error) {
	value, err := s.one(ctx, expr)
	// A person's "no", 0 or blank is meant as false, but a server's "no" may be Norway.
	given := gjson.Parse(value)
	if given.Str == "false" || looksFalse(value) && !expr.ReadsInput {
		if given.Type == gjson.String {
			value = "the text " + value
		}
		return false, Problems{{expr.Line, expr.Source + " is " + value + ", which jq takes for true: compare it with ==, or give a variable as NAME:=false"}}
	}
	return err == nil && value != "false" && value != "null", err
}

// check returns why an expectation is not exactly one true, or nil.
func (s scope) check(ctx context.Context, expr Expr) Problems {
	const shown = 400
	values, err := expr.Eval(ctx, s.input, s.variables)
	if err == nil && len(values) == 1 && values[0] == "true" {
		return nil
	}
	message := "expected " + expr.Source
	if err != nil {
		message += "\n" + err.Error()
	} else if len(values) != 1 || values[0] != "false" {
		message += "\nit gave " + s.excerpt(wire.Array(values), shown) + ", and only a single true passes"
	}
	if errors.Is(err, jq.ErrStopped) { // its parts would be too
		return Problems{{expr.Line, message}}
	}
	for _, part := range expr.Parts() {
		if values, err := part.Eval(ctx, s.input, s.variables); err == nil && strings.Join(values, "") != part.Source {
			message += "\n" + part.Source + " is " + s.excerpt(s.maskedAs(part.Source, cmp.Or(strings.Join(values, ", "), "nothing")), shown)
		}
	}
	return Problems{{expr.Line, message}}
}
