package schema

import "slices"

func (r *resolver) fillObject(node *Node, c *conjunction) {
	var names []string
	schemas := map[string][]*value{}
	required := map[string]bool{}
	declare := func(name string, schema *value) {
		r.budget -= stepCost + len(name)
		if schemas[name] == nil {
			names = append(names, name)
		}
		schemas[name] = append(schemas[name], schema)
	}
	for _, properties := range c.all("properties") {
		for _, name := range properties.names() {
			declare(name, properties.get(name))
		}
	}
	for _, part := range c.parts {
		for _, name := range part.get("required").list() {
			if name.is('"') {
				required[name.text] = true
				declare(name.text, nil)
			}
		}
	}
	node.Rest = r.otherValues(c)
	for _, name := range names {
		switch {
		case schemas[name][0] == nil && node.Rest != nil: // only "required" names it
			node.Fields = append(node.Fields, Field{Name: name, Node: *node.Rest, Required: true})
		case !slices.ContainsFunc(schemas[name], isNever):
			node.Fields = append(node.Fields, Field{Name: name, Node: r.nodeFor(schemas[name]...), Required: required[name]})
		}
	}
}

// otherValues returns the node for keys that an object does not name. Nearly
// every object tolerates such keys; only one that mentions them, or names no
// properties, invites them.
func (r *resolver) otherValues(c *conjunction) *int {
	additional := c.all("additionalProperties")
	var patterned []*value
	for _, patterns := range c.all("patternProperties") {
		r.budget -= len(patterns.names())
		for _, pattern := range patterns.names() {
			patterned = append(patterned, patterns.get(pattern))
		}
	}
	closed := slices.ContainsFunc(additional, isNever)
	switch {
	case len(patterned) == 1 && (closed || additional == nil):
		return new(r.nodeFor(patterned[0]))
	case patterned != nil:
		return new(r.nodeFor())
	case closed, additional == nil && r.listsItsKeys(c):
		return nil
	default:
		return new(r.nodeFor(additional...))
	}
}

// listsItsKeys reports whether an object's "properties" are all that it expects. Empty ones say so only
// for a tool's arguments as a whole, or where another keyword shuts other keys out.
func (r *resolver) listsItsKeys(c *conjunction) bool {
	properties := c.all("properties")
	if slices.ContainsFunc(properties, func(listed *value) bool { return len(listed.names()) > 0 }) {
		return true
	}
	_, most := c.counts("Properties")
	isArguments := c == r.pending[0] && !r.ofResult
	return properties != nil && (isArguments || most == 0 || slices.ContainsFunc(c.all("unevaluatedProperties"), isNever))
}

func (r *resolver) fillArray(node *Node, c *conjunction) {
	var positions [][]*value
	var rest []*value
	for _, part := range c.parts {
		prefix, others := part.get("prefixItems"), part.get("items")
		if others.is('[') { // a tuple before 2020-12
			prefix, others = others, part.get("additionalItems")
		}
		for at, schema := range prefix.list() {
			if at == len(positions) {
				positions = append(positions, nil)
			}
			positions[at] = append(positions[at], schema)
		}
		if others != nil {
			rest = append(rest, others)
		}
	}
	for _, schemas := range positions {
		node.Prefix = append(node.Prefix, r.nodeFor(schemas...))
	}
	if !slices.ContainsFunc(rest, isNever) && (positions == nil || rest != nil) {
		node.Rest = new(r.nodeFor(rest...))
	}
}
