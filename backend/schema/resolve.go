package schema

import (
	"cmp"
	"slices"
)

const (
	// References let a small schema describe a huge one, so the work is
	// metered, roughly in bytes of output.
	baseBudget    = 4 << 20
	budgetPerByte = 8
	stepCost      = 32

	tooComplex = "The schema is too complex to draw as a form."
)

type resolver struct {
	root    *value
	index   *index // made at the first reference
	nodes   []Node
	pending []*conjunction // parallel to nodes
	known   map[string]int
	budget  int
	// ofResult says that the root describes what a tool returns, and not what it takes.
	ofResult bool
}

// Resolve returns the Shape of a JSON Schema, draft-07 or 2020-12. It never
// fails and fetches nothing: what it cannot resolve is an Any node with a Note.
func Resolve(raw []byte) *Shape { return shapeOf(raw, false) }

// ResolveOutput is Resolve for an output schema, whose root is an object like any other.
func ResolveOutput(raw []byte) *Shape { return shapeOf(raw, true) }

func shapeOf(raw []byte, ofResult bool) *Shape {
	root, err := parse(raw)
	if err != nil {
		return &Shape{Nodes: []Node{{Kind: Any, Note: "The schema is missing or unreadable."}}}
	}
	return &Shape{Nodes: resolve(root, ofResult).nodes}
}

func resolve(root *value, ofResult bool) *resolver {
	r := &resolver{root: root, ofResult: ofResult, known: map[string]int{}, budget: baseBudget + budgetPerByte*len(root.raw)}
	r.builtNodeFor(root)
	return r
}

// builtNodeFor is nodeFor, with every node that it leads to built.
func (r *resolver) builtNodeFor(schemas ...*value) int {
	built := len(r.nodes)
	first := r.nodeFor(schemas...)
	// Breadth first, so that the outer fields survive when the budget runs out.
	for at := built; at < len(r.nodes); at++ {
		node := Node{Kind: Any, Note: tooComplex}
		if r.budget > 0 {
			node = r.build(r.pending[at])
		}
		r.nodes[at] = node
	}
	return first
}

// nodeFor returns the node of a value that must satisfy all of schemas.
func (r *resolver) nodeFor(schemas ...*value) int {
	c := &conjunction{}
	for _, schema := range schemas {
		r.include(c, schema, 0)
	}
	return r.intern(c)
}

// intern gives equal conjunctions one node, which is what ends recursion.
func (r *resolver) intern(c *conjunction) int {
	key := c.key()
	r.budget -= stepCost + len(key)
	at, ok := r.known[key]
	if !ok {
		at = len(r.nodes)
		r.known[key] = at
		r.nodes = append(r.nodes, Node{})
		r.pending = append(r.pending, c)
	}
	return at
}

func (r *resolver) build(c *conjunction) Node {
	node := annotations(c)
	types, typed := r.types(c)
	nullable := slices.Contains(types, Null)
	types = slices.DeleteFunc(types, func(kind Kind) bool { return kind == Null })
	options, listed := r.options(c)

	switch union := r.openUnion(c); {
	case c.note != "":
		node.Kind, node.Note = Any, c.note
	case listed:
		count := len(options)
		node.Kind = Enum
		node.Options = slices.DeleteFunc(options, func(option Option) bool { return option.Value == "null" })
		nullable = len(node.Options) < count
	case union != nil:
		node.Kind = Union
		for _, branch := range r.branches(union) {
			variant := c.variant(union)
			r.include(variant, branch, 0)
			node.Variants = append(node.Variants, r.intern(variant))
		}
	case len(types) > 1:
		node.Kind = Union
		for _, kind := range types {
			variant := c.variant(nil)
			variant.only = kind
			node.Variants = append(node.Variants, r.intern(variant))
		}
	case len(types) == 1:
		node.Kind = types[0]
	case typed:
		node.Kind = Enum // with no options: settled below
	default:
		node.Kind = impliedKind(c)
	}
	node.Nullable = nullable || c.nullable

	switch {
	case node.Kind == Object:
		r.fillObject(&node, c)
	case node.Kind == String:
		fillString(&node, c)
	case node.Kind == Array:
		r.fillArray(&node, c)
	case node.Kind == Enum && len(node.Options) == 0 && node.Nullable:
		node.Kind = Null
	case node.Kind == Enum && len(node.Options) == 0:
		node.Kind, node.Note = Any, "The schema allows no value here."
	}
	r.budget -= len(node.Name) + len(node.Title) + len(node.Description) + len(node.Format) + len(node.MediaType) + len(node.Default) + len(node.Note)
	return node
}

// annotations takes each from the outermost schema that has it. A variant does
// not repeat what its union says about itself.
func annotations(c *conjunction) Node {
	node := Node{Name: c.name}
	for at, part := range c.parts {
		node.Format = cmp.Or(node.Format, part.get("format").str())
		node.Secret = node.Secret || part.get("format").str() == "password" || part.get("writeOnly").is('t')
		if at < c.inherited {
			continue
		}
		node.Title = cmp.Or(node.Title, part.get("title").str())
		node.Description = cmp.Or(node.Description, part.get("description").str())
		node.Deprecated = node.Deprecated || part.get("deprecated").is('t')
		if node.Default == "" {
			node.Default = part.get("default").literal()
		}
	}
	return node
}
