package schema

import "sync"

// Parts returns the Parts of Inspect, without the time that an audit takes.
func Parts(raw []byte) (parts []*Part) {
	if root, err := parse(raw); err == nil {
		(&Part{v: root}).collect(&parts, 0)
	}
	return parts
}

// Targets maps each of a schema's parts that has a $ref to the part that it leads to, if there is one.
func Targets(parts []*Part) map[*Part]*Part {
	references := sync.OnceValue(func() *index { return newIndex(parts[0].v) })
	referrers := map[*value][]*Part{}
	for _, part := range parts {
		if ref := part.v.get("$ref"); ref.is('"') {
			target, _, _ := references().lookUp(ref)
			referrers[target] = append(referrers[target], part)
		}
	}
	targets := map[*Part]*Part{}
	for _, part := range parts {
		for _, referrer := range referrers[part.v] {
			targets[referrer] = part
		}
	}
	return targets
}

// Parent returns the part that holds this one; nil for the root.
func (p *Part) Parent() *Part { return p.parent }

// Key returns the last step of Pointer, such as a property's name; "" for the root.
func (p *Part) Key() string {
	if p.parent == nil {
		return ""
	}
	return p.path[len(p.path)-1]
}

// Keywords returns the part's keywords, in their order.
func (p *Part) Keywords() []string { return p.v.names() }

// Written returns a keyword's value as JSON, or "" if it is absent.
func (p *Part) Written(keyword string) string {
	if v := p.v.get(keyword); v != nil {
		return string(v.raw)
	}
	return ""
}

// Listed returns each item of a keyword's list as JSON.
func (p *Part) Listed(keyword string) (items []string) {
	for _, item := range p.v.get(keyword).list() {
		items = append(items, string(item.raw))
	}
	return items
}

// IsBoolean reports whether the schema is a bare true or false.
func (p *Part) IsBoolean() bool { return p.v.is('t') || p.v.is('f') }
