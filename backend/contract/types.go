package contract

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/schema"
)

// choice is all that a node allows, with its unions flattened.
type choice struct {
	null   bool
	values []string // of its enums
	titles map[string]string
	kinds  map[schema.Kind]bool
	enums  []*node
	others []*node
}

func choiceOf(root *node) *choice {
	leaves, nullable := root.in.shape.Flatten(root.index)
	c := &choice{titles: map[string]string{}, kinds: map[schema.Kind]bool{}}
	for _, leaf := range leaves {
		n := root.in.nodes[leaf]
		c.kinds[n.Kind] = true
		switch n.Kind {
		case schema.Null:
		case schema.Enum:
			c.enums = append(c.enums, n)
			for _, option := range n.Options {
				value := canonical(option.Value)
				c.values, c.titles[value] = append(c.values, value), option.Title
			}
		default:
			c.others = append(c.others, n)
		}
	}
	c.null = nullable || c.kinds[schema.Null] || c.kinds[schema.Any]
	return c
}

func (c *choice) lists(value string) bool {
	_, listed := c.titles[value]
	return listed
}

// takesValue reports whether the choice has a value, or its type.
func (c *choice) takesValue(value string) bool {
	kind := schema.Number
	switch parsed := gjson.Parse(value); {
	case parsed.Type == gjson.String:
		kind = schema.String
	case parsed.IsBool():
		kind = schema.Boolean
	case parsed.IsArray():
		kind = schema.Array
	case parsed.IsObject():
		kind = schema.Object
	case !strings.ContainsAny(value, ".e") && c.kinds[schema.Integer]:
		return true
	}
	return c.lists(value) || c.kinds[kind] || c.kinds[schema.Any]
}

// absorbs reports whether the choice allows all of a node that has no partner in it.
func (c *choice) absorbs(n *node) bool {
	return c.kinds[schema.Any] && n.Kind != schema.Any || n.Kind == schema.Boolean && c.lists("true") && c.lists("false")
}

func (c *choice) String() string {
	words := slices.Clone(c.values)
	for _, n := range c.others {
		words = append(words, strings.TrimSpace(string(n.Kind)+" "+n.tag()))
	}
	if c.null && !c.kinds[schema.Any] {
		words = append(words, "null")
	}
	return strings.Join(words, " | ")
}

// types compares which values two nodes allow, and goes on into those that both do.
func (w *walk) types(p place) {
	before, after := choiceOf(p.before), choiceOf(p.after)
	w.steps += len(before.values) + len(before.others)
	pairs, gone, added := w.partners(before.others, after.others)
	narrowed := before.null && !after.null || slices.ContainsFunc(gone, func(n *node) bool { return !after.absorbs(n) })
	widened := after.null && !before.null || slices.ContainsFunc(added, func(n *node) bool { return !before.absorbs(n) })
	for _, pair := range pairs {
		narrowed = narrowed || pair[0].Kind == schema.Number && pair[1].Kind == schema.Integer
		widened = widened || pair[0].Kind == schema.Integer && pair[1].Kind == schema.Number
	}
	lost, gained := w.values(p.path, before, after)
	if narrowed || widened {
		w.shift("type", p.path, "The type", narrowed || len(lost) > 0, widened || len(gained) > 0, before.String(), after.String())
	} else {
		w.shift("enum", p.path, "The allowed values", len(lost) > 0, len(gained) > 0, strings.Join(lost, " | "), strings.Join(gained, " | "))
	}
	// What is left over on each side, such as an enum and the string that replaced it, may have constraints too.
	if old, now := slices.Concat(before.enums, gone), slices.Concat(after.enums, added); len(old) > 0 && len(now) > 0 && (!narrowed || !widened) {
		w.constraints(place{p.path, old[0], now[0]})
	}
	for _, pair := range pairs {
		inner := place{p.path, pair[0], pair[1]}
		if tag := pair[0].tag(); tag != "" && len(before.others) > 1 {
			inner.path += tag
		}
		if inner.before != p.before && inner.after != p.after {
			w.words(inner)
		}
		w.constraints(inner)
		w.contents(inner)
	}
}

// values compares the listed values, and returns those lost and gained.
func (w *walk) values(path string, before, after *choice) (lost, gained []string) {
	kept, gone, added := pairUp(before.values, after.values, itself)
	for _, pair := range kept {
		w.text(path, "title of "+pair[0], before.titles[pair[0]], after.titles[pair[0]])
	}
	for _, value := range gone {
		if at := unmasked(value, added, itself); at >= 0 {
			added = slices.Delete(added, at, at+1)
		} else if !after.takesValue(value) {
			lost = append(lost, value)
		}
	}
	return lost, slices.DeleteFunc(added, before.takesValue)
}
