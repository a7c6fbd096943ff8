package schema

import (
	"slices"
	"strings"
)

// Leftovers holds what a Node does not express, by keyword: bounds, patterns,
// conditions, extensions. Each value is JSON with its references written out,
// and there is one for each schema that an allOf or a $ref brings in.
type Leftovers map[string][]string

var expressed = []string{
	"$schema", "$id", "$anchor", "$dynamicAnchor", "$defs", "definitions", "$ref", "allOf", "type", "nullable", "const", "enumNames",
	"title", "description", "default", "deprecated", "properties", "items", "prefixItems", "additionalItems",
}

// ResolveWhole is Resolve with the Leftovers of each node. It also reports
// whether it got to the end of the schema.
func ResolveWhole(raw []byte) (shape *Shape, leftovers []Leftovers, whole bool) {
	root, err := parse(raw)
	if err != nil {
		return Resolve(raw), []Leftovers{nil}, false
	}
	r := resolve(root, false)
	whole = true
	for at, node := range r.nodes {
		leftovers = append(leftovers, r.leftovers(r.pending[at], node.Kind))
		whole = whole && node.Note != tooComplex
	}
	return &Shape{Nodes: r.nodes}, leftovers, whole && r.budget > 0
}

func (r *resolver) leftovers(c *conjunction, kind Kind) Leftovers {
	found := Leftovers{}
	for _, part := range c.parts {
		r.budget -= len(part.keys)
		for _, keyword := range part.keys {
			if r.budget > 0 && !r.expresses(c, kind, keyword, part.get(keyword)) {
				var text strings.Builder
				r.writeOut(&text, part.get(keyword), nil)
				found[keyword] = append(found[keyword], text.String())
			}
		}
	}
	if slices.ContainsFunc(c.all("additionalProperties"), isNever) {
		found["additionalProperties"] = []string{"false"}
	}
	if slices.ContainsFunc(append(c.all("items"), c.all("additionalItems")...), isNever) {
		found["items"] = []string{"false"}
	}
	return found
}

func (r *resolver) expresses(c *conjunction, kind Kind, keyword string, v *value) bool {
	switch keyword {
	case "required", "additionalProperties":
		return kind == Object
	case "enum":
		return kind == Enum || kind == Null
	case "oneOf", "anyOf":
		_, constants := r.titledValues(v)
		return constants || slices.Contains(c.decided, v) || len(r.branches(v)) < 2
	}
	return slices.Contains(expressed, keyword)
}

// writeOut writes v with each reference replaced by its targets, except within those.
func (r *resolver) writeOut(text *strings.Builder, v *value, within []*value) {
	r.budget -= stepCost
	if r.budget <= 0 || len(within) > maxParts || !v.is('{') && !v.is('[') {
		r.budget -= len(v.raw)
		text.Write(v.raw)
		return
	}
	target := &conjunction{}
	if ref := v.get("$ref"); ref.is('"') && !slices.Contains(within, v) {
		r.follow(target, ref, 0)
	}
	if len(target.parts) > 0 && len(v.keys) == 1 {
		r.writeOut(text, target.parts[0], append(within, v))
		return
	}
	text.WriteByte(v.raw[0])
	for at, item := range v.items {
		text.WriteString(","[:min(at, 1)])
		r.writeOut(text, item, within)
	}
	for at, key := range v.keys {
		text.WriteString(","[:min(at, 1)] + string(quote(key)) + ":")
		if key == "$ref" && len(target.parts) > 0 {
			r.writeOut(text, target.parts[0], append(within, v))
		} else {
			r.writeOut(text, v.members[key], within)
		}
	}
	text.WriteByte(v.raw[len(v.raw)-1])
}
