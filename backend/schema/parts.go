package schema

import (
	"slices"
	"strconv"

	"patchbay/backend/xslices"
)

// Part is a schema, or one that stands within it.
type Part struct {
	parent *Part
	path   []string // from the parent
	v      *value
}

// The keywords that hold a schema or a list of them, and those that hold them by name.
var (
	holders = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
		"propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema",
	}
	namedHolders = []string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
)

// collect appends p and the parts within it, and reports false for a schema that is too complex.
func (p *Part) collect(parts *[]*Part, depth int) bool {
	if !p.v.is('{') {
		return true
	}
	if *parts = append(*parts, p); depth > maxCheckedNesting || len(*parts) > maxCheckedSchemas {
		return false
	}
	whole := true
	descend := func(v *value, path ...string) {
		whole = whole && (&Part{parent: p, path: path, v: v}).collect(parts, depth+1)
	}
	for _, keyword := range p.v.keys {
		switch held := p.v.members[keyword]; {
		case slices.Contains(namedHolders, keyword):
			for _, name := range held.names() {
				descend(held.members[name], keyword, name)
			}
		case slices.Contains(holders, keyword):
			descend(held, keyword)
			for i, item := range held.list() {
				descend(item, keyword, strconv.Itoa(i))
			}
		}
	}
	return whole
}

// Pointer returns where the part stands; "" for the root.
func (p *Part) Pointer() string {
	if p.parent == nil {
		return ""
	}
	return p.parent.Pointer() + pointerTo(p.path...)
}

// Under returns the keyword that holds the part; "" for the root.
func (p *Part) Under() string {
	if p.parent == nil {
		return ""
	}
	return p.path[0]
}

// Has reports whether the part has any of the keywords.
func (p *Part) Has(keywords ...string) bool { return hasAny(p.v, keywords) }

// Text returns a keyword's value, if that is a string.
func (p *Part) Text(keyword string) string { return p.v.get(keyword).str() }

// Properties returns the names under "properties".
func (p *Part) Properties() []string { return p.v.get("properties").names() }

// Property returns the schema of a property, or nil.
func (p *Part) Property(name string) *Part {
	v := p.v.get("properties").get(name)
	if v == nil {
		return nil
	}
	return &Part{parent: p, path: []string{"properties", name}, v: v}
}

// Required returns the names under "required".
func (p *Part) Required() []string {
	names := xslices.Filter(p.v.get("required").list(), func(name *value) bool { return name.is('"') })
	return xslices.Map(names, (*value).str)
}
