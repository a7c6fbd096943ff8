package wire

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape spells out, as JSON would, the characters that a terminal or a page
// would obey instead of show, other than those in allowed.
func Escape(text, allowed string) string {
	unsafe := func(r rune) bool {
		return r == utf8.RuneError || (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) && !strings.ContainsRune(allowed, r)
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

// Colours, and the codes that go with them to clear a line or hide the cursor.
var colourCode = Pattern(`\x1b(\[[0-9;:]*[mK]|\[\?25[hl]|\(B)`)

// WithoutColours returns a program's log as it reads on a terminal. It has to come
// before masking, since a code may stand inside a secret or between it and its name.
func WithoutColours(log string) string {
	if !strings.Contains(log, "\x1b") {
		return log
	}
	return colourCode().ReplaceAllString(log, "")
}
