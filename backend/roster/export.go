package roster

import (
	"context"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

// ExportHosts returns the hosts that Export can write for.
func ExportHosts() []hosts.Host {
	return slices.DeleteFunc(slices.Clone(hosts.All), func(host hosts.Host) bool { return !host.Writable() })
}

// Export writes saved servers, or with no names all of them, for a host's config.
func (r *Roster) Export(ctx context.Context, hostID string, names []string) (hosts.Snippet, error) {
	host, definitions, notes, err := r.serversFor(ctx, hostID, names)
	if err != nil {
		return hosts.Snippet{}, err
	}
	snippet, err := host.Export(definitions)
	snippet.Notes = append(snippet.Notes, notes...)
	return snippet, err
}

// serversFor finds a host, and returns the servers with paths that it can follow,
// and notes on what that changed.
func (r *Roster) serversFor(ctx context.Context, hostID string, names []string) (host hosts.Host, definitions []config.Server, notes []string, err error) {
	var ids []string
	for _, host := range ExportHosts() {
		ids = append(ids, host.ID)
	}
	place := slices.Index(ids, hostID)
	if place < 0 {
		return host, nil, nil, reject.Invalid("%q is not a host to export for; these are: %s", hostID, strings.Join(ids, ", "))
	}
	host = ExportHosts()[place]
	if len(names) == 0 {
		saved, err := r.data.Store.Servers.All()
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
		server, _, err := r.servers.Unsealed(ctx, servers.SavedAs(name))
		if err != nil {
			return host, nil, nil, err
		}
		server, changes := host.WithFullPaths(server)
		definitions = append(definitions, server)
		notes = append(notes, changes...)
	}
	return host, definitions, notes, nil
}
