package core

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"patchbay/backend/registry"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

var snapshotMembers = map[registry.Kind]string{
	registry.Tool: "tools", registry.Resource: "resources", registry.Template: "resourceTemplates", registry.Prompt: "prompts",
}

// Snapshot returns a server's definitions in a form that changes only when they
// do: sorted by name, a value to a line, each otherwise as it was sent.
func (c *Core) Snapshot(ctx context.Context, server string) (string, error) {
	members := []string{"server", wire.Quote(c.shortName(server))}
	for _, kind := range registry.Kinds {
		list, err := c.List(ctx, server, kind)
		if err != nil {
			return "", err
		}
		sorted := registry.List{Definitions: slices.SortedFunc(slices.Values(list.Definitions), func(a, b *registry.Definition) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Raw, b.Raw))
		})}
		members = append(members, snapshotMembers[kind], sorted.JSON())
	}
	laidOut := pretty.PrettyOptions([]byte(wire.Object(members...)), &pretty.Options{Indent: "  "})
	return c.peer(server).masks.Mask(string(laidOut)), nil
}

// readDefinitions reads a snapshot, the output of `tools --json` and its like,
// or a captured reply. It returns only the kinds that the file has.
func readDefinitions(path string) (lists map[registry.Kind]*registry.List, server string, err error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, "", invalid("%w", err)
	}
	if wire.CheckJSON(text) != nil { // most need no more, and this is the slower way
		if text, err = textfile.JSON(text); err != nil {
			return nil, "", invalid("%s: %w", path, err)
		}
	}
	document := gjson.Parse(text)
	if document.IsArray() {
		return map[registry.Kind]*registry.List{registry.Tool: registry.Parse(registry.Tool, document.Array())}, "", nil
	}
	lists = map[registry.Kind]*registry.List{}
	members := document.Map()
	for kind, member := range snapshotMembers {
		entries, ok := members[member]
		if !ok {
			entries = members["result"].Get(member)
		}
		if entries.IsArray() {
			lists[kind] = registry.Parse(kind, entries.Array())
		}
	}
	return lists, members["server"].Str, nil
}

// FileOrigin reads the tools of a snapshot, of `tools --json`, or of a captured
// reply to tools/list, for the types in a folder.
func FileOrigin(path, folder string) (Origin, error) {
	lists, server, err := readDefinitions(path)
	if err != nil {
		return Origin{}, err
	}
	if lists[registry.Tool] == nil {
		return Origin{}, notDefinitions(path)
	}
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	arguments := []string{"--from", portablePath(path, folder)}
	return Origin{Tools: lists[registry.Tool], Server: cmp.Or(server, stem), Arguments: arguments, File: absolute(path)}, nil
}

func notDefinitions(path string) error {
	return invalid(`%s has no "tools" array: it should come from snapshot, or from tools --json`, path)
}
