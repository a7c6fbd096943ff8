package project

import (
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
	rewrite := func(key, text string) string {
		inProject, isInProject := strings.CutPrefix(filepath.ToSlash(text)+"/", filepath.ToSlash(root)+"/")
		inProject = strings.TrimSuffix(inProject, "/")
		switch {
		case !isInProject && filepath.IsAbs(text) && (key == "command" || key == "args" || key == "cwd"):
			notes = append(notes, server.Name+": "+text+" is outside the project, so a clone may lack it.")
			return text
		case !isInProject: // it may still have a path after a name, as in --db=PATH
			return strings.Replace(text, "="+root+string(filepath.Separator), "=${workspaceFolder}/", 1)
		case key == "cwd", key == "envFile", key == "args" && startsAtRoot && inProject != "":
			return inProject
		case key == "command" && startsAtRoot:
			return "./" + inProject
		}
		return strings.TrimSuffix("${workspaceFolder}/"+inProject, "/")
	}
	var members []string
	for key, value := range gjson.Parse(definition).ForEach {
		if key.Str != "cwd" || !startsAtRoot {
			members = append(members, key.Str, wire.MapStrings(key.Str, value, rewrite))
		}
	}
	return wire.Object(members...), notes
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
