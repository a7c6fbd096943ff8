package cli

import (
	"fmt"
	"strings"

	"patchbay/backend/wire"
)

// escape spells out what a terminal would obey instead of show. Newlines and
// tabs stay. The spelling is JSON's, so escaped JSON still means the same.
func escape(text string) string {
	return wire.Escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t")
}

// escapeLine is escape for text that must stay within its line or column.
func escapeLine(text string) string {
	return wire.Escape(text, "")
}

// withMargin is escape for text whose further lines must not pass for Patchbay's own.
func withMargin(text string) string {
	return strings.ReplaceAll(escape(text), "\n", "\n    | ")
}

// firstLine shortens text to its first line and at most limit characters.
func firstLine(text string, limit int) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	line = strings.TrimSpace(line)
	if start := fmt.Sprintf("%.*s", limit, line); start != line {
		return start + "…"
	}
	return line
}
