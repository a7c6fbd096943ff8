package config

import (
	"fmt"
	"strings"

	"patchbay/backend/wire"
)

// Pasteable has the shell produce the control characters of a command, all of
// which are within single quotes. Pasted as they are, a terminal would obey
// them whatever the quotes: Ctrl-U erases the line, and what follows then runs.
func Pasteable(command string) string {
	var out strings.Builder
	for _, r := range command {
		character := string(r)
		if wire.Escape(character, "\n") == character {
			out.WriteString(character)
			continue
		}
		out.WriteString(`'"$(printf '`)
		for _, b := range []byte(character) {
			fmt.Fprintf(&out, `\%03o`, b)
		}
		out.WriteString(`')"'`)
	}
	return out.String()
}
