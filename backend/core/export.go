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
	host, servers, err := c.serversFor(ctx, hostID, names)
	if err != nil {
		return hosts.Snippet{}, err
	}
	return host.Export(servers)
}

// serversFor finds a host, and returns the servers with paths that it can follow.
func (c *Core) serversFor(ctx context.Context, hostID string, names []string) (host hosts.Host, servers []config.Server, err error) {
	var ids []string
	for _, host := range ExportHosts() {
		ids = append(ids, host.ID)
	}
	place := slices.Index(ids, hostID)
	if place < 0 {
		return host, nil, invalid("%q is not a host to export for; these are: %s", hostID, strings.Join(ids, ", "))
	}
	host = ExportHosts()[place]
	if len(names) == 0 {
		saved, err := c.store.Servers()
		if err != nil {
			return host, nil, err
		}
		for _, server := range saved {
			names = append(names, server.Definition.Name)
		}
	}
	for _, name := range names {
		server, _, err := c.peer(name).definition(ctx)
		if err != nil {
			return host, nil, err
		}
		servers = append(servers, host.WithFullPaths(server))
	}
	return host, servers, nil
}
