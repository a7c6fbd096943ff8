package flowfile

import (
	"cmp"
	"path/filepath"
	"strings"

	"patchbay/backend/flow"
	"patchbay/backend/project"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// NameIn returns what the flow at a path calls a server, and its definition if no name would find it.
func NameIn(directory *servers.Directory, ref servers.Ref, path string) (name, definition string, err error) {
	isNamed := ref.Origin == servers.Saved || ref.Origin == servers.InProject || ref.String() == servers.DemoName
	switch p := directory.ProjectOf(path); {
	case isNamed && p != nil:
		name, err = directory.NameIn(p, ref.String())
		return name, "", err
	case isNamed:
		return ref.ShortName(), "", nil
	}
	server := servers.WithFullPaths(directory.Masked(ref))
	server.Name = strings.TrimSpace(project.FileStem(ref.ShortName()))
	// Its paths start at the folder that it runs in, which the flow names from its own.
	home := flow.RealPath(cmp.Or(server.Cwd, server.Folder, "."))
	definition, _ = project.Portable(server, home)
	if relative, err := filepath.Rel(flow.RealPath(filepath.Dir(path)), home); err == nil && server.URL == "" && relative != "." {
		definition = wire.Set(strings.ReplaceAll(definition, "${workspaceFolder}", "${workspaceFolder}/"+filepath.ToSlash(relative)), "cwd", wire.Quote(filepath.ToSlash(relative)))
	}
	return server.Name, definition, nil
}
