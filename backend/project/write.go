package project

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/hosts"
	"patchbay/backend/reject"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// Portable returns a server's JSON for the project in a folder, with references for its secrets and
// paths that hold in every clone. The notes say what the user must still do, and what is left out.
func Portable(server config.Server, root string) (definition string, notes []string) {
	definition, notes = hosts.ExportForProject(server)
	cwd := gjson.Get(definition, "cwd").Str
	startsAtRoot := cwd == "" || flow.RealPath(cwd) == root
	var rewrite func(key string, value gjson.Result) string
	rewrite = func(key string, value gjson.Result) string {
		var parts []string
		switch {
		case key == "cwd" && startsAtRoot:
			return ""
		case value.IsArray():
			for _, item := range value.Array() {
				parts = append(parts, rewrite(key, item))
			}
			return wire.Array(parts)
		case value.IsObject():
			for name, member := range value.ForEach {
				parts = append(parts, name.Str, rewrite(cmp.Or(key, name.Str), member))
			}
			return wire.Object(parts...)
		}
		within, isWithin := strings.CutPrefix(filepath.ToSlash(value.Str)+"/", filepath.ToSlash(root)+"/")
		within = strings.TrimSuffix(within, "/")
		switch {
		case !isWithin && filepath.IsAbs(value.Str) && (key == "command" || key == "args" || key == "cwd"):
			notes = append(notes, server.Name+": "+value.Str+" is outside the project, so a clone may lack it.")
			return value.Raw
		case !isWithin && strings.Contains(value.Str, "="+root+string(filepath.Separator)): // as in --db=PATH
			return wire.Quote(strings.Replace(value.Str, "="+root, "=${workspaceFolder}", 1))
		case !isWithin:
			return value.Raw
		case key == "cwd", key == "envFile", key == "args" && startsAtRoot && within != "":
			return wire.Quote(within)
		case key == "command" && startsAtRoot:
			return wire.Quote("./" + within)
		}
		return wire.Quote(strings.TrimSuffix("${workspaceFolder}/"+within, "/"))
	}
	return rewrite("", gjson.Parse(definition)), notes
}

// WithServer returns the text of a project's file with one more server in place. All else keeps its bytes.
func WithServer(text, name, definition string) (string, error) {
	document, err := textfile.YAML(text)
	if err != nil {
		return "", reject.Invalid("%w", err)
	}
	added := wire.Object(name, definition)
	switch present := gjson.Get(document, "servers"); {
	case present.Get("mcpServers").IsObject():
		added = wire.Set(present.Raw, "mcpServers", wire.Set(present.Get("mcpServers").Raw, name, definition))
	case present.IsObject():
		added = wire.Set(present.Raw, name, definition)
	case present.Type != gjson.Null: // a host's config is not ours to change
		var items []string
		for _, item := range present.Array() {
			items = append(items, item.Raw)
		}
		added = wire.Array(append(items, added))
	}
	return flow.Rewrite(text, wire.Set(document, "servers", added))
}
