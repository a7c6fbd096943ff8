package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/hosts"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// servers reads the path of a config, servers in place, or a list of those.
func (r *reader) servers(node *yaml.Node) (servers []Server) {
	switch {
	case node.Tag == "!!null":
	case node.Kind == yaml.AliasNode:
		return r.servers(node.Alias)
	case node.Kind == yaml.ScalarNode:
		return r.serversOfConfig(node)
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			for _, server := range r.servers(item) {
				if slices.ContainsFunc(servers, func(other Server) bool { return other.Name == server.Name }) {
					r.FailAt(server.Line, fmt.Sprintf("there are two servers called %q", server.Name))
				}
				servers = append(servers, server)
			}
		}
	default:
		r.Members(node, "servers", nil, func(name string, value *yaml.Node) {
			if name == "mcpServers" { // pasted whole from a host's config
				servers = append(servers, r.servers(value)...)
				return
			}
			servers = append(servers, r.serverInPlace(name, value))
		})
	}
	return servers
}

func (r *reader) serverInPlace(name string, node *yaml.Node) Server {
	entries, err := hosts.Read(wire.Object("mcpServers", wire.Object(name, r.Server(node))), r.project.Path)
	if err != nil || len(entries) != 1 {
		entries = []hosts.Entry{{Skipped: "it needs a command or a url"}}
	}
	entry := entries[0]
	entry.Server.Name, entry.Server.Folder = name, r.project.Root()
	return r.serverOf(entry, node.Line, "")
}

func (r *reader) serversOfConfig(node *yaml.Node) (servers []Server) {
	path := r.inRoot(node.Value)
	r.project.Configs = append(r.project.Configs, path)
	text, err := textfile.Read(path)
	if err != nil {
		r.Fail(node, "%v", err)
		return nil
	}
	entries, err := hosts.Read(text, path)
	if err != nil {
		r.Fail(node, "%s: %v", node.Value, err)
	}
	for _, entry := range entries {
		if entry.Skipped == "" {
			entry.Server.Name = cmp.Or(entry.Server.Name, entry.Server.SuggestName())
		}
		servers = append(servers, r.serverOf(entry, node.Line, node.Value+": "))
	}
	return servers
}

// serverOf puts off the complaint about an entry, since it may yet be replaced or excluded.
func (r *reader) serverOf(entry hosts.Entry, line int, source string) Server {
	say := func(text string) string { return source + entry.Server.Name + ": " + entry.Mask(text) }
	server := Server{Server: entry.Server, Line: line, notes: xslices.Map(entry.Notes, say)}
	if entry.Skipped != "" {
		server.problem = say(entry.Skipped)
	} else if err := config.CheckName(server.Name); err != nil {
		server.problem = source + err.Error()
	} else if server.Name == flow.LocalServer {
		server.problem = say("flows have a server of that name built in")
	}
	return server
}

// checkServers judges those that an environment has in the end.
func (r *reader) checkServers(environment *Environment) {
	stems := map[string]string{}
	for i := range environment.Servers {
		server := &environment.Servers[i]
		server.VariablesFile = environment.EnvFile
		stem := strings.ToLower(FileStem(server.Name))
		switch {
		case server.problem != "":
			r.FailAt(server.Line, server.problem)
		case stems[stem] != "":
			r.FailAt(server.Line, fmt.Sprintf("%q and %q would share one snapshot: rename or exclude one", stems[stem], server.Name))
		}
		stems[stem] = server.Name
		for _, note := range server.notes {
			r.project.Notes = xslices.Unique(append(r.project.Notes, flow.Problem{Line: server.Line, Message: note}))
		}
	}
}

func (e *Environment) place(server string) int { return slices.Index(e.names(), server) }

func (e *Environment) names() []string {
	return xslices.Map(e.Servers, func(server Server) string { return server.Name })
}
