package generate

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/watch"
)

// Origin is where tools to generate from came from.
type Origin struct {
	Tools   *registry.List
	Server  string // its name, which gives the namespace
	Operand string // how `patchbay generate` names a server; empty for a file of tools
	File    string // the full path of that file, or of the one that defines the server
}

// String names the origin for a message.
func (o Origin) String() string {
	if o.Operand != "" && o.File != "" {
		return o.Operand + " of " + o.File
	}
	return cmp.Or(o.Operand, o.File)
}

// ServerOrigin returns a server's tools: with live, as it lists them now, else
// as they are known.
func (g *Generator) ServerOrigin(ctx context.Context, ref servers.Ref, live bool) (Origin, error) {
	tools, err := g.pool.Catalog(ref, registry.Tool)
	if live {
		tools, err = g.pool.List(ctx, ref, registry.Tool)
	}
	if err != nil {
		return Origin{}, err
	}
	// Generated code is committed, so it gets the masked text, as the store does.
	masked := registry.ParseJSON(registry.Tool, g.pool.Masks(ref).Mask(tools.JSON()))
	origin := Origin{Tools: masked, Server: ref.ShortName(), Operand: ref.String()}
	if ref.Origin == servers.InProject {
		origin.Operand = ref.Name
	}
	if ref.Origin == servers.InConfig {
		origin.File = platform.Absolute(ref.File)
	}
	return origin, nil
}

// FileOrigin reads the tools of a snapshot, of `tools --json`, or of a captured
// reply to tools/list.
func FileOrigin(path string) (Origin, error) {
	file, err := registry.ReadFile(path)
	if err != nil {
		return Origin{}, err
	}
	if file.Lists[registry.Tool] == nil {
		return Origin{}, registry.NotDefinitions(path)
	}
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	return Origin{Tools: file.Lists[registry.Tool], Server: cmp.Or(file.Server, stem), File: platform.Absolute(path)}, nil
}

// portablePath names a file in a way that holds in every clone: from the folder
// that it shares with the types, or by its name alone if it is outside their project.
func portablePath(file, folder string) string {
	shared := sharedFolder(file, folder)
	relative, err := filepath.Rel(shared, platform.Absolute(file))
	if err != nil || watch.IsTooWide(shared) {
		return filepath.Base(file)
	}
	return filepath.ToSlash(relative)
}

func sharedFolder(file, folder string) string {
	for folder = platform.Absolute(folder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if strings.HasPrefix(platform.Absolute(file), folder+string(filepath.Separator)) {
			break
		}
	}
	return folder
}
