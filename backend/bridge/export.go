package bridge

import (
	"patchbay/backend/core"
	"patchbay/backend/hosts"
)

// ExportHost is a host that servers can be written for.
type ExportHost struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	File string `json:"file"`
}

// ExportHosts returns the hosts that Export can write for.
func (a *API) ExportHosts() []ExportHost {
	return mapped(core.ExportHosts(), func(host hosts.Host) ExportHost {
		return ExportHost{ID: host.ID, Name: host.Name, File: host.File()}
	})
}

// Export writes servers for a host's config, with references in place of secrets.
func (a *API) Export(hostID string, names []string) (hosts.Snippet, error) {
	return a.core.Export(a.ctx, hostID, names)
}
