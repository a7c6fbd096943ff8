package registry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// AppURI returns the ui:// resource that is the tool's own interface, or "".
func (d *Definition) AppURI() string {
	meta := gjson.Get(d.Raw, "_meta")
	// Older servers use the flat key.
	if uri := cmp.Or(meta.Get("ui.resourceUri").Str, meta.Get("ui/resourceUri").Str); strings.HasPrefix(uri, "ui://") {
		return uri
	}
	return ""
}

// AppURIs returns the AppURI of each tool that has one.
func (l *List) AppURIs() (uris []string) {
	for _, d := range l.Definitions {
		if strings.Contains(d.Raw, "resourceUri") && d.AppURI() != "" { // the search spares most tools a parse
			uris = append(uris, d.AppURI())
		}
	}
	return uris
}

// OpenToApps reports whether an app of the tool's server may call it.
func (d *Definition) OpenToApps() bool { return d.visibleTo("app") }

// ForModel returns the tools that a host shows its model, which leaves out those for apps alone.
func (l *List) ForModel() []*Definition {
	return slices.DeleteFunc(slices.Clone(l.Definitions), func(d *Definition) bool { return !d.visibleTo("model") })
}

func (d *Definition) visibleTo(audience string) bool {
	visibility := gjson.Get(d.Raw, "_meta.ui.visibility")
	return visibility.Type == gjson.Null || slices.ContainsFunc(visibility.Array(), func(who gjson.Result) bool { return who.Str == audience })
}
