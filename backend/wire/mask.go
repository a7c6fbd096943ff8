package wire

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// MaskPattern matches the text that stands in for a secret.
var MaskPattern = regexp.MustCompile(`\[masked:[\w.~-]+\]`)

// outsideLabel is true of what MaskPattern does not take.
func outsideLabel(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' && r != '~' && r != '-'
}

var notInLabel = regexp.MustCompile(`[^\w.~-]+`)

// Mask returns the text that stands in for the secret with this label. It
// needs no escaping in JSON.
func Mask(label string) string {
	if strings.ContainsFunc(label, outsideLabel) { // most are spared the pattern
		label = notInLabel.ReplaceAllString(label, "_")
	}
	return "[masked:" + cmp.Or(label, "value") + "]"
}

// Label returns the label in a mask.
func Label(mask string) string { return mask[len("[masked:") : len(mask)-1] }
