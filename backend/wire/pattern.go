package wire

import (
	"regexp"
	"sync"
)

// Pattern is regexp.MustCompile for a package's variables. It compiles on first
// use, so that a command does not pay at its start for those that it never needs.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
