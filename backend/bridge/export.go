package bridge

import (
	"patchbay/backend/hosts"
	"patchbay/backend/roster"
	"patchbay/backend/xslices"
)

// ExportHost is a host that servers can be written for.
type ExportHost struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	File string `json:"file"`
}

// ExportHosts returns the hosts that Export can write for.
func (a *API) ExportHosts() []ExportHost {
	return xslices.Map(roster.ExportHosts(), func(host hosts.Host) ExportHost {
		return ExportHost{ID: host.ID, Name: host.Name, File: host.File(a.core.Servers.Environment.Lookup)}
	})
}

// Export writes servers for a host's config, with references in place of secrets.
func (a *API) Export(hostID string, names []string) (hosts.Snippet, error) {
	return a.core.Roster.Export(a.ctx, hostID, names)
}

// TapSnippet puts taps in a host's config.
type TapSnippet struct {
	Text     string   `json:"text"`
	Notes    []string `json:"notes"`
	Commands []string `json:"commands"` // to keep running, one for each server with a URL
}

// ExportTapped is Export with a tap in front of each server.
func (a *API) ExportTapped(hostID string, names []string) (TapSnippet, error) {
	snippet, commands, err := a.core.Roster.ExportTapped(a.ctx, hostID, names)
	return TapSnippet{Text: snippet.Text, Notes: snippet.Notes, Commands: notNil(commands)}, err
}
