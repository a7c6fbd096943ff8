package textfile

import (
	"errors"
	"strings"

	"github.com/tailscale/hujson"

	"patchbay/backend/wire"
)

// JSON drops comments, trailing commas and white space.
func JSON(text string) (string, error) {
	if nestsTooDeep(text, "//") {
		return "", wire.ErrTooDeep
	}
	value, err := hujson.Parse([]byte(text + "\n")) // the newline ends a comment on the last line
	if err != nil {
		return "", errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	value.Minimize()
	return value.String(), nil
}

// nestsTooDeep guards parsers that recurse without a limit.
func nestsTooDeep(text, lineComment string) bool {
	skipPast := func(from int, end string) int {
		if found := strings.Index(text[from:], end); found >= 0 {
			return from + found + len(end) - 1
		}
		return len(text)
	}
	depth := 0
	for at := 0; at < len(text) && depth <= wire.MaxDepth; at++ {
		switch c := text[at]; {
		case c == '"':
			for at++; at < len(text) && text[at] != '"' && text[at] != '\n'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case strings.HasPrefix(text[at:], lineComment):
			at = skipPast(at, "\n")
		case lineComment == "//" && strings.HasPrefix(text[at:], "/*"):
			at = skipPast(at+2, "*/")
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth = max(0, depth-1)
		}
	}
	return depth > wire.MaxDepth
}
