package mask

import (
	"strings"

	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Pins says which value each setting had in one call: its label and tag, by the mask that has no tag.
type Pins map[string]string

// pinOf returns the note, for the store, that a setting's mask stood for this value. It does not hold the value.
func (k *Keeper) pinOf(setting string, entry *known) store.Secret {
	label, tag := k.name(entry)
	return store.Secret{Tag: tag, Label: label, Name: wire.Mask(setting)}
}

// PinsOf returns those of a stored call. One of an earlier release, or from a recording, has none.
func PinsOf(secrets *store.Secrets, callID int64) (Pins, error) {
	stored, err := secrets.PinsOf(callID)
	pins := Pins{}
	for _, pin := range stored {
		if _, changedMidway := pins[pin.Name]; changedMidway {
			pins[pin.Name] = ""
		} else {
			pins[pin.Name] = pin.Label + "." + pin.Tag
		}
	}
	return pins, err
}

// In returns a text of the call in which each setting's mask has the tag of the value that it had then.
// For a mask whose value is not known, unknown gives the replacement.
func (p Pins) In(text string, unknown func(mask string) string) string {
	if !strings.Contains(text, "[masked:") {
		return text
	}
	return wire.MaskPattern.ReplaceAllStringFunc(text, func(mask string) string {
		name := parse(mask).name
		if pinned := p[wire.Mask(name)]; pinned != "" {
			return wire.Mask(pinned + strings.TrimPrefix(wire.Label(mask), name))
		}
		if strings.Contains(name, ".") { // it has a tag, of this release or an earlier one
			return mask
		}
		return unknown(mask)
	})
}
