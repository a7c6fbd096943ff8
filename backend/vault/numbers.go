package vault

import (
	"strings"

	"patchbay/backend/wire"
)

// A mask in place of a JSON number is put in quotes, so that the text stays
// JSON, and ends in numberMark, so that it comes back as a number.
const numberMark = "~number]"

var (
	likeANumber    = wire.Pattern(`^[-+.\deE]+$`)
	stringOrNumber = wire.Pattern(`"(?:[^"\\]|\\.)*"|-?\d[-+.\deE]*`)
	maskedNumber   = wire.Pattern(`"[-+.\deE]*(?:\[masked:[\w.~-]+~number\][-+.\deE]*)+"`)
)

// ReplaceNumber replaces a number, as it is spelled, in JSON that may be unfinished.
func ReplaceNumber(text, old, replacement string) string {
	return replaceNumbers(text, func(number string) string {
		if number == old {
			return replacement
		}
		return number
	})
}

func replaceNumbers(text string, replace func(number string) string) string {
	return stringOrNumber().ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '"' {
			return token
		}
		return replace(token)
	})
}

// maskNumbers masks the numbers of a JSON object or array, and leaves other text as it is.
func maskNumbers(text string, masks *strings.Replacer) string {
	if start := strings.TrimSpace(text); start[0] != '{' && start[0] != '[' || wire.CheckJSON(text) != nil {
		return text
	}
	return replaceNumbers(text, func(number string) string {
		if masked := masks.Replace(number); masked != number {
			return `"` + strings.ReplaceAll(masked, "]", numberMark) + `"`
		}
		return number
	})
}

// unquoteNumbers leaves ordinary masks where maskNumbers has been.
func unquoteNumbers(text string) string {
	if !strings.Contains(text, numberMark) {
		return text
	}
	return maskedNumber().ReplaceAllStringFunc(text, func(quoted string) string {
		return strings.ReplaceAll(inner(quoted), numberMark, "]")
	})
}
