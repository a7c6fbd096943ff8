package wire

import "regexp"

// MaskPattern matches the text that stands in for a secret.
var MaskPattern = regexp.MustCompile(`\[masked:[\w.~-]+\]`)

var notInLabel = regexp.MustCompile(`[^\w.~-]+`)

// Mask returns the text that stands in for the secret with this label. It
// needs no escaping in JSON.
func Mask(label string) string {
	if label == "" {
		label = "value"
	}
	return "[masked:" + notInLabel.ReplaceAllString(label, "_") + "]"
}

// Label returns the label in a mask.
func Label(mask string) string { return mask[len("[masked:") : len(mask)-1] }
