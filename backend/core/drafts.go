package core

import (
	"context"

	"patchbay/backend/registry"
	"patchbay/backend/store"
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
	masked, _ := p.maskTyped(text, p.knownSchema(kind, name))
	draft := store.Draft{Value: []byte(masked)}
	if masked != text {
		if sealed, err := c.vault.Seal(ctx, []byte(text)); err == nil {
			draft = store.Draft{Value: sealed, Sealed: true}
		}
	}
	return c.store.SaveDraft(server, draftKey(kind, name), draft)
}

func draftKey(kind registry.Kind, name string) string { return string(kind) + "/" + name }
