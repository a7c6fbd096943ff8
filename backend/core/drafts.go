package core

import (
	"context"
	"strings"

	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/store"
)

// Draft returns the unsent arguments for a definition, or "".
func (c *Core) Draft(ctx context.Context, server string, kind registry.Kind, name string) (string, error) {
	draft, err := c.store.Draft(server, c.peer(server).draftKey(kind, name))
	if err == nil && draft.Sealed {
		draft.Value, err = c.vault.Open(ctx, draft.Value)
	}
	return string(draft.Value), err
}

// SaveDraft stores unsent arguments. A draft that holds a secret is sealed;
// where it cannot be, it is stored with masks in their place.
func (c *Core) SaveDraft(ctx context.Context, server string, kind registry.Kind, name, text string) error {
	p := c.peer(server)
	masker := p.draftMasker(kind, name, text)
	draft := store.Draft{Value: []byte(text)}
	if masker.Holds(text) {
		if sealed, err := c.vault.Seal(ctx, draft.Value); err == nil {
			draft = store.Draft{Value: sealed, Sealed: true}
		} else {
			draft.Value = []byte(masker.Tagged(text))
		}
	}
	return c.store.SaveDraft(server, p.draftKey(kind, name), draft)
}

// SealedDraft returns a sealed draft unopened, or nil for any other.
func (c *Core) SealedDraft(server string, kind registry.Kind, name string) ([]byte, error) {
	draft, err := c.store.Draft(server, c.peer(server).draftKey(kind, name))
	if !draft.Sealed {
		return nil, err
	}
	return draft.Value, err
}

// SaveSealedDraft stores what SealedDraft gave, so that a draft can be moved without its key.
func (c *Core) SaveSealedDraft(server string, kind registry.Kind, name string, sealed []byte) error {
	return c.store.SaveDraft(server, c.peer(server).draftKey(kind, name), store.Draft{Value: sealed, Sealed: true})
}

func (p *peer) draftMasker(kind registry.Kind, name, text string) *mask.Masker {
	masker := p.masks.Masker(p.marks()(name))
	// After a dot comes which part of the draft this is, as in tool.meta or tool.aside1.
	listed, _, _ := strings.Cut(string(kind), ".")
	masker.Declare(text, passwords(text, p.knownSchema(registry.Kind(listed), name)))
	p.core.catchUp()
	return masker
}

// sealDrafts saves a tool's drafts again if they now hold a secret, and reports whether any did.
func (p *peer) sealDrafts(ctx context.Context, name string) (sealed bool, err error) {
	keys, err := p.core.store.DraftKeys(p.name)
	if err != nil {
		return false, err
	}
	for _, key := range keys {
		prefix, _, _ := strings.Cut(key, "/")
		kind := registry.Kind(prefix)
		if key != p.draftKey(kind, name) {
			continue
		}
		draft, err := p.core.store.Draft(p.name, key)
		text := string(draft.Value)
		if err == nil && !draft.Sealed && p.draftMasker(kind, name, text).Holds(text) {
			sealed, err = true, p.core.SaveDraft(ctx, p.name, kind, name, text)
		}
		if err != nil {
			return sealed, err
		}
	}
	return sealed, nil
}

// draftKey has no secret of a resource's URI.
func (p *peer) draftKey(kind registry.Kind, name string) string {
	if strings.HasPrefix(string(kind), string(registry.Resource)) {
		name = p.masks.Mask(name)
	}
	return string(kind) + "/" + name
}
