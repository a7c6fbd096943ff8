package core

import (
	"context"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
)

// ExportHosts returns the hosts that Export can write for.
func ExportHosts() []hosts.Host {
	return slices.DeleteFunc(slices.Clone(hosts.All), func(host hosts.Host) bool { return !host.Writable() })
}

// Export writes saved servers, or with no names all of them, for a host's config.
func (c *Core) Export(ctx context.Context, hostID string, names []string) (hosts.Snippet, error) {
	host, servers, notes, err := c.serversFor(ctx, hostID, names)
	if err != nil {
		return hosts.Snippet{}, err
	}
	snippet, err := host.Export(servers)
	snippet.Notes = append(snippet.Notes, notes...)
	return snippet, err
}

// serversFor finds a host, and returns the servers with paths that it can follow,
// and notes on what that changed.
func (c *Core) serversFor(ctx context.Context, hostID string, names []string) (host hosts.Host, servers []config.Server, notes []string, err error) {
	var ids []string
	for _, host := range ExportHosts() {
		ids = append(ids, host.ID)
	}
	place := slices.Index(ids, hostID)
	if place < 0 {
		return host, nil, nil, invalid("%q is not a host to export for; these are: %s", hostID, strings.Join(ids, ", "))
	}
	host = ExportHosts()[place]
	if len(names) == 0 {
		saved, err := c.store.Servers()
		if err != nil {
			return host, nil, nil, err
		}
		for _, server := range saved {
			names = append(names, server.Definition.Name)
		}
	}
	for at, name := range names {
		if slices.Contains(names[:at], name) {
			continue
		}
		server, _, err := c.peer(name).definition(ctx)
		if err != nil {
			return host, nil, nil, err
		}
		server, changes := host.WithFullPaths(server)
		servers = append(servers, server)
		notes = append(notes, changes...)
	}
	return host, servers, notes, nil
}
