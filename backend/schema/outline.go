package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/xslices"
)

const (
	mostNestedMembers = 1000
	deepestMember     = 12
	deepestList       = 4
	longestInnerType  = 200
)

// limitWords put the keywords that a Shape leaves to Validate in words.
var limitWords = [][2]string{
	{"format", "format %s"}, {"minimum", "at least %s"}, {"exclusiveMinimum", "over %s"}, {"maximum", "at most %s"}, {"exclusiveMaximum", "under %s"},
	{"multipleOf", "a multiple of %s"}, {"minLength", "length at least %s"}, {"maxLength", "length at most %s"}, {"pattern", "matches %s"},
	{"minItems", "%s or more items"}, {"maxItems", "%s or fewer items"},
}

// Member is one property of a schema, at any depth, as a reference lists it.
type Member struct {
	Path        string // such as shipping.city; items[].sku is in a list, and labels.*.colour in a map
	Nested      bool
	Type        string // such as integer, string[] or "a" | "b"
	Required    bool   // wherever its parent is given
	Default     string // JSON, or empty
	Description string
	Notes       []string // its limits, and what else a caller must know
}

// outliner walks the nodes of a resolver, whose conjunctions have the limits.
type outliner struct {
	*resolver
	shape   *Shape
	members []Member
	listed  map[string]string // by a set of objects, the path under which their fields are
	nested  int
	named   map[[2]int][]string // typesOf, by node and levels
}

// Outline lists the properties of an input schema or an output schema, each followed by those inside it.
// Required ones come first. What is used in several places, or within itself, is listed once.
func Outline(raw []byte, ofResult bool) []Member {
	root, err := parse(raw)
	if err != nil {
		return nil
	}
	r := resolve(root, ofResult)
	o := &outliner{resolver: r, shape: &Shape{Nodes: r.nodes}, named: map[[2]int][]string{}}
	objects := o.withFields(o.shape.alternatives(0))
	o.listed = map[string]string{o.identity(objects): "the top level"}
	o.list(objects, "", 0)
	return o.members
}

// property is one name among the fields of a union's variants.
type property struct {
	name       string
	nodes      []int
	owners     []int
	requiredBy int
}

func (o *outliner) properties(objects []int) (all []*property) {
	byName := map[string]*property{}
	for _, at := range objects {
		for _, field := range o.nodes[at].Fields {
			p := byName[field.Name]
			if p == nil {
				p = &property{name: field.Name}
				byName[field.Name], all = p, append(all, p)
			}
			p.nodes, p.owners = append(p.nodes, field.Node), append(p.owners, at)
			if field.Required {
				p.requiredBy++
			}
		}
	}
	isRequired := func(p *property) bool { return p.requiredBy == len(objects) }
	return append(xslices.Filter(all, isRequired), slices.DeleteFunc(slices.Clone(all), isRequired)...)
}

func (o *outliner) list(objects []int, prefix string, depth int) {
	for _, p := range o.properties(objects) {
		member := o.member(p.nodes)
		member.Path, member.Nested, member.Required = prefix+p.name, depth > 0, p.requiredBy == len(objects)
		if note := o.variantNote(p, len(objects)); note != "" {
			member.Notes = append(member.Notes, note)
		}
		inner, step := o.objectsWithin(p.nodes)
		identity := o.identity(inner)
		switch first, repeats := o.listed[identity]; {
		case len(inner) == 0:
		case repeats:
			member.Notes, inner = append(member.Notes, "has the fields of "+first), nil
		case depth == deepestMember || o.nested >= mostNestedMembers:
			member.Notes, inner = append(member.Notes, "see the schema for its fields"), nil
		default:
			o.listed[identity] = member.Path + step
		}
		if o.members = append(o.members, member); member.Nested {
			o.nested++
		}
		o.list(inner, member.Path+step+".", depth+1)
	}
}

func (o *outliner) member(nodes []int) Member {
	member := Member{Type: strings.Join(o.types(nodes, deepestList), " | ")}
	for _, at := range xslices.Unique(slices.Concat(nodes, o.shape.leaves(nodes))) {
		node := &o.nodes[at]
		member.Default, member.Description = cmp.Or(member.Default, node.Default), cmp.Or(member.Description, node.Description)
		if node.Deprecated {
			member.Notes = append(member.Notes, "deprecated")
		}
		member.Notes = append(member.Notes, o.limits(at)...)
	}
	member.Notes = xslices.Unique(member.Notes)
	return member
}

func (o *outliner) limits(at int) (limits []string) {
	for _, words := range limitWords {
		for _, limit := range o.pending[at].all(words[0]) {
			text := cmp.Or(limit.text, limit.literal())
			// Zod gives every integer the bounds of a JavaScript number, which say nothing.
			if (limit.is('"') || limit.is('0')) && !strings.HasSuffix(text, "9007199254740991") {
				limits = append(limits, fmt.Sprintf(words[1], text))
			}
		}
	}
	return limits
}

// variantNote says which of a union's variants have or need a property that not all of them do.
func (o *outliner) variantNote(p *property, variants int) string {
	if len(p.owners) == variants {
		if p.requiredBy > 0 && p.requiredBy < variants {
			return "required in some variants"
		}
		return ""
	}
	use := "only "
	if p.requiredBy == len(p.owners) {
		use = "required "
	}
	tags := xslices.Unique(xslices.Map(p.owners, o.tag))
	if slices.Contains(tags, "") || strings.HasPrefix(tags[0], p.name+" is ") {
		return use + "in some variants"
	}
	return use + "when " + strings.Join(tags, " or ")
}

// tag says what tells a variant from the others, if a constant does.
func (o *outliner) tag(object int) string {
	for _, field := range o.nodes[object].Fields {
		if options := o.nodes[field.Node].Options; len(options) == 1 {
			return field.Name + " is " + options[0].Value
		}
	}
	return ""
}

// types names the alternatives of some nodes.
func (o *outliner) types(nodes []int, levels int) (names []string) {
	var null []string
	for _, at := range nodes {
		if _, nullable := o.shape.Flatten(at); nullable {
			null = []string{"null"}
		}
	}
	for _, at := range o.shape.leaves(nodes) {
		// Unions of lists that hold each other would multiply, in time and in length.
		key, node := [2]int{at, levels}, &o.nodes[at]
		if o.named[key] == nil {
			o.named[key] = o.typesOf(node, levels)
			if levels < deepestList && node.Kind != Enum && len(o.named[key][0]) > longestInnerType {
				o.named[key] = []string{string(node.Kind)}
			}
		}
		names = append(names, o.named[key]...)
	}
	return xslices.Unique(append(names, null...))
}

func (o *outliner) typesOf(node *Node, levels int) []string {
	joined := func(at int) string { return strings.Join(o.types([]int{at}, levels-1), " | ") }
	switch {
	case node.Kind == Enum:
		return xslices.Map(node.Options, func(option Option) string { return option.Value })
	case node.Kind == Array && node.Prefix != nil && levels == deepestList:
		return []string{"[" + strings.Join(xslices.Map(node.Prefix, joined), ", ") + "]"}
	case node.Rest == nil || levels == 0 || node.Prefix != nil:
	case node.Kind == Array:
		items := joined(*node.Rest)
		if strings.Contains(items, " | ") {
			items = "(" + items + ")"
		}
		return []string{items + "[]"}
	case node.Fields == nil && o.nodes[*node.Rest].Kind != Any:
		return []string{"{[key]: " + joined(*node.Rest) + "}"}
	}
	return []string{string(node.Kind)}
}

// objectsWithin finds the nearest objects with fields, through lists and maps, and the step of a path that leads there.
func (o *outliner) objectsWithin(nodes []int) (objects []int, step string) {
	for range deepestList {
		leaves := o.shape.leaves(nodes)
		if objects = o.withFields(leaves); len(objects) > 0 {
			return objects, step
		}
		nodes = nil
		next := ".*"
		for _, at := range leaves {
			if node := &o.nodes[at]; node.Rest != nil {
				if nodes = append(nodes, *node.Rest); node.Kind == Array {
					next = "[]"
				}
			}
		}
		step += next
	}
	return nil, ""
}

func (o *outliner) withFields(nodes []int) []int {
	return xslices.Filter(nodes, func(at int) bool { return len(o.nodes[at].Fields) > 0 })
}

// identity goes by the fields, since each reference to an object that adds a description is a node of its own.
func (o *outliner) identity(objects []int) string {
	return fmt.Sprint(xslices.Map(objects, func(at int) []Field { return o.nodes[at].Fields }))
}
