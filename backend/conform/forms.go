package conform

import (
	"strings"
	"time"

	"patchbay/backend/wire"
)

var (
	uriScheme = wire.Pattern(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	dateTime  = wire.Pattern(`^\d{4}-\d\d-\d\dT\d\d:\d\d`)
)

func isURI(text string) bool { return uriScheme().MatchString(text) }

// isTimestamp takes what ISO 8601 allows in the forms that servers write.
func isTimestamp(text string) bool { return dateTime().MatchString(text) }

// isZonedTime is stricter, as the TypeScript SDK is with lastModified.
func isZonedTime(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}

// isBase64 takes the standard alphabet with its padding, and line breaks.
func isBase64(text string) bool {
	data := strings.TrimRight(text, "=\r\n")
	padding := strings.Count(text[len(data):], "=")
	size := len(data) + padding
	var classes [256]uint8 // a table, since an image's bytes defeat the prediction of branches
	const letter, lineBreak = 1, 2
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" {
		classes[c] = letter
	}
	classes['\r'], classes['\n'] = lineBreak, lineBreak
	for i := range len(data) {
		switch classes[data[i]] {
		case letter:
		case lineBreak:
			size--
		default:
			return false
		}
	}
	return padding <= 2 && size%4 == 0
}
