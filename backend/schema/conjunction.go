package schema

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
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
		r.follow(c, ref.text, depth)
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

func (r *resolver) follow(c *conjunction, ref string, depth int) {
	r.budget -= len(ref)
	base, fragment, _ := strings.Cut(ref, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	var target *value
	switch {
	case base != "" && base != strings.TrimSuffix(r.root.get("$id").str(), "#"):
		c.note = fmt.Sprintf("The schema refers to %.200s, which is not fetched.", ref)
		return
	case fragment == "" || fragment[0] == '/':
		target = r.root.at(fragment)
	default:
		target = r.anchor(fragment)
	}
	if target == nil {
		c.note = fmt.Sprintf("The schema refers to %.200s, which it does not contain.", ref)
		return
	}
	pointer := jsontext.Pointer(fragment)
	if section := pointer.Parent().LastToken(); c.name == "" && slices.Contains([]string{"$defs", "definitions", "schemas"}, section) {
		c.name = pointer.LastToken()
	}
	r.include(c, target, depth+1)
}

func (r *resolver) anchor(name string) *value {
	if r.anchors == nil {
		r.anchors = map[string]*value{}
		r.indexAnchors(r.root)
	}
	return r.anchors[name]
}

func (r *resolver) indexAnchors(v *value) {
	if name := v.get("$anchor").str(); name != "" {
		r.anchors[name] = v
	} else if name, ok := strings.CutPrefix(v.get("$id").str(), "#"); ok {
		r.anchors[name] = v
	}
	for _, key := range v.keys {
		r.indexAnchors(v.members[key])
	}
	for _, item := range v.items {
		r.indexAnchors(item)
	}
}
