package compat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

var (
	portableArgument = wire.Pattern(`^[A-Za-z0-9_.-]{1,64}$`)
	// Each of these steps over the escapes before it, so that an escaped backslash starts nothing.
	unicodeProperty = wire.Pattern(`^(?:[^\\]|\\.)*?(\\[pP]\{)`)
	advancedRegexp  = wire.Pattern(`^(?:[^\\\[]|\\.|\[(?:[^\\\]]|\\.)*\])*?(\\[1-9bB]|\(\?<?[=!])`)
)

type words = []string

func pointer(part *schema.Part, tokens ...string) string {
	path := part.Pointer()
	for _, token := range tokens {
		path += "/" + strings.ReplaceAll(strings.ReplaceAll(token, "~", "~0"), "/", "~1")
	}
	return path
}

func hasType(part *schema.Part, name string) bool {
	return part.Text("type") == name || slices.Contains(part.Listed("type"), `"`+name+`"`)
}

// keyword fires wherever a schema has one of some keywords.
type keyword struct {
	names  words
	atRoot bool      // only there
	that   valueTest // nil for any value
}

// A valueTest says what is wrong with a keyword that a part has, or "" if nothing is.
type valueTest interface {
	fault(part *schema.Part, keyword string) string
}

func (c keyword) inSchema(parts []*schema.Part) (places []Place) {
	what := "is set"
	if c.atRoot {
		parts, what = parts[:1], "is at the top of the schema"
	}
	for _, part := range parts {
		for _, name := range part.Keywords() {
			if !slices.Contains(c.names, name) {
				continue
			}
			if c.that != nil {
				what = c.that.fault(part, name)
			}
			if what != "" {
				places = append(places, Place{pointer(part, name), what})
			}
		}
	}
	return places
}

func sayIf(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

type isList struct{}

func (isList) fault(part *schema.Part, keyword string) string {
	return sayIf(strings.HasPrefix(part.Written(keyword), "["), "is a list")
}

type isOver float64

func (limit isOver) fault(part *schema.Part, keyword string) string {
	n, _ := strconv.ParseFloat(part.Written(keyword), 64) // what is no number is check's to report
	return sayIf(n > float64(limit), "is %v", n)
}

type isLongerThan int

func (limit isLongerThan) fault(part *schema.Part, keyword string) string {
	n := length(part.Text(keyword))
	return sayIf(n > int(limit), "has %d characters, over the limit of %d", n, limit)
}

type isNoneOf words

func (allowed isNoneOf) fault(part *schema.Part, keyword string) string {
	return sayIf(!slices.Contains(allowed, part.Text(keyword)), "is %.40q", part.Text(keyword))
}

// contains finds the first group of a pattern.
type contains struct{ pattern *pattern }

func (c contains) fault(part *schema.Part, keyword string) string {
	if found := (*c.pattern)().FindStringSubmatch(part.Text(keyword)); found != nil {
		return "contains " + found[1]
	}
	return ""
}

// holds finds an item of a list whose JSON starts with one of these characters.
type holds string

const (
	nonString  holds = "-0123456789tfn[{"
	collection holds = "[{"
)

func (starts holds) fault(part *schema.Part, keyword string) string {
	for _, item := range part.Listed(keyword) {
		if strings.Contains(string(starts), item[:1]) {
			return "holds " + wire.Clip(wire.Compact(item), 40)
		}
	}
	return ""
}

// isBeside finds one of these keywords in the same schema or, if none is given, any other at all.
type isBeside words

func (others isBeside) fault(part *schema.Part, keyword string) string {
	for _, other := range part.Keywords() {
		if other != keyword && (len(others) == 0 || slices.Contains(others, other)) {
			return fmt.Sprintf("has %.40q beside it", other)
		}
	}
	return ""
}

// hasFalseItems finds the end that 2020-12 puts to a tuple.
type hasFalseItems struct{}

func (hasFalseItems) fault(part *schema.Part, _ string) string {
	return sayIf(part.Written("items") == "false", `has "items": false beside it`)
}

// lacks fires on a schema of a type that is without a keyword, or without one value of it.
type lacks struct {
	ofType, keyword string
	value           string // as JSON; "" for any
	atRoot          bool
	plainly         bool // only where that is the one type, and outside $defs and definitions
}

func (c lacks) inSchema(parts []*schema.Part) (places []Place) {
	if c.atRoot {
		parts = parts[:1]
	}
	for _, part := range parts {
		switch {
		case !hasType(part, c.ofType):
		case c.plainly && (part.Text("type") == "" || inDefinitions(part)):
		case c.value == "" && !part.Has(c.keyword):
			places = append(places, place(part.Pointer(), "is an %s with no %s", c.ofType, c.keyword)...)
		case c.value != "" && part.Written(c.keyword) != c.value:
			places = append(places, place(part.Pointer(), "is an %s without %q: %s", c.ofType, c.keyword, c.value)...)
		}
	}
	return places
}

func inDefinitions(part *schema.Part) bool {
	return part != nil && (part.Under() == "$defs" || part.Under() == "definitions" || inDefinitions(part.Parent()))
}

// argumentName fires on a property of the root whose name the pattern does not match.
type argumentName struct{ pattern *pattern }

func (c argumentName) inSchema(parts []*schema.Part) (places []Place) {
	for _, name := range parts[0].Properties() {
		if !(*c.pattern)().MatchString(name) {
			places = append(places, Place{pointer(parts[0], "properties", name), "has a name that is not allowed"})
		}
	}
	return places
}

// booleanArgument fires on a property of the root whose schema is true or false.
type booleanArgument struct{}

func (booleanArgument) inSchema(parts []*schema.Part) (places []Place) {
	for _, name := range parts[0].Properties() {
		if parts[0].Property(name).IsBoolean() {
			places = append(places, Place{pointer(parts[0], "properties", name), "is a bare boolean, not an object"})
		}
	}
	return places
}

func requiredOf(part *schema.Part) map[string]bool {
	required := map[string]bool{}
	for _, name := range part.Required() {
		required[name] = true
	}
	return required
}

// optionalProperty fires on each property that its object does not require.
type optionalProperty struct{}

func (optionalProperty) inSchema(parts []*schema.Part) (places []Place) {
	for _, part := range parts {
		required := requiredOf(part)
		for _, name := range part.Properties() {
			if !required[name] {
				places = append(places, Place{pointer(part, "properties", name), "is not required"})
			}
		}
	}
	return places
}

// undefinedRequired fires on each name that an object requires and its properties lack.
type undefinedRequired struct{}

func (undefinedRequired) inSchema(parts []*schema.Part) (places []Place) {
	for _, part := range parts {
		if part.Text("type") != "object" || !part.Has("properties") {
			continue
		}
		for _, name := range part.Required() {
			if part.Property(name) == nil {
				places = append(places, place(pointer(part, "required"), "has %.80q, which is not in properties", name)...)
			}
		}
	}
	return places
}
