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
	return c.export(ctx, hostID, names, func(server config.Server) (config.Server, error) { return server, nil })
}

func (c *Core) export(ctx context.Context, hostID string, names []string, change func(config.Server) (config.Server, error)) (hosts.Snippet, error) {
	var ids []string
	for _, host := range ExportHosts() {
		ids = append(ids, host.ID)
	}
	place := slices.Index(ids, hostID)
	if place < 0 {
		return hosts.Snippet{}, invalid("%q is not a host to export for; these are: %s", hostID, strings.Join(ids, ", "))
	}
	if len(names) == 0 {
		saved, err := c.store.Servers()
		if err != nil {
			return hosts.Snippet{}, err
		}
		for _, server := range saved {
			names = append(names, server.Definition.Name)
		}
	}
	servers := make([]config.Server, len(names))
	for i, name := range names {
		var err error
		if servers[i], _, err = c.peer(name).definition(ctx); err == nil {
			servers[i], err = change(servers[i])
		}
		if err != nil {
			return hosts.Snippet{}, err
		}
	}
	return ExportHosts()[place].Export(servers)
}
