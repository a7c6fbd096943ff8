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
	return c.peer(server).masker.Mask(string(laidOut)), nil
}

// FileOrigin reads the tools of a snapshot, of `tools --json`, or of a captured
// reply to tools/list.
func FileOrigin(path string) (Origin, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return Origin{}, invalid("%w", err)
	}
	if wire.CheckJSON(text) != nil { // most need no more, and this is the slower way
		if text, err = textfile.JSON(text); err != nil {
			return Origin{}, invalid("%s: %w", path, err)
		}
	}
	document := gjson.Parse(text)
	for _, tools := range []gjson.Result{document.Get("tools"), document.Get("result.tools"), document} {
		if tools.IsArray() {
			stem, _, _ := strings.Cut(filepath.Base(path), ".")
			return Origin{
				Tools: registry.Parse(registry.Tool, tools.Array()), Server: cmp.Or(document.Get("server").Str, stem),
				Arguments: []string{"--from", filepath.Base(path)},
			}, nil
		}
	}
	return Origin{}, invalid(`%s has no "tools" array: it should come from snapshot, or from tools --json`, path)
}
