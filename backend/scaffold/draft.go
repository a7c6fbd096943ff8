// Package scaffold makes a folder a project, from the servers and flows that it has. It overwrites nothing.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/hosts"
	"patchbay/backend/project"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/testrun"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Pool is what this package asks of the pool.
type Pool interface {
	List(context.Context, servers.Ref, registry.Kind) (*registry.List, error)
}

// Scaffolder writes projects. It is safe for concurrent use.
type Scaffolder struct {
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool
	flows   *flowrun.Runner
	tester  *testrun.Tester
}

// New returns a Scaffolder.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool, flows *flowrun.Runner, tester *testrun.Tester) *Scaffolder {
	return &Scaffolder{data: data, servers: directory, pool: p, flows: flows, tester: tester}
}

// ErrNoServer means that a folder has nothing to make a project of.
var ErrNoServer = reject.NotFound("this folder has no config such as .mcp.json, no flow, and no saved server that runs from it")

// Draft is a project's file before it is written.
type Draft struct {
	Path  string   `json:"path"`
	Text  string   `json:"text"`
	Notes []string `json:"notes"` // what the user must still do, and what is left out
	// Own names the servers that the user has given or saved, which need no approval.
	Own []string `json:"own"`
}

const environmentsHint = `
# Pick one with -e NAME. The first is the default, and ${NAME} comes from .env.
# environments:
#   dev:
#     vars: { project: SANDBOX }
#   staging:
#     vars: { project: QA }
#     servers:
#       %s:
#         url: https://staging.example.com/mcp
#         headers: { Authorization: "Bearer ${STAGING_TOKEN}" }
`

// Draft returns the file for a folder. Its servers are those given, or else a host's config in the
// folder, or else the saved ones that run from it or that its flows call. It starts nothing.
func (s *Scaffolder) Draft(ctx context.Context, folder string, given []servers.Ref) (Draft, error) {
	root := flow.RealPath(folder)
	draft := Draft{Path: filepath.Join(root, project.FileName), Notes: []string{}, Own: []string{}}
	if _, err := os.Lstat(draft.Path); err == nil {
		return draft, reject.Invalid("%s is already there, and is left as it is: add a server by editing it", draft.Path)
	}
	flows := flowsIn(root)
	members := []string{"version", "1"}
	if len(given) == 0 {
		members = append(members, draft.pointAtConfig(root)...)
	}
	if len(given) == 0 && !slices.Contains(members, "servers") {
		given = s.savedServersOf(root, flows)
	}
	var inPlace []string
	for _, ref := range given {
		server, saved, err := s.servers.Unsealed(ctx, ref)
		if err != nil {
			return draft, err
		}
		server.Name = ref.ShortName()
		if slices.Contains(inPlace, server.Name) {
			return draft, reject.Invalid("two of the servers would be called %q: save them under names of their own, and give those", server.Name)
		}
		if saved == nil {
			server = servers.WithFullPaths(server)
		}
		definition, notes := project.Portable(server, root)
		inPlace, draft.Notes = append(inPlace, server.Name, definition), append(draft.Notes, notes...)
		if saved == nil || !saved.Unapproved {
			draft.Own = append(draft.Own, server.Name)
		}
	}
	if inPlace != nil {
		members = append(members, "servers", wire.Object(inPlace...))
	}
	if !slices.Contains(members, "servers") && len(flows) == 0 {
		return draft, ErrNoServer
	}
	if above := project.Find(root); above != "" && !slices.Contains(members, "servers") {
		return draft, reject.Invalid("this folder is in the project of %s, and has no server of its own", above)
	} else if above != "" {
		draft.Notes = append(draft.Notes, "This folder was in the project of "+above+", and is now one of its own.")
	}
	// Named, the folders must be there, so tests that are moved or deleted do not pass unseen.
	members = append(members, "flows", wire.Quote(sharedFolder(root, flows)), "snapshots", `"snapshots"`)
	text, err := flow.Rewrite("version: 1\n", wire.Object(members...))
	if err != nil {
		return draft, err
	}
	parsed, err := project.Parse(draft.Path, text)
	if err != nil {
		return draft, err
	}
	draft.Text = "# 'patchbay test' runs this project's tests, and 'patchbay help project' explains this file.\n" + text
	if defined := parsed.Environments[0].Servers; len(defined) > 0 {
		draft.Text += fmt.Sprintf(environmentsHint, project.FileStem(defined[0].Name))
	}
	return draft, nil
}

// pointAtConfig returns the members that take the servers of the folder's first config that has any.
func (d *Draft) pointAtConfig(root string) []string {
	for _, name := range hosts.ConfigsIn(root) {
		path := filepath.Join(root, name)
		text, err := textfile.Read(path)
		var entries []hosts.Entry
		if err == nil {
			entries, err = hosts.Read(text, path)
		}
		if errors.Is(err, hosts.ErrNoServers) {
			continue
		}
		members := []string{"servers", wire.Quote(name)} // the project then says what is wrong with the file
		var unusable []string
		for _, entry := range entries {
			if entry.Skipped != "" {
				unusable = append(unusable, wire.Quote(entry.Server.Name))
				d.Notes = append(d.Notes, entry.Server.Name+" is left out: "+entry.Mask(entry.Skipped))
			}
		}
		if unusable != nil {
			members = append(members, "exclude", wire.Array(unusable))
		}
		return members
	}
	return nil
}

func (s *Scaffolder) savedServersOf(root string, flows []string) (refs []servers.Ref) {
	called := serversOf(flows)
	saved, _ := s.data.Store.Servers.All() // then there are none to offer
	for _, server := range saved {
		definition := server.Definition.Expand(func(config.Reference) string { return "" })
		isHere := func(path string) bool {
			return filepath.IsAbs(path) && strings.HasPrefix(flow.RealPath(path)+string(filepath.Separator), root+string(filepath.Separator))
		}
		if slices.Contains(called, definition.Name) || slices.ContainsFunc(append(definition.Args, definition.Command, definition.Cwd), isHere) {
			refs = append(refs, servers.SavedAs(definition.Name))
		}
	}
	return refs
}

// flowsIn passes over the flows of a project within the folder.
func flowsIn(root string) []string {
	if paths, _ := flow.Find(filepath.Join(root, "flows"), nil); len(paths) > 0 && servers.Stamp(paths[0]) != "" {
		return paths
	}
	paths, _ := flow.Find(root, nil) // what cannot be listed is not counted
	return xslices.Filter(paths, func(path string) bool {
		return len(project.Find(filepath.Dir(path))) <= len(filepath.Join(root, project.FileName))
	})
}

// serversOf returns the names that some flows call and do not define.
func serversOf(flows []string) (names []string) {
	for _, path := range flows {
		text, _ := textfile.Read(path) // the tests report a bad one
		document, _ := textfile.YAML(text)
		for _, name := range gjson.Get(document, "steps.#.server").Array() {
			if !gjson.Get(document, "servers").Map()[name.Str].Exists() {
				names = append(names, name.Str)
			}
		}
	}
	return names
}

// sharedFolder returns the folder that holds all the flows, from the root.
func sharedFolder(root string, flows []string) string {
	if len(flows) == 0 {
		return "flows"
	}
	shared := filepath.Dir(flows[0])
	for _, path := range flows {
		for !strings.HasPrefix(path, shared+string(filepath.Separator)) && shared != root {
			shared = filepath.Dir(shared)
		}
	}
	relative, _ := filepath.Rel(root, shared) // they were found below it
	if relative = filepath.ToSlash(relative); strings.HasPrefix(relative, "flows/") {
		return "flows"
	}
	return relative
}
