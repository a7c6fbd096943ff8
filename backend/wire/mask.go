package wire

import (
	"regexp"
	"strings"
)

// MaskPattern matches the text that stands in for a secret.
var MaskPattern = regexp.MustCompile(`\[masked:[\w.~-]+\]`)

const labelBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.~-"

var notInLabel = regexp.MustCompile(`[^\w.~-]+`)

// Mask returns the text that stands in for the secret with this label. It
// needs no escaping in JSON.
func Mask(label string) string {
	if label == "" {
		label = "value"
	}
	if strings.Trim(label, labelBytes) != "" { // most are spared the pattern
		label = notInLabel.ReplaceAllString(label, "_")
	}
	return "[masked:" + label + "]"
}

// Label returns the label in a mask.
func Label(mask string) string { return mask[len("[masked:") : len(mask)-1] }
