// Package drafts keeps what the user has not finished, from one run of the window to the next: unsent arguments, and its layout.
package drafts

import (
	"context"
	"strings"

	"patchbay/backend/datafolder"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/store"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Masks(servers.Ref) pool.Masks
}

// Drafts stores them. It is safe for concurrent use.
type Drafts struct {
	data *datafolder.Folder
	pool Pool
	// generation, if set, says which of the servers that have had a name the drafts were typed for.
	generation *string
}

// New returns a Drafts.
func New(data *datafolder.Folder, p Pool) *Drafts {
	return &Drafts{data: data, pool: p}
}

// For returns Drafts that save on behalf of one generation of a server, so that
// a save which comes late gives no secret to the next server of that name.
func (d *Drafts) For(generation string) *Drafts {
	return &Drafts{data: d.data, pool: d.pool, generation: &generation}
}

func (d *Drafts) put(ref servers.Ref, kind registry.Kind, name string, draft store.Draft) error {
	saved, key := d.data.Store.Servers, d.key(ref, kind, name)
	if draft.Sealed && d.generation != nil {
		return saved.SaveDraftOf(ref.String(), *d.generation, key, draft)
	}
	return saved.SaveDraft(ref.String(), key, draft)
}

// Get returns the unsent arguments for a definition, or "".
func (d *Drafts) Get(ctx context.Context, ref servers.Ref, kind registry.Kind, name string) (string, error) {
	draft, err := d.data.Store.Servers.Draft(ref.String(), d.key(ref, kind, name))
	if err == nil && draft.Sealed {
		draft.Value, err = d.data.Vault.Open(ctx, draft.Value)
	}
	return string(draft.Value), err
}

// Save stores unsent arguments. A draft that holds a secret is sealed;
// where it cannot be, it is stored with masks in their place.
func (d *Drafts) Save(ctx context.Context, ref servers.Ref, kind registry.Kind, name, text string) error {
	masker := d.pool.Masks(ref).ForDraft(kind, name, text)
	draft := store.Draft{Value: []byte(text)}
	if masker.Holds(text) {
		if sealed, err := d.data.Vault.Seal(ctx, draft.Value); err == nil {
			draft = store.Draft{Value: sealed, Sealed: true}
		} else {
			draft.Value = []byte(masker.Tagged(text))
		}
	}
	return d.put(ref, kind, name, draft)
}

// Sealed returns a sealed draft unopened, or nil for any other.
func (d *Drafts) Sealed(ref servers.Ref, kind registry.Kind, name string) ([]byte, error) {
	draft, err := d.data.Store.Servers.Draft(ref.String(), d.key(ref, kind, name))
	if !draft.Sealed {
		return nil, err
	}
	return draft.Value, err
}

// SaveSealed stores what Sealed gave, so that a draft can be moved without its key.
func (d *Drafts) SaveSealed(ref servers.Ref, kind registry.Kind, name string, sealed []byte) error {
	return d.put(ref, kind, name, store.Draft{Value: sealed, Sealed: true})
}

// Kinds returns the kinds that a name has drafts stored under.
func (d *Drafts) Kinds(ref servers.Ref, name string) (kinds []registry.Kind, err error) {
	keys, err := d.data.Store.Servers.DraftKeys(ref.String())
	for _, key := range keys {
		prefix, _, _ := strings.Cut(key, "/")
		if kind := registry.Kind(prefix); key == d.key(ref, kind, name) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, err
}

// SealSecret saves a tool's drafts again if they now hold a secret, and reports whether any did.
func (d *Drafts) SealSecret(ctx context.Context, ref servers.Ref, name string) (sealed bool, err error) {
	kinds, err := d.Kinds(ref, name)
	if err != nil {
		return false, err
	}
	for _, kind := range kinds {
		draft, err := d.data.Store.Servers.Draft(ref.String(), d.key(ref, kind, name))
		text := string(draft.Value)
		if err == nil && !draft.Sealed && d.pool.Masks(ref).ForDraft(kind, name, text).Holds(text) {
			sealed, err = true, d.Save(ctx, ref, kind, name, text)
		}
		if err != nil {
			return sealed, err
		}
	}
	return sealed, nil
}

// key has no secret of a resource's URI.
func (d *Drafts) key(ref servers.Ref, kind registry.Kind, name string) string {
	if strings.HasPrefix(string(kind), string(registry.Resource)) {
		name = d.pool.Masks(ref).Mask(name)
	}
	return string(kind) + "/" + name
}
