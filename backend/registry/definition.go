// Package registry turns what a server lists into definitions with names and
// labels. It knows nothing of connections.
package registry

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Kind is a kind of thing that a server lists.
type Kind string

// The kinds.
const (
	Tool     Kind = "tool"
	Resource Kind = "resource"
	Template Kind = "template"
	Prompt   Kind = "prompt"
	Skill    Kind = "skill"
)

// Kinds has every kind, in the order shown.
var Kinds = []Kind{Tool, Resource, Template, Prompt, Skill}

// Definition is one entry of a list. A malformed entry is kept, with Problems.
type Definition struct {
	Kind        Kind
	Name        string // the server's own, used to call it: a name, a URI or a URI template
	Label       string
	Description string
	ReadOnly    bool
	Destructive bool     // only when the server says so
	Hints       []string // its annotations, in words
	Problems    []string
	Malformed   []string // those of Problems that the entry has on its own, in any list
	InputSchema string   // a tool's, verbatim; made up for a prompt's arguments or a template's variables
	TaskSupport string   // "optional" or "required" for a tool that runs as a task
	Headers     []Header // the arguments that 2026-07-28 mirrors into HTTP headers
	// BadHeader says why the tool's x-mcp-header annotations are invalid.
	BadHeader    string
	Rejected     bool // for that reason, on a connection where they count
	OutputSchema string
	Manifest     *Manifest // a skill's
	Raw          string    // the entry as it was sent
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
		if first := list.byName[definition.Name]; first != nil && definition.Name != "" {
			problem := fmt.Sprintf("The name %q is listed more than once.", definition.Name)
			first.flag(problem)
			definition.flag(problem)
			continue
		}
		list.byName[definition.Name] = definition
	}
	if kind == Skill {
		tellSkillsApart(list.Definitions)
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

// Names returns the name of each definition, and none for a nil list.
func (l *List) Names() []string {
	if l == nil {
		return nil
	}
	return xslices.Map(l.Definitions, func(d *Definition) string { return d.Name })
}

// JSON returns the entries as an array, each as it was sent.
func (l *List) JSON() string {
	return wire.Array(xslices.Map(l.Definitions, func(d *Definition) string { return d.Raw }))
}

func parseDefinition(kind Kind, entry gjson.Result) *Definition {
	definition := &Definition{Kind: kind, Raw: entry.Raw}
	var name, title, annotations, input gjson.Result
	for key, value := range entry.ForEach {
		switch key.Str {
		case "name":
			name = value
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
		case "execution":
			if support := value.Get("taskSupport").Str; support != "forbidden" {
				definition.TaskSupport = support
			}
		}
	}
	definition.Name = name.Str
	switch kind {
	case Tool:
		definition.readTool(input, annotations)
	case Prompt:
		definition.readPrompt(entry)
	case Skill:
		definition.readSkill(entry)
		title.Str = definition.Label
	case Resource, Template:
		definition.readResource(entry)
		title.Str = cmp.Or(title.Str, name.Str, definition.Name) // often a file's name, which words would spoil
	}
	if definition.Label = cmp.Or(title.Str, annotations.Get("title").Str); definition.Label == "" {
		definition.Label = cmp.Or(Words(definition.Name), "(no name)")
	}
	if definition.Name == "" {
		definition.flag("It has no name or URI, so it cannot be called.")
	}
	definition.Malformed = slices.Clip(definition.Problems)
	return definition
}

func (d *Definition) flag(problem string) {
	if len(d.Problems) == 0 || d.Problems[len(d.Problems)-1] != problem {
		d.Problems = append(d.Problems, problem)
	}
}
