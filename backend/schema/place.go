package schema

import (
	"slices"
	"strconv"
	"strings"
)

// Place is where in a value key=text lands: the root, or an object or a list within it.
type Place struct {
	shape *Shape
	nodes []int  // those that may describe it, none a union; empty where the schema does not say
	path  string // what leads to it, ending in a dot
}

// Root returns the outermost Place.
func (s *Shape) Root() Place { return Place{shape: s, nodes: s.alternatives(0)} }

// Inside returns the Place under a key, or under a position in a list.
func (p Place) Inside(key string) Place {
	return Place{shape: p.shape, nodes: p.shape.leaves(p.holders(key)), path: p.Name(key) + "."}
}

// Name returns the way from the root to a key of this Place, for a message.
func (p Place) Name(key string) string { return p.path + key }

// IsList reports whether the Place can only be a list, or null.
func (p Place) IsList() bool { return p.may(Array) && !p.may(Object, Any) }

func (p Place) may(kinds ...Kind) bool {
	return slices.ContainsFunc(p.nodes, func(at int) bool { return slices.Contains(kinds, p.shape.Nodes[at].Kind) })
}

// Split cuts a key such as issue.title into the key of this Place and the rest. It leaves
// the key whole if a property has that very name, or if the schema has no room for the rest.
func (p Place) Split(key string) (own, rest string) {
	if p.declares(key) {
		return key, ""
	}
	own, rest, _ = strings.Cut(key, ".")
	for at := range len(key) {
		if key[at] == '.' && p.declares(key[:at]) { // a property's own name may have dots
			own, rest = key[:at], key[at+1:]
		}
	}
	inside := p.Inside(own)
	hasRoom := len(inside.nodes) == 0 || inside.may(Object, Array, Any)
	if own == "" || slices.Contains(strings.Split(rest, "."), "") || !hasRoom {
		return key, ""
	}
	return own, rest
}

func (p Place) declares(key string) bool {
	return slices.ContainsFunc(p.nodes, func(at int) bool {
		return slices.ContainsFunc(p.shape.Nodes[at].Fields, func(field Field) bool { return field.Name == key })
	})
}

// holders returns the nodes that may describe the value under a key, with their unions left whole.
func (p Place) holders(key string) (holders []int) {
	position, err := strconv.Atoi(key)
	if !p.IsList() || err != nil || position < 0 {
		return p.shape.holders(p.nodes, key)
	}
	for _, at := range p.nodes {
		if list := &p.shape.Nodes[at]; position < len(list.Prefix) {
			holders = append(holders, list.Prefix[position])
		} else if list.Rest != nil {
			holders = append(holders, *list.Rest)
		}
	}
	return holders
}
