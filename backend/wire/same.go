package wire

import (
	"bytes"

	"github.com/tidwall/pretty"
)

// SameJSON reports whether two JSON texts differ only in their layout.
func SameJSON(a, b string) bool {
	return a == b || b != "" && bytes.Equal(pretty.Ugly([]byte(a)), pretty.Ugly([]byte(b)))
}
