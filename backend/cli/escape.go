package cli

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// escape spells out what a terminal would obey instead of show. Newlines and
// tabs stay. The spelling is JSON's, so escaped JSON still means the same.
func escape(text string) string {
	return escapeBut(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t")
}

// escapeLine is escape for text that must stay within its line or column.
func escapeLine(text string) string {
	return escapeBut(text, "")
}

func escapeBut(text, kept string) string {
	unsafe := func(r rune) bool {
		return r == utf8.RuneError || (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) && !strings.ContainsRune(kept, r)
	}
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unsafe(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// firstLine shortens text to its first line and at most limit characters.
func firstLine(text string, limit int) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	line = strings.TrimSpace(line)
	count := 0
	for at := range line {
		if count++; count > limit {
			return line[:at] + "…"
		}
	}
	return line
}
