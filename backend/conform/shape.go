package conform

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// A shape says what a value must be, and reports how one differs from that.
type shape struct {
	expected string // in words, such as "an array"
	opens    string // the bytes that such a value may start with
	// inside judges a value that starts as it should. It may be nil.
	inside func(w *walk, raw string)
}

const digits = "-0123456789"

func anything() shape { return shape{expected: "a value", opens: `{["tfn` + digits} }
func text() shape     { return shape{expected: "a string", opens: `"`} }
func boolean() shape  { return shape{expected: "a boolean", opens: "tf"} }
func number() shape   { return shape{expected: "a number", opens: digits} }

func integer() shape {
	return numberThat("a whole number", func(n float64) bool { return n == math.Trunc(n) })
}

func numberThat(expected string, holds func(float64) bool) shape {
	return shape{expected, digits, func(w *walk, raw string) {
		if n, _ := strconv.ParseFloat(raw, 64); !holds(n) {
			w.mismatch(expected, quoted(raw))
		}
	}}
}

// textThat is a string of some form. Its text is not quoted, since it may be private.
func textThat(expected string, holds func(string) bool) shape {
	return shape{expected, `"`, func(w *walk, raw string) {
		if !holds(wire.Unquote(raw)) {
			w.mismatch(expected, "a string that is not")
		}
	}}
}

// oneOf is a string with one of these values.
func oneOf(values ...string) shape {
	expected := `"` + values[len(values)-1] + `"`
	if len(values) > 1 {
		expected = `"` + strings.Join(values[:len(values)-1], `", "`) + `" or ` + expected
	}
	return shape{expected, `"`, func(w *walk, raw string) {
		if !slices.Contains(values, wire.Unquote(raw)) {
			w.mismatch(expected, quoted(raw))
		}
	}}
}

// either takes two shapes of different JSON types.
func either(a, b shape) shape {
	return shape{a.expected + " or " + b.expected, a.opens + b.opens, func(w *walk, raw string) {
		if a.admits(raw) {
			w.judge(a, raw)
		} else {
			w.judge(b, raw)
		}
	}}
}

func orNull(s shape) shape { return either(s, shape{expected: "null", opens: "n"}) }

func arrayOf(item shape) shape { return collection("an array", "[", item) }

// mapOf is an object whose members, whatever their names, have one shape.
func mapOf(member shape) shape { return collection("an object", "{", member) }

func collection(expected, opens string, item shape) shape {
	return shape{expected, opens, func(w *walk, raw string) {
		for at, value := range children(raw) {
			w.judgeAt(at, item, value)
			if w.full() {
				return
			}
		}
	}}
}

// members are those of an object, by name. A name that ends in "?" is optional.
type members map[string]shape

// object joins sets of members, of which a later one overrides. Members that it does not name may hold anything.
func object(sets ...members) shape {
	if len(sets) == 0 {
		return shape{expected: "an object", opens: "{"}
	}
	indexed := sync.OnceValue(func() index { return indexOf(sets) }) // a command meets few of the shapes
	return shape{"an object", "{", func(w *walk, raw string) {
		known := indexed()
		var present uint64
		for at, value := range children(raw) {
			if entry, ok := known.byName[at.name]; ok {
				present |= entry.bit
				w.judgeAt(at, entry.shape, value)
			}
		}
		for _, name := range known.required {
			if entry := known.byName[name]; present&entry.bit == 0 {
				w.reportAt(name, wire.InvalidMessage, "expected "+entry.expected+", got nothing")
			}
		}
	}}
}

// index is an object's members, ready to be looked up.
type index struct {
	byName   map[string]entry
	required []string // sorted
}

type entry struct {
	shape
	optional bool
	bit      uint64 // its own among the required ones
}

func indexOf(sets []members) index {
	known := index{byName: map[string]entry{}}
	for _, set := range sets {
		for key, value := range set {
			name, optional := strings.CutSuffix(key, "?")
			known.byName[name] = entry{shape: value, optional: optional}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(known.byName)) {
		if each := known.byName[name]; !each.optional {
			each.bit = 1 << len(known.required)
			known.byName[name] = each
			known.required = append(known.required, name)
		}
	}
	return known
}

// chosen is an object whose shape depends on what it holds.
func chosen(choose func(raw string) shape) shape {
	return shape{"an object", "{", func(w *walk, raw string) { w.judge(choose(raw), raw) }}
}

// tagged is an object whose shape is named by one of its members.
func tagged(tag string, variants map[string]shape) shape {
	unknown := object(members{tag: oneOf(slices.Sorted(maps.Keys(variants))...)})
	return chosen(func(raw string) shape {
		if variant, ok := variants[gjson.Get(raw, tag).Str]; ok {
			return variant
		}
		return unknown
	})
}

// and adds a rule that no type can state.
func (s shape) and(rule func(w *walk, raw string)) shape {
	return shape{s.expected, s.opens, func(w *walk, raw string) {
		w.judge(s, raw)
		rule(w, raw)
	}}
}

// advised is a string that should, and need not, have a form.
func advised(form string, holds func(string) bool) shape {
	return text().and(func(w *walk, raw string) {
		if !holds(wire.Unquote(raw)) {
			w.report(wire.IgnoredAdvice, "should be "+form)
		}
	})
}

func (s shape) admits(raw string) bool { return raw != "" && strings.IndexByte(s.opens, raw[0]) >= 0 }
