package core

import (
	"context"
	"strings"

	"patchbay/backend/registry"
	"patchbay/backend/store"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

// Draft returns the unsent arguments for a definition, or "".
func (c *Core) Draft(ctx context.Context, server string, kind registry.Kind, name string) (string, error) {
	draft, err := c.store.Draft(server, draftKey(kind, name))
	if err == nil && draft.Sealed {
		draft.Value, err = c.vault.Open(ctx, draft.Value)
	}
	return string(draft.Value), err
}

// SaveDraft stores unsent arguments. A draft that holds a secret is sealed;
// where it cannot be, it is stored with masks in their place.
func (c *Core) SaveDraft(ctx context.Context, server string, kind registry.Kind, name, text string) error {
	p := c.peer(server)
	masked := p.masker.Mask(text)
	for _, secret := range typedSecrets(text, p.knownSchema(kind, name)) {
		quoted := wire.Quote(secret.Value)
		masked = strings.ReplaceAll(masked, quoted, wire.Quote(wire.Mask(secret.Label+".unsaved")))
		if len(secret.Value) >= vault.ShortestSecret {
			masked = strings.ReplaceAll(masked, quoted[1:len(quoted)-1], wire.Mask(secret.Label+".unsaved"))
		}
	}
	draft := store.Draft{Value: []byte(masked)}
	if masked != text {
		if sealed, err := c.vault.Seal(ctx, []byte(text)); err == nil {
			draft = store.Draft{Value: sealed, Sealed: true}
		}
	}
	return c.store.SaveDraft(server, draftKey(kind, name), draft)
}

func draftKey(kind registry.Kind, name string) string { return string(kind) + "/" + name }
