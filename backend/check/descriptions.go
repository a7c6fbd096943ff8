package check

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const (
	longestDescription = 2048 // characters
	shortestCompared   = 8    // bytes; shorter descriptions are equal by chance
)

// placeholders are whole descriptions, in lower case and without the punctuation around them.
var placeholders = []string{
	"todo", "tbd", "fixme", "wip", "xxx", "n/a", "none", "null", "undefined", "placeholder", "foo", "asdf", "string", "tool", "a tool", "my tool",
	"desc", "description", "a description", "tool description", "description here", "description goes here", "your description here",
	"add a description", "add your description here", "no description", "no description provided", "no description available", "object object",
}

// isPlaceholder reports whether a description was left to be written later.
func isPlaceholder(description string) bool {
	description = strings.TrimSpace(description)
	// "TODO list" and "Todo: add one" may be about a list of things to do.
	for _, start := range []string{"TODO:", "FIXME", "TBD:", "Lorem ipsum", "lorem ipsum"} {
		if strings.HasPrefix(description, start) {
			return true
		}
	}
	const longestPlaceholder = 40
	if description == "" || len(description) > longestPlaceholder {
		return false
	}
	bare := strings.ToLower(strings.Trim(description, " .…-_?!<>[]{}()"))
	return bare == "" || slices.Contains(placeholders, bare)
}

// checkDescription judges that of a tool, a prompt or a skill.
func (v *verdict) checkDescription(d *registry.Definition) {
	if isPlaceholder(d.Description) {
		v.add(placeholderDescription, "Its description is %q.", wire.Clip(d.Description, 60))
	}
	if length := utf8.RuneCountInString(d.Description); length > longestDescription && d.Kind == registry.Tool {
		v.add(hugeDescription, "Its description has %s characters.", humanize.Comma(int64(length)))
	}
}

// noteEqualDescriptions reports each shared description at the first tool that has it.
func noteEqualDescriptions(list *registry.List, verdicts []verdict) {
	first := make(map[string]int, len(verdicts))
	others := map[int][]string{}
	for i, tool := range list.Definitions {
		description := strings.TrimSpace(tool.Description)
		// A namesake and a placeholder have rules of their own.
		if len(description) < shortestCompared || list.Find(tool.Name) != tool {
			continue
		}
		if at, seen := first[description]; !seen {
			first[description] = i
		} else if !isPlaceholder(description) {
			others[at] = append(others[at], wire.Clip(tool.Name, longestToolName))
		}
	}
	for at, names := range others {
		verdicts[at].add(equalDescriptions, "Its description is also that of %s.", few(names, ", "))
	}
}
