package flowedit

import (
	"fmt"
	"path/filepath"
	"reflect"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/flowfile"
	"patchbay/backend/hosts"
	"patchbay/backend/platform"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// serverFor returns the name by which the flow's steps reach the server of a label.
// One that another flow defines is copied, since its name means nothing outside that file.
func (e editor) serverFor(label string) (string, error) {
	for name, ref := range e.refs {
		if ref.String() == label && name != "" && (ref.Origin != servers.Saved || e.file.Project == nil) {
			return name, nil
		}
	}
	if !servers.MayBeOfFlow(label) || e.desk.servers.IsSaved(label) {
		return e.sharedName(label)
	}
	owner, ref := e.desk.ownerOf(label)
	if owner == nil {
		return "", fmt.Errorf("%s was a flow's own server, and its definition is not at hand: open that flow first", label)
	}
	definition, faithful := relocated(gjson.Parse(owner.Flow.Servers).Map()[ref.Name].Raw, ref.File, platform.Absolute(e.file.Path))
	if !faithful {
		return "", fmt.Errorf("%s has paths that start at its flow's folder: save to a flow in %s", label, filepath.Dir(owner.Path))
	}
	name := e.Define(ref.Name, definition)
	e.refs[name] = ref
	return name, nil
}

// sharedName returns the name of a server that no flow defines. In a project it is one that holds in every clone.
func (e editor) sharedName(label string) (string, error) {
	if e.file.Project == nil {
		return label, nil
	}
	name, err := e.desk.servers.NameIn(e.file.Project, label)
	if err != nil {
		return "", err
	}
	if e.refs[name].Origin == servers.InFlow {
		return "", fmt.Errorf("this flow has a server of its own called %s, which hides the project's", name)
	}
	if ref, found := e.file.Project.Server(name); found {
		e.refs[name] = ref
	}
	return name, nil
}

// ownerOf returns the flow that defines the server of a label now, or nil.
func (d *Desk) ownerOf(label string) (*flowfile.File, servers.Ref) {
	paths := []string{d.servers.Named(label).File}
	if paths[0] == "" { // the call is from before a restart, or from the command line
		paths, _ = d.files.Paths()
	}
	for _, path := range paths {
		file, err := d.files.Load(path, nil)
		if err != nil {
			continue
		}
		for _, ref := range file.Own() {
			if ref.String() == label {
				return file, ref
			}
		}
	}
	return nil, servers.Ref{}
}

// relocated rewrites a server's definition in the flow at from for the flow at
// to, and reports whether it means the same there.
func relocated(definition, from, to string) (moved string, faithful bool) {
	original := resolvedIn(definition, from)
	if reflect.DeepEqual(original, resolvedIn(definition, to)) {
		return definition, true
	}
	moved = definition
	for key, path := range map[string]string{"cwd": original.Cwd, "envFile": original.EnvFile} {
		relative, err := filepath.Rel(filepath.Dir(to), path)
		if written := gjson.Get(definition, key).Str; err == nil && !filepath.IsAbs(written) {
			moved = wire.Set(moved, key, wire.Quote(filepath.ToSlash(relative)))
		}
	}
	return moved, reflect.DeepEqual(original, resolvedIn(moved, to))
}

// resolvedIn returns a definition with its paths as the flow at path would have them.
func resolvedIn(definition, path string) config.Server {
	entries, err := hosts.Read(wire.Object("mcpServers", wire.Object("server", definition)), path)
	if err != nil || len(entries) == 0 {
		return config.Server{}
	}
	server := entries[0].Server
	server.Folder = filepath.Dir(path)
	server = server.Expand(func(found config.Reference) string { return "${" + found.Variable + found.File + "}" })
	server.Folder = ""
	return server
}
