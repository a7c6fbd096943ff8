package schema

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/xslices"
)

// Port is a top-level field, as a tool's node shows it.
type Port struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Required bool   `json:"required"`
}

// Ports lists the root's fields in the schema's order. Where the root is a
// union, a field is required only if every alternative requires it.
func (s *Shape) Ports() []Port {
	ports := []Port{}
	requiredBy := map[string]int{}
	seen := map[string]bool{}
	alternatives := s.alternatives(0)
	for _, at := range alternatives {
		for _, field := range s.Nodes[at].Fields {
			if !seen[field.Name] {
				seen[field.Name] = true
				ports = append(ports, Port{Name: field.Name, Type: s.typeName(field.Node, 2)})
			}
			if field.Required {
				requiredBy[field.Name]++
			}
		}
	}
	for at := range ports {
		ports[at].Required = requiredBy[ports[at].Name] == len(alternatives)
	}
	return ports
}

// typeName is a short label such as "string[]" or "integer | string".
func (s *Shape) typeName(at, levels int) string {
	const mostVariants = 4
	node := &s.Nodes[at]
	switch {
	case levels == 0:
	case node.Kind == Array && node.Prefix != nil:
		return "tuple"
	case node.Kind == Array && node.Rest != nil && s.Nodes[*node.Rest].Kind != Union:
		return s.typeName(*node.Rest, levels-1) + "[]"
	case node.Kind == Union && len(node.Variants) <= mostVariants:
		names := xslices.Map(node.Variants, func(variant int) string { return s.typeName(variant, levels-1) })
		return strings.Join(xslices.Unique(names), " | ")
	}
	return string(node.Kind)
}

// Defaults returns a JSON object of the root's fields that have a default.
func (s *Shape) Defaults() []byte {
	var members []string
	for _, field := range s.Nodes[0].Fields {
		if literal := s.Nodes[field.Node].Default; literal != "" {
			members = append(members, string(quote(field.Name))+":"+literal)
		}
	}
	return []byte("{" + strings.Join(members, ",") + "}")
}

// Passwords returns the strings that instance has in secret fields. A nested
// field's name is its path, joined with dots.
func (s *Shape) Passwords(instance []byte) map[string]string {
	found := map[string]string{}
	if slices.ContainsFunc(s.Nodes, func(node Node) bool { return node.Secret }) {
		// gjson also reads the sound part of a half-typed draft.
		s.findPasswords(s.alternatives(0), gjson.ParseBytes(instance), nil, found)
	}
	return found
}

func (s *Shape) findPasswords(nodes []int, v gjson.Result, path []string, found map[string]string) {
	secret := slices.ContainsFunc(nodes, func(at int) bool { return s.Nodes[at].Secret })
	if secret && v.Str != "" {
		found[strings.Join(path, ".")] = v.Str
	} else if secret && v.Type == gjson.Number {
		found[strings.Join(path, ".")] = v.Raw
	}
	if v.Type != gjson.JSON || len(nodes) == 0 || len(path) > maxNesting {
		return
	}
	for key, child := range v.ForEach {
		var next []int
		for _, at := range nodes {
			switch node := &s.Nodes[at]; {
			case node.Secret: // so is everything inside it
				next = append(next, at)
			case v.IsObject():
				next = append(next, s.members(at, key.Str)...)
			case int(key.Int()) < len(node.Prefix):
				next = append(next, s.alternatives(node.Prefix[key.Int()])...)
			case node.Rest != nil:
				next = append(next, s.alternatives(*node.Rest)...)
			}
		}
		slices.Sort(next)
		s.findPasswords(slices.Compact(next), child, append(path, key.String()), found)
	}
}
