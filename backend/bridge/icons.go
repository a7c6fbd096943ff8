package bridge

import (
	"net/http"

	"patchbay/backend/core"
	"patchbay/backend/icons"
	"patchbay/backend/registry"
)

const iconPath = "/icon"

// iconRevision stands for an entry's icons in a list, which their bytes would slow. It is "" for none.
func iconRevision(declared string) string {
	if len(declared) <= len("null") {
		return ""
	}
	return checksum(declared)
}

// IconRevisions has a value for each entry with icons, by its kind, a space and its name. It changes when they do.
func (a *API) IconRevisions(server string) (map[string]string, error) {
	revisions := map[string]string{}
	for _, kind := range registry.Kinds {
		list, err := a.core.Pool.Catalog(a.server(server), kind)
		if err != nil {
			return nil, err
		}
		for _, definition := range list.Definitions {
			if revision := iconRevision(definition.Icons()); revision != "" {
				revisions[string(kind)+" "+definition.Name] = revision
			}
		}
	}
	return revisions, nil
}

// serveIcon answers the page's <img>. It never fetches.
func serveIcon(c *core.Core, w http.ResponseWriter, r *http.Request) {
	picture, err := c.Icons.Picture(c.Servers.Named(r.FormValue("server")), registry.Kind(r.FormValue("kind")), r.FormValue("name"), r.FormValue("theme"))
	if err != nil {
		w.WriteHeader(http.StatusNoContent) // an error's status would fill the page's console
		return
	}
	serveBytes(w, r, picture.Type, picture.Data)
}

// IconReport says which of a server's icons are not shown, and why.
func (a *API) IconReport(server string) (icons.Report, error) {
	return a.core.Icons.Report(a.server(server))
}

// LoadIcons fetches the icons that a server keeps at its own origin.
func (a *API) LoadIcons(server string) error { return a.core.Icons.Load(a.ctx, a.server(server)) }
