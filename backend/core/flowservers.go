package core

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
	"patchbay/backend/wire"
)

// ownPeer matches what peerName returns, with the server's name in its file.
var ownPeer = regexp.MustCompile(`^(.+?) \(.+\.ya?ml\)$`)

// serverFor returns the name by which the flow's steps reach a peer. One that
// another flow defines is copied, since its name means nothing outside that file.
func (e flowEditor) serverFor(peer string) (string, error) {
	for name, known := range e.peers {
		if known == peer && name != "" {
			return name, nil
		}
	}
	parts := ownPeer.FindStringSubmatch(peer)
	if _, err := e.core.saved(peer); err == nil || parts == nil {
		return peer, nil
	}
	name := parts[1]
	owner := e.core.ownerOf(peer)
	if owner == nil || owner.Peers[name] != peer {
		return "", fmt.Errorf("%s was a flow's own server, and its definition is not at hand: open that flow first", peer)
	}
	definition, faithful := relocated(gjson.Parse(owner.Flow.Servers).Map()[name].Raw, absolute(owner.Path), absolute(e.file.Path))
	if !faithful {
		return "", fmt.Errorf("%s has paths that start at its flow's folder: save to a flow in %s", peer, filepath.Dir(owner.Path))
	}
	name = e.Define(name, definition)
	e.peers[name] = peer
	return name, nil
}

// ownerOf returns the flow that a peer's name belongs to, or nil.
func (c *Core) ownerOf(peer string) *FlowFile {
	c.flows.mu.Lock()
	paths := []string{c.flows.owners[peer]}
	c.flows.mu.Unlock()
	if paths[0] == "" { // the call is from before a restart, or from the command line
		paths, _ = c.Flows()
	}
	for _, path := range paths {
		file, err := c.LoadFlow(path, nil)
		if err != nil {
			continue
		}
		for _, server := range file.Own {
			if server.Name == peer {
				return file
			}
		}
	}
	return nil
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
