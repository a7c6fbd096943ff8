// Package manual puts a server's definitions in words: as text for a terminal, as JSON, and as Markdown for its users. It is pure.
package manual

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// longestType keeps a long enum out of a signature; its argument has all of it.
const longestType = 60

// Entry is a definition with its schemas read.
type Entry struct {
	*registry.Definition
	Arguments, Output []schema.Member
	Example           string // a tool's arguments, as JSON
	Command           string // that calls it with those; empty if none can
}

// NewEntry reads a definition. The Command is the caller's to set.
func NewEntry(d *registry.Definition) Entry {
	entry := Entry{Definition: d, Arguments: schema.Outline([]byte(d.InputSchema), false), Output: schema.Outline([]byte(d.OutputSchema), true)}
	if d.Kind == registry.Tool {
		if entry.Example = string(schema.Example([]byte(d.InputSchema))); !gjson.Parse(entry.Example).IsObject() {
			entry.Example = "{}"
		}
	}
	return entry
}

// Signature is the name, the arguments and the output on one line.
func (e Entry) Signature() string {
	signature := e.Name + "(" + fieldList(e.Arguments) + ")"
	if len(e.Output) > 0 {
		signature += " -> {" + fieldList(e.Output) + "}"
	}
	return signature
}

func fieldList(members []schema.Member) string {
	outermost := xslices.Filter(members, func(m schema.Member) bool { return !m.Nested })
	return strings.Join(xslices.Map(outermost, func(m schema.Member) string {
		if len(m.Type) > longestType {
			m.Type = "…"
		}
		if m.Required {
			return m.Path + ": " + m.Type
		}
		return m.Path + "?: " + m.Type
	}), ", ")
}

// title is the Label, unless that only respells the name.
func (e Entry) title() string {
	if e.Label == e.Name || strings.EqualFold(e.Label, registry.Words(e.Name)) {
		return ""
	}
	return e.Label
}

// traits are the title, and the annotations in words.
func (e Entry) traits() []string {
	traits := append([]string{e.title()}, e.Hints...)
	traits = append(traits, map[string]string{"optional": "can run as a task", "required": "runs as a task"}[e.TaskSupport])
	return slices.DeleteFunc(traits, func(trait string) bool { return strings.TrimSpace(trait) == "" })
}

// JSON returns the entry as `describe --json` prints it.
func (e Entry) JSON() string {
	command := ""
	if e.Command != "" {
		command = wire.Quote(e.Command)
	}
	return wire.Object(
		"name", wire.Quote(e.Name), "title", wire.Quote(e.Label), "signature", wire.Quote(e.Signature()), "description", wire.Quote(e.Description),
		"annotations", gjson.Get(e.Raw, "annotations").Raw,
		"arguments", wire.Array(xslices.Map(e.Arguments, memberJSON)), "output", wire.Array(xslices.Map(e.Output, memberJSON)),
		"example", command, "exampleArguments", e.Example, "inputSchema", e.InputSchema, "outputSchema", e.OutputSchema,
	)
}

func memberJSON(m schema.Member) string {
	notes, _ := json.Marshal(append([]string{}, m.Notes...)) // strings always encode
	return wire.Object("name", wire.Quote(m.Path), "type", wire.Quote(m.Type), "required", strconv.FormatBool(m.Required),
		"default", m.Default, "description", wire.Quote(m.Description), "notes", string(notes))
}
