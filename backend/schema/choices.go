package schema

import (
	"slices"
)

var (
	jsonTypes      = []Kind{Null, Boolean, Integer, Number, String, Array, Object}
	objectKeywords = []string{"properties", "additionalProperties", "patternProperties"}
	arrayKeywords  = []string{"items", "prefixItems"}
	// Branches with none of these only constrain the value ("a or b is required").
	shapingKeywords = slices.Concat(objectKeywords, arrayKeywords, unionKeywords, []string{"type", "enum", "const", "$ref", "allOf"})
)

func hasAny(schema *value, keywords []string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return schema.get(keyword) != nil })
}

func isNull(schema *value) bool {
	values := schema.get("enum").list()
	return schema.get("type").str() == "null" || schema.get("const").is('n') || len(values) == 1 && values[0].is('n')
}

// isNever recognises false and its older spelling, {"not": {}}.
func isNever(schema *value) bool {
	not := schema.get("not")
	return schema.is('f') || not.is('t') || not.is('{') && len(not.keys) == 0
}

// branches returns the alternatives of a union other than null.
func (r *resolver) branches(union *value) []*value {
	r.budget -= len(union.list())
	return slices.DeleteFunc(slices.Clone(union.list()), func(branch *value) bool { return isNull(branch) || isNever(branch) })
}

// openUnion returns the first union in c that still offers a choice of shapes.
func (r *resolver) openUnion(c *conjunction) *value {
	for _, part := range c.parts {
		for _, keyword := range unionKeywords {
			union := part.get(keyword)
			if slices.Contains(c.decided, union) {
				continue
			}
			branches := r.branches(union)
			if len(branches) > 1 && slices.ContainsFunc(branches, func(branch *value) bool { return hasAny(branch, shapingKeywords) }) {
				return union
			}
		}
	}
	return nil
}

// types returns the JSON types that every part allows, and whether any part names one.
func (r *resolver) types(c *conjunction) (allowed []Kind, typed bool) {
	if c.only != "" {
		return []Kind{c.only}, true
	}
	for at, part := range c.parts {
		var named []Kind
		r.budget -= len(part.get("type").list())
		for _, name := range append([]*value{part.get("type")}, part.get("type").list()...) {
			kind := Kind(name.str())
			if slices.Contains(jsonTypes, kind) && !slices.Contains(named, kind) && (kind != Null || at >= c.inherited) {
				named = append(named, kind)
			}
		}
		switch {
		case named == nil:
		case typed:
			allowed = commonTypes(allowed, named)
		default:
			allowed, typed = named, true
		}
	}
	return allowed, typed
}

func commonTypes(left, right []Kind) []Kind {
	var common []Kind
	for _, kind := range left {
		if kind == Number && !slices.Contains(right, Number) {
			kind = Integer
		}
		allowed := slices.Contains(right, kind) || kind == Integer && slices.Contains(right, Number)
		if allowed && !slices.Contains(common, kind) {
			common = append(common, kind)
		}
	}
	return common
}

// impliedKind is the kind of a schema that has no "type".
func impliedKind(c *conjunction) Kind {
	for _, part := range c.parts {
		switch {
		case hasAny(part, objectKeywords):
			return Object
		case hasAny(part, arrayKeywords):
			return Array
		case hasAny(part, contentKeywords):
			return String
		}
	}
	return Any
}

// options returns the values that every part lists, and whether any part lists them.
func (r *resolver) options(c *conjunction) (options []Option, listed bool) {
	for _, part := range c.parts {
		own, ok := r.listedValues(part)
		for _, keyword := range unionKeywords {
			if union := part.get(keyword); !ok && !slices.Contains(c.decided, union) {
				own, ok = r.titledValues(union)
			}
		}
		if !ok {
			continue
		}
		if !listed {
			options, listed = own, true
		}
		unused := make(map[string]bool, len(own))
		for _, option := range own {
			unused[option.Value] = true
		}
		options = slices.DeleteFunc(options, func(option Option) bool {
			keep := unused[option.Value]
			delete(unused, option.Value)
			return !keep
		})
	}
	return options, listed
}

func (r *resolver) listedValues(schema *value) ([]Option, bool) {
	values, titles := schema.get("enum").list(), schema.get("enumNames").list()
	if constant := schema.get("const"); constant != nil {
		values = []*value{constant}
	}
	options := make([]Option, len(values))
	for at, v := range values {
		options[at].Value = v.literal()
		if at < len(titles) {
			options[at].Title = titles[at].text
		}
		r.budget -= stepCost + len(v.raw) + len(options[at].Title)
	}
	return options, len(options) > 0
}

// titledValues reads a union of constants, which is how an enum gives its values titles.
func (r *resolver) titledValues(union *value) ([]Option, bool) {
	branches := r.branches(union)
	if len(branches) < 2 {
		return nil, false
	}
	var options []Option
	for _, branch := range branches {
		own, ok := r.listedValues(branch)
		if !ok {
			return nil, false
		}
		if len(own) == 1 {
			own[0].Title = branch.get("title").str()
			r.budget -= len(own[0].Title)
		}
		options = append(options, own...)
	}
	return options, true
}
