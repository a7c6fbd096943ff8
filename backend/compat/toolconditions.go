package compat

import (
	"fmt"
	"regexp"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// A pattern is compiled when it is first used.
type pattern = func() *regexp.Regexp

var (
	unportableName = wire.Pattern(`[^A-Za-z0-9_-]`)
	notForGemini   = wire.Pattern(`[^A-Za-z0-9_.:-]`)
	noLetterFirst  = wire.Pattern(`^[0-9.:-]`)
)

func place(path, format string, args ...any) []Place {
	return []Place{{Path: path, What: fmt.Sprintf(format, args...)}}
}

// length counts characters as JavaScript does, which most hosts are written in.
func length(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// toolsOver fires on a list with more tools than this.
type toolsOver int

func listOver(count, limit int, noun string) []Place {
	if count <= limit {
		return nil
	}
	return place("tools", "has %d %s, over the limit of %d", count, noun, limit)
}

// nameMatches fires on a name in which the pattern finds something.
type nameMatches struct {
	pattern *pattern
	verb    string
}

func (c nameMatches) inTool(tool *registry.Definition, _ string) []Place {
	found := (*c.pattern)().FindString(tool.Name)
	if found == "" {
		return nil
	}
	return place("name", "%s %q", c.verb, found)
}

// nameOver fires on a name that is too long, with the prefix that the host gives it.
type nameOver struct {
	limit      int
	prefix     string // %s is the server's name
	mostServer int    // how much of that name the prefix takes; 0 for all
}

func (c nameOver) inTool(tool *registry.Definition, server string) []Place {
	prefix, counted := "", ""
	if c.prefix != "" {
		if c.mostServer > 0 {
			server = fmt.Sprintf("%.*s", c.mostServer, server)
		}
		prefix = fmt.Sprintf(c.prefix, server)
		counted = fmt.Sprintf(" with %q before it", prefix)
	}
	total := length(prefix) + length(tool.Name)
	if total <= c.limit {
		return nil
	}
	return place("name", "has %d characters%s, over the limit of %d", total, counted, c.limit)
}

// descriptionOver fires on a description with more characters than this.
type descriptionOver int

func (limit descriptionOver) inTool(tool *registry.Definition, _ string) []Place {
	n := length(tool.Description)
	if n <= int(limit) {
		return nil
	}
	return place("description", "has %d characters, over the limit of %d", n, limit)
}

// noDescription fires on a description that is empty and, with orAbsent, on none at all.
type noDescription struct{ orAbsent bool }

func (c noDescription) inTool(tool *registry.Definition, _ string) []Place {
	switch {
	case tool.Description != "":
		return nil
	case gjson.Get(tool.Raw, "description").Raw == `""`:
		return place("description", "is empty")
	case c.orAbsent:
		return place("description", "is missing")
	}
	return nil
}
