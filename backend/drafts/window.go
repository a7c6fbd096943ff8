package drafts

import (
	"cmp"

	"patchbay/backend/servers"
)

// Layout returns what SaveLayout last stored, or "{}".
func (d *Drafts) Layout() (string, error) {
	layout, err := d.data.Store.Setting("layout")
	return cmp.Or(layout, "{}"), err
}

// SaveLayout stores the page's tabs and splits. A tab is named after its resource, whose URI may hold a secret.
func (d *Drafts) SaveLayout(layout string) error {
	return d.data.Store.SaveSetting("layout", d.pool.Masks(servers.Ref{}).Mask(layout))
}

// Geometry returns what SaveGeometry last stored, or "".
func (d *Drafts) Geometry() (string, error) { return d.data.Store.Setting("geometry") }

// SaveGeometry stores the window's size and place.
func (d *Drafts) SaveGeometry(geometry string) error {
	return d.data.Store.SaveSetting("geometry", geometry)
}
