package core

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// seal returns the form of a server to store, and any values to keep in memory.
func (c *Core) seal(ctx context.Context, server config.Server, keepForRun bool) (stored store.Server, kept config.Hidden, err error) {
	public, hidden := server.Hide()
	if len(hidden) == 0 || keepForRun {
		return store.Server{Definition: public}, hidden, nil
	}
	values, err := json.Marshal(hidden)
	if err != nil {
		return stored, nil, err
	}
	sealed, err := c.vault.Seal(ctx, values)
	if err == nil {
		return store.Server{Definition: public, Sealed: sealed}, nil, nil
	}
	return stored, nil, invalid("nothing was saved, because %s cannot be sealed: %w.\n"+
		"You can set a passphrase (PATCHBAY_PASSPHRASE), use a ${VAR} reference in place of the value, "+
		"mark the value plain (--plain NAME), or keep it for this run only (--env or --header on each command)", labels(hidden), err)
}

func labels(hidden config.Hidden) string {
	names := slices.Sorted(maps.Keys(hidden))
	for i, mask := range names {
		names[i] = wire.Label(mask)
	}
	return strings.Join(names, ", ")
}

// keep holds the values of a server that could not be sealed, for this run.
func (p *peer) keep(values config.Hidden) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.kept = values
}

// hidden returns the values behind the masks of a saved server.
func (p *peer) hidden(ctx context.Context, saved store.Server) (hidden config.Hidden, err error) {
	if saved.Sealed == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.kept, nil
	}
	values, err := p.core.vault.Open(ctx, saved.Sealed)
	if err != nil {
		return nil, invalid("cannot open the secrets of %s: %w", p.name, err)
	}
	return hidden, json.Unmarshal(values, &hidden)
}

// restore puts a saved server's values in place of the masks in server.
func (p *peer) restore(ctx context.Context, saved store.Server, server config.Server) (config.Server, error) {
	if !server.HasMasks() {
		return server, nil
	}
	hidden, err := p.hidden(ctx, saved)
	if err != nil {
		return server, err
	}
	if server, err = server.Restore(hidden); err != nil {
		return server, invalid("%w", err)
	}
	return server, nil
}

// Reveal returns the value behind a mask in a saved server's definition.
func (c *Core) Reveal(ctx context.Context, name, mask string) (string, error) {
	saved, err := c.saved(name)
	if err != nil {
		return "", err
	}
	revealed, err := c.peer(name).restore(ctx, saved, config.Server{URL: mask})
	return revealed.URL, err
}

// Unsealed returns a server's definition with its secrets in place of masks.
// A mask can hide a gap or a reference, so only this shows them all.
func (c *Core) Unsealed(ctx context.Context, name string) (config.Server, error) {
	server, _, err := c.peer(name).definition(ctx)
	return server, err
}

// Editable returns a saved server's definition with masks for its secrets alone.
// It asks for no key: without one, what an earlier Patchbay has sealed stays masked.
func (c *Core) Editable(name string) (config.Server, error) {
	saved, err := c.saved(name)
	if err != nil {
		return config.Server{}, err
	}
	return saved.Definition.ShowHarmless(c.peer(name).hiddenAtHand(saved)), nil
}

// hiddenAtHand is hidden without asking for the key. With none at hand it returns no values.
func (p *peer) hiddenAtHand(saved store.Server) (hidden config.Hidden) {
	if saved.Sealed == nil {
		hidden, _ = p.hidden(context.Background(), saved) // which opens nothing
		return hidden
	}
	_ = json.Unmarshal(p.core.vault.OpenAtHand(saved.Sealed), &hidden)
	return hidden
}
