// Package registry turns what a server lists into definitions with names and
// labels. It knows nothing of connections.
package registry

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// Kind is a kind of thing that a server lists.
type Kind string

// The kinds.
const (
	Tool Kind = "tool"
)

// Kinds has every kind, in the order shown.
var Kinds = []Kind{Tool}

// Definition is one entry of a list. A malformed entry is kept, with Problems.
type Definition struct {
	Kind         Kind
	Name         string // the server's own, used to call it
	Label        string
	Description  string
	ReadOnly     bool
	Destructive  bool     // only when the server says so
	Hints        []string // its annotations, in words
	Problems     []string
	InputSchema  string // verbatim; empty when there is none
	OutputSchema string
	Raw          string // the entry as it was sent
}

// List is all the definitions of one kind, in the server's order.
type List struct {
	Kind        Kind
	Definitions []*Definition
	Warnings    []string // about the list as a whole
	Partial     bool     // fetching it failed part of the way
	byName      map[string]*Definition
}

// Parse reads the entries of a list.
func Parse(kind Kind, entries []gjson.Result) *List {
	list := &List{Kind: kind, byName: make(map[string]*Definition, len(entries))}
	for _, entry := range entries {
		definition := parseDefinition(kind, entry)
		list.Definitions = append(list.Definitions, definition)
		if first := list.byName[definition.Name]; first != nil {
			problem := fmt.Sprintf("The name %q is listed more than once.", definition.Name)
			first.flag(problem)
			definition.flag(problem)
			continue
		}
		list.byName[definition.Name] = definition
	}
	return list
}

// Find returns the first definition with this name, or nil.
func (l *List) Find(name string) *Definition {
	if l == nil {
		return nil
	}
	return l.byName[name]
}

// JSON returns the entries as an array, each as it was sent.
func (l *List) JSON() string {
	entries := make([]string, len(l.Definitions))
	for i, definition := range l.Definitions {
		entries[i] = definition.Raw
	}
	return wire.Array(entries)
}

func parseDefinition(kind Kind, entry gjson.Result) *Definition {
	definition := &Definition{Kind: kind, Raw: entry.Raw}
	var title, annotations, input gjson.Result
	entry.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "name":
			definition.Name = value.Str
		case "title":
			title = value
		case "description":
			definition.Description = value.Str
		case "annotations":
			annotations = value
		case "inputSchema":
			input = value
		case "outputSchema":
			definition.OutputSchema = value.Raw
		}
		return true
	})
	definition.Label = cmp.Or(title.Str, annotations.Get("title").Str, Words(definition.Name), "(no name)")
	if definition.Name == "" {
		definition.flag("It has no name, so it cannot be called.")
	}
	definition.readTool(input, annotations)
	return definition
}

func (d *Definition) readTool(input, annotations gjson.Result) {
	d.InputSchema = input.Raw
	switch {
	case !input.Exists():
		d.flag("It has no inputSchema.")
	case !input.IsObject():
		d.flag("Its inputSchema is " + wire.Clip(input.Raw, 40) + ", not an object.")
	}
	if annotations.Type == gjson.Null {
		return
	}
	if !annotations.IsObject() {
		d.flag("Its annotations are not an object.")
	}
	hint := func(key, word string) bool {
		value := annotations.Get(key)
		if value.Type != gjson.Null && !value.IsBool() {
			d.flag(fmt.Sprintf("Its annotation %s is %s, not a boolean.", key, wire.Clip(value.Raw, 40)))
		}
		if value.Type == gjson.True {
			d.Hints = append(d.Hints, word)
		}
		return value.Type == gjson.True
	}
	// The specification gives these two a meaning only for a tool that writes.
	if d.ReadOnly = hint("readOnlyHint", "read-only"); !d.ReadOnly {
		d.Destructive = hint("destructiveHint", "destructive")
		hint("idempotentHint", "idempotent")
	}
	hint("openWorldHint", "open-world")
}

func (d *Definition) flag(problem string) {
	if len(d.Problems) == 0 || d.Problems[len(d.Problems)-1] != problem {
		d.Problems = append(d.Problems, problem)
	}
}
