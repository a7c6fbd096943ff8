package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// maxParts bounds both a chain of references and the width of an allOf.
const maxParts = 64

var unionKeywords = []string{"oneOf", "anyOf"}

// conjunction is the set of schemas that one value must satisfy, with $ref and allOf flattened.
type conjunction struct {
	parts     []*value
	inherited int      // how many leading parts came from an enclosing union
	decided   []*value // the unions among parts whose branch is already chosen
	only      Kind     // the chosen member of a list of types
	nullable  bool
	name      string
	note      string
}

func (c *conjunction) key() string {
	key := fmt.Appendf(nil, "%d %s %t %q %q", c.inherited, c.only, c.nullable, c.name, c.note)
	for _, v := range slices.Concat(c.parts, c.decided) {
		key = strconv.AppendInt(append(key, ' '), int64(v.id), 36)
	}
	return string(key)
}

// all returns what each part says under keyword, outermost first.
func (c *conjunction) all(keyword string) []*value {
	var found []*value
	for _, part := range c.parts {
		if v := part.get(keyword); v != nil {
			found = append(found, v)
		}
	}
	return found
}

// text returns the outermost string under keyword.
func (c *conjunction) text(keyword string) string {
	if found := c.all(keyword); found != nil {
		return found[0].text
	}
	return ""
}

// counts returns the tightest bounds on a size, such as those of minItems and maxItems for "Items".
func (c *conjunction) counts(of string) (least, most int) {
	most = math.MaxInt
	for _, v := range c.all("min" + of) {
		if n, err := strconv.Atoi(string(v.raw)); err == nil {
			least = max(least, n)
		}
	}
	for _, v := range c.all("max" + of) {
		if n, err := strconv.Atoi(string(v.raw)); err == nil {
			most = max(0, min(most, n))
		}
	}
	return least, most
}

// variant starts one alternative of c, in which union, if any, is decided.
func (c *conjunction) variant(union *value) *conjunction {
	variant := &conjunction{parts: slices.Clone(c.parts), inherited: len(c.parts), decided: slices.Clone(c.decided)}
	if union != nil {
		variant.decided = append(variant.decided, union)
	}
	return variant
}

func (r *resolver) include(c *conjunction, schema *value, depth int) {
	r.budget -= stepCost
	if !schema.is('{') || c.note != "" || slices.Contains(c.parts, schema) {
		return
	}
	if depth > maxParts || len(c.parts) >= maxParts || r.budget <= 0 {
		c.note = tooComplex
		return
	}
	ref := schema.get("$ref")
	// A bare reference adds nothing, so every use of a definition shares its node.
	if ref == nil || len(schema.keys) > 1 {
		c.parts = append(c.parts, schema)
	}
	if ref.is('"') {
		r.follow(c, ref, depth)
	}
	for _, member := range schema.get("allOf").list() {
		r.include(c, member, depth+1)
	}
	c.nullable = c.nullable || schema.get("nullable").is('t')
	for _, keyword := range unionKeywords {
		union := schema.get(keyword)
		c.nullable = c.nullable || slices.ContainsFunc(union.list(), isNull)
		if branches := r.branches(union); len(branches) == 1 {
			r.include(c, branches[0], depth+1)
		}
	}
}
