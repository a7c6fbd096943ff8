package manual

import (
	"strings"

	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

// Text describes the entry for a terminal. Only the signature and the headings start at the margin, and what the
// server wrote is further in than the example, so that none of its lines can pass for either.
func (e Entry) Text() string {
	var text strings.Builder
	text.WriteString(oneLine(e.Signature()) + "\n")
	if traits := e.traits(); len(traits) > 0 {
		text.WriteString("    " + oneLine(strings.Join(traits, ", ")) + "\n")
	}
	if description := indented(e.Description, "    "); description != "" {
		text.WriteString("\n" + description)
	}
	writeMembers(&text, "Arguments", e.Arguments)
	writeMembers(&text, "Output", e.Output)
	if e.Command != "" {
		text.WriteString("\nExample:\n  " + e.Command + "\n")
	}
	return text.String()
}

func writeMembers(text *strings.Builder, heading string, members []schema.Member) {
	if len(members) > 0 {
		text.WriteString("\n" + heading + ":\n")
	}
	for _, m := range members {
		facts := []string{m.Type}
		if m.Required {
			facts = append(facts, "required")
		}
		if m.Default != "" {
			facts = append(facts, "default "+m.Default)
		}
		text.WriteString("    " + oneLine(m.Path+": "+strings.Join(append(facts, m.Notes...), ", ")) + "\n")
		text.WriteString(indented(m.Description, "        "))
	}
}

func oneLine(text string) string { return wire.Escape(text, "") }

func indented(text, margin string) string {
	var lines strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = wire.Escape(strings.TrimRight(line, " \t\r\n"), "\t")
		if line != "" {
			lines.WriteString(margin + line)
		}
		lines.WriteByte('\n')
	}
	return lines.String()
}
