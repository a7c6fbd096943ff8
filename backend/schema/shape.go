// Package schema resolves a JSON Schema to a Shape and validates values against it.
//
// A Shape answers "what can be entered here?" with references, allOf and
// nullable unions already worked out, so that no consumer reads JSON Schema
// itself. It leaves constraints (ranges, patterns, conditions) to Validate.
package schema

import (
	"slices"

	"patchbay/backend/xslices"
)

// Shape is a resolved schema. Nodes refer to each other by index, so a
// recursive schema is a finite table. The root is Nodes[0].
type Shape struct {
	Nodes []Node `json:"nodes"`
}

// Kind says which fields of a Node apply.
type Kind string

// The kinds of Node.
const (
	Any     Kind = "any" // unconstrained, or beyond what a Shape expresses
	Null    Kind = "null"
	Boolean Kind = "boolean"
	Integer Kind = "integer"
	Number  Kind = "number"
	String  Kind = "string"
	Enum    Kind = "enum" // a const is an enum with one option
	Array   Kind = "array"
	Object  Kind = "object"
	Union   Kind = "union"
)

// Node describes one value. Literals are JSON text, spelled as in the schema.
type Node struct {
	Kind     Kind `json:"kind"`
	Nullable bool `json:"nullable,omitempty"`

	// Name is the key of the definition that a $ref led to.
	Name        string `json:"name,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Format      string `json:"format,omitempty"`
	// MediaType is a String's contentMediaType.
	MediaType string `json:"mediaType,omitempty"`
	// Encoding says how a String holds a file's bytes, if it does.
	Encoding Encoding `json:"encoding,omitempty"`
	// Long marks a String that is meant to have several lines.
	Long bool `json:"long,omitempty"`
	// Default is empty when there is none.
	Default string `json:"default,omitempty"`
	// Secret is set by "format": "password" and by writeOnly.
	Secret     bool `json:"secret,omitempty"`
	Deprecated bool `json:"deprecated,omitempty"`
	// Note says why an Any node could not be resolved further.
	Note string `json:"note,omitempty"`

	// Options are an Enum's values, without null.
	Options []Option `json:"options,omitempty"`
	// Fields are an Object's properties, in the schema's order.
	Fields []Field `json:"fields,omitempty"`
	// Prefix holds the leading positions of an Array that is a tuple.
	Prefix []int `json:"prefix,omitempty"`
	// Rest describes an Array's items after Prefix, or an Object's values under
	// keys that are not Fields. It is nil when the schema invites none.
	Rest *int `json:"rest,omitempty"`
	// Variants are a Union's alternatives, each complete with what they share.
	Variants []int `json:"variants,omitempty"`
}

// Option is one value of an Enum.
type Option struct {
	Value string `json:"value"`
	Title string `json:"title,omitempty"`
}

// Field is one property of an Object.
type Field struct {
	Name     string `json:"name"`
	Node     int    `json:"node"`
	Required bool   `json:"required,omitempty"`
}

// Flatten returns the nodes that are not unions among node and its variants,
// and whether they, or a union on the way to them, allow null.
func (s *Shape) Flatten(node int) (leaves []int, nullable bool) {
	seen := map[int]bool{}
	var visit func(int)
	visit = func(at int) {
		if seen[at] {
			return
		}
		seen[at] = true
		nullable = nullable || s.Nodes[at].Nullable
		if s.Nodes[at].Kind != Union {
			leaves = append(leaves, at)
		}
		for _, variant := range s.Nodes[at].Variants {
			visit(variant)
		}
	}
	visit(node)
	return leaves, nullable
}

// alternatives is Flatten where null does not matter.
func (s *Shape) alternatives(node int) []int {
	leaves, _ := s.Flatten(node)
	return leaves
}

// leaves is alternatives for several nodes.
func (s *Shape) leaves(nodes []int) []int {
	return xslices.Unique(slices.Concat(xslices.Map(nodes, s.alternatives)...))
}

// members returns every node but a union that may describe the value under key in the object at node.
func (s *Shape) members(node int, key string) []int {
	return s.leaves(s.holders(s.alternatives(node), key))
}

// holders is members for some alternatives, with its unions left whole.
func (s *Shape) holders(alternatives []int, key string) []int {
	var declared, undeclared []int
	for _, at := range alternatives {
		object := &s.Nodes[at]
		for _, field := range object.Fields {
			if field.Name == key {
				declared = append(declared, field.Node)
			}
		}
		if object.Kind == Object && object.Rest != nil {
			undeclared = append(undeclared, *object.Rest)
		}
	}
	if declared != nil {
		return declared
	}
	return undeclared
}
