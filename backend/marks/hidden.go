package marks

import (
	"context"

	"patchbay/backend/mask"
	"patchbay/backend/wire"
)

// HiddenValue is a secret that the history masks in a call.
type HiddenValue struct {
	Tag  string `json:"tag"`
	Name string `json:"name"`
	Mask string `json:"mask"`
	Kept bool   `json:"kept"` // its value can be had, with the key
}

// Hidden returns the secrets of a call, but for those of its server's own settings. It opens none.
func (m *Marker) Hidden(callID int64) ([]HiddenValue, error) {
	secrets, err := m.data.Store.Secrets.OfCall(callID)
	if err != nil || len(secrets) == 0 {
		return []HiddenValue{}, err
	}
	call, err := m.data.Store.Calls.Get(callID)
	values := make([]HiddenValue, len(secrets))
	for i, each := range secrets {
		_, remembered := m.servers.Masks(m.servers.Named(call.Server)).Remembered(each.Tag)
		values[i] = HiddenValue{Tag: each.Tag, Name: each.Name, Mask: wire.Mask(each.Label + "." + each.Tag), Kept: remembered || each.Sealed != nil}
	}
	return values, err
}

// Reveal returns those of a call's secrets that were kept. It may ask for the key.
func (m *Marker) Reveal(ctx context.Context, callID int64) (mask.Revealed, error) {
	call, err := m.data.Store.Calls.Get(callID)
	if err != nil {
		return mask.Revealed{}, err
	}
	return m.servers.Masks(m.servers.Named(call.Server)).RevealCall(ctx, callID, true)
}
