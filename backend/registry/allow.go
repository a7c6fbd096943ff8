package registry

import (
	"path"
	"slices"
	"strings"
)

// Matches takes a slash for any other character, since a name may be a URI.
func Matches(glob, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched || glob == name
}

// MatchesAny reports whether any of the globs Matches a name.
func MatchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return Matches(glob, name) })
}

// MayRunUnasked reports whether a fuzzer or a model may call a tool: it only reads, or the user has allowed it.
func (d *Definition) MayRunUnasked(allowed []string) bool {
	return d.ReadOnly || MatchesAny(allowed, d.Name)
}
