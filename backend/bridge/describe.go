package bridge

import (
	"patchbay/backend/describe"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
)

// DescribeTool returns what `patchbay describe` prints; from the cache while the server is disconnected.
func (a *API) DescribeTool(server, name string) (string, error) {
	tools, err := a.core.Pool.Catalog(a.server(server), registry.Tool)
	if err != nil {
		return "", err
	}
	entries, err := a.core.Describe.Tools(a.server(server), tools, name, describe.Route{Operand: server})
	if err != nil || len(entries) == 0 {
		return "", err
	}
	return entries[0].Text(), nil
}

// Docs returns what `patchbay docs` prints.
func (a *API) Docs(server string) (string, error) {
	return a.core.Describe.Docs(a.ctx, a.server(server), "")
}

// SaveDocs asks where to save the Docs, and returns the path; "" when the user cancels.
func (a *API) SaveDocs(server string) (string, error) {
	markdown, err := a.Docs(server)
	if err != nil {
		return "", err
	}
	path, err := a.window.AskWhereToSave("TOOLS.md")
	if err != nil || path == "" {
		return "", err
	}
	return path, platform.Replace(path, 0o644, []byte(markdown))
}
