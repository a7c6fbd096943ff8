package contract

import (
	"slices"
	"strings"

	"patchbay/backend/schema"
	"patchbay/backend/xslices"
)

// assertions are the keywords that can reject a value, and the family of types
// that each concerns.
var assertions = map[string]schema.Kind{
	"minimum": schema.Number, "maximum": schema.Number, "exclusiveMinimum": schema.Number, "exclusiveMaximum": schema.Number, "multipleOf": schema.Number,
	"minLength": schema.String, "maxLength": schema.String, "pattern": schema.String, "contentEncoding": schema.String, "contentMediaType": schema.String,
	"minItems": schema.Array, "maxItems": schema.Array, "uniqueItems": schema.Array, "unevaluatedItems": schema.Array,
	"contains": schema.Array, "minContains": schema.Array, "maxContains": schema.Array,
	"minProperties": schema.Object, "maxProperties": schema.Object, "propertyNames": schema.Object, "patternProperties": schema.Object, "required": schema.Object,
	"dependencies": schema.Object, "dependentRequired": schema.Object, "dependentSchemas": schema.Object, "unevaluatedProperties": schema.Object,
	"format": schema.Any, "enum": schema.Any, "not": schema.Any, "if": schema.Any, "then": schema.Any, "else": schema.Any,
	"anyOf": schema.Any, "oneOf": schema.Any, "$dynamicRef": schema.Any,
}

// unordered are the assertions that can allow more by being added, or less by being removed.
var unordered = []string{"patternProperties", "minContains"}

// applies reports whether a leftover says anything about a node that contents does not compare.
func (n *node) applies(keyword string) bool {
	concerns, asserts := assertions[keyword]
	if !asserts {
		return keyword != "additionalProperties" && keyword != "items"
	}
	if keyword == "uniqueItems" && !slices.Contains(n.leftovers[keyword], "true") {
		return false
	}
	return concerns == schema.Any || concerns == family(n) || n.Kind == schema.Any || n.Kind == schema.Enum
}

func (n *node) said(keyword string) []string {
	if !n.applies(keyword) {
		return nil
	}
	return n.leftovers[keyword]
}

// spelled gives the values of one keyword one spelling.
func spelled(values []string) string {
	texts := xslices.Map(values, canonical)
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), " and ")
}

// constraints compares all that two nodes say besides their types and contents.
func (w *walk) constraints(p place) {
	w.value(Breaking, "unclassed", p.path, "A part that cannot be resolved", p.before.Note, p.after.Note)
	keywords := keysOf(p.before.leftovers, p.after.leftovers)
	w.steps += len(keywords)
	for _, l := range limits {
		if w.limit(p, l) {
			keywords = slices.DeleteFunc(keywords, func(keyword string) bool { return keyword == l.inclusive || keyword == l.exclusive })
		}
	}
	for _, keyword := range keywords {
		before, after := spelled(p.before.said(keyword)), spelled(p.after.said(keyword))
		switch _, asserts := assertions[keyword]; {
		case !asserts:
			w.value(Compatible, "other-changed", p.path, "Its "+keyword, before, after)
		case same(before, after):
		case before != "" && after != "" || slices.Contains(unordered, keyword):
			w.add(Breaking, "unclassed", p.path, "Its "+keyword+" changed, in a way that may not be compatible.", before, after)
		case before == "":
			w.value(w.class(true, false), "constraint-added", p.path, "The constraint "+keyword, before, after)
		default:
			w.value(w.class(false, true), "constraint-removed", p.path, "The constraint "+keyword, before, after)
		}
	}
}
