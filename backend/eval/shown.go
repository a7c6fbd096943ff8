package eval

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/diff"
	"patchbay/backend/wire"
)

// Shown is what a model is told of a server.
type Shown struct {
	Instructions string `json:"instructions,omitempty"`
	Tools        []Tool `json:"tools"` // by name
}

// Tool is a definition, as far as a model sees it.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Schema      string `json:"schema"` // JSON
}

// Digest names it in a report or a recording.
func (s Shown) Digest() string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", s)))
}

func (s Shown) tool(name string) *Tool {
	if at := slices.IndexFunc(s.Tools, func(tool Tool) bool { return tool.Name == name }); at >= 0 {
		return &s.Tools[at]
	}
	return nil
}

// Change is one difference in what a model is given.
type Change struct {
	Tool   string `json:"tool,omitempty"`
	What   string `json:"what"` // in words, such as "the description of search has changed"
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// String puts it in words, with the stretch that differs on lines of its own.
func (c Change) String() string {
	const lead, longest = 40, 120
	lines := []string{c.What}
	before, after := diff.Change{Before: c.Before, After: c.After}.Excerpts(lead, longest)
	for i, side := range []diff.Excerpt{before, after} {
		if text := side.Lead + side.Differs + side.Tail; text != "" {
			lines = append(lines, []string{"  - ", "  + "}[i]+strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(text))
		}
	}
	return strings.Join(lines, "\n")
}

func textChange(tool, what, before, after string) []Change {
	if before == after {
		return nil
	}
	return []Change{{tool, what, before, after}}
}

// ChangesTo returns how later definitions differ. The order of tools, and of a schema's members, makes no difference.
func (s Shown) ChangesTo(now Shown) []Change {
	changes := textChange("", "the server's instructions have changed", s.Instructions, now.Instructions)
	for _, old := range s.Tools {
		tool := now.tool(old.Name)
		if tool == nil {
			changes = append(changes, Change{Tool: old.Name, What: "the tool " + old.Name + " has been removed"})
			continue
		}
		changes = append(changes, textChange(old.Name, "the description of "+old.Name+" has changed", old.Description, tool.Description)...)
		for _, change := range diff.Calls(diff.Side{Arguments: old.Schema}, diff.Side{Arguments: tool.Schema}) {
			what := "the input schema of " + old.Name + " has changed at " + cmp.Or(change.Path, ".")
			changes = append(changes, Change{old.Name, what, oneLine(change.Before), oneLine(change.After)})
		}
	}
	for _, tool := range now.Tools {
		if s.tool(tool.Name) == nil {
			changes = append(changes, Change{Tool: tool.Name, What: "the tool " + tool.Name + " has been added", After: tool.Description})
		}
	}
	return changes
}

func oneLine(text string) string {
	if wire.CheckJSON(text) != nil {
		return text
	}
	return wire.Compact(text)
}
