package flow

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/xslices"
)

// Reader reads another file by the rules of a flow's, and gathers its problems.
type Reader struct{ parser parser }

// Open returns the root of a text, or nil if it has a problem.
func (r *Reader) Open(text string) *yaml.Node {
	root, problems := readYAML(text)
	r.parser = parser{source: newSource(text), problems: problems}
	if problems != nil {
		return nil
	}
	r.parser.checkAnchors(root)
	return root
}

// Problems returns each once, in the order of their lines.
func (r *Reader) Problems() Problems {
	if r.parser.problems == nil {
		return nil
	}
	return slices.SortedStableFunc(slices.Values(xslices.Unique(r.parser.problems)), func(a, b Problem) int { return a.Line - b.Line })
}

// Fail notes a problem at a node.
func (r *Reader) Fail(node *yaml.Node, format string, args ...any) {
	r.parser.fail(node, format, args...)
}

// FailAt notes one at a line.
func (r *Reader) FailAt(line int, message string) { r.Fail(&yaml.Node{Line: line}, "%s", message) }

// Members visits a mapping, whose keys must be among known, if any are given.
func (r *Reader) Members(node *yaml.Node, what string, known []string, visit func(key string, value *yaml.Node)) {
	r.parser.members(node, what, known, visit)
}

// Items returns those of a list.
func (r *Reader) Items(node *yaml.Node, what string) []*yaml.Node { return r.parser.items(node, what) }

// Text returns a value that must be text.
func (r *Reader) Text(node *yaml.Node, what string) string { return r.parser.text(node, what) }

// Vars returns a mapping of variables.
func (r *Reader) Vars(node *yaml.Node) []Var { return r.parser.vars(node) }

// Server returns the JSON of a server's definition.
func (r *Reader) Server(node *yaml.Node) string {
	r.parser.checkServer(node)
	return asJSON(node)
}
