package servers

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/reject"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Seal returns the form of a server to store. With keepForRun it seals nothing, and returns the values for HoldUnsealed.
func (d *Directory) Seal(ctx context.Context, server config.Server, keepForRun bool) (stored store.Server, unsealed config.Hidden, err error) {
	public, hidden := server.Hide()
	if len(hidden) == 0 || keepForRun {
		return store.Server{Definition: public}, hidden, nil
	}
	values, err := json.Marshal(hidden)
	if err != nil {
		return stored, nil, err
	}
	sealed, err := d.data.Vault.Seal(ctx, values)
	if err == nil {
		return store.Server{Definition: public, Sealed: sealed, SealedPrints: d.data.Masks.SealPrints(writtenSecrets(server))}, nil, nil
	}
	return stored, nil, reject.Invalid("nothing was saved, because %s cannot be sealed: %w.\n"+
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

// hidden returns the values behind the masks of a saved server.
func (d *Directory) hidden(ctx context.Context, saved store.Server) (hidden config.Hidden, err error) {
	if saved.Sealed == nil {
		return d.HiddenAtHand(saved), nil
	}
	values, err := d.data.Vault.Open(ctx, saved.Sealed)
	if err != nil {
		return nil, reject.Invalid("cannot open the secrets of %s: %w", saved.Definition.Name, err)
	}
	return hidden, json.Unmarshal(values, &hidden)
}

// Restore puts a saved server's values in place of the masks in server. It may ask for the key.
func (d *Directory) Restore(ctx context.Context, saved store.Server, server config.Server) (config.Server, error) {
	if !server.HasMasks() {
		return server, nil
	}
	hidden, err := d.hidden(ctx, saved)
	if err != nil {
		return server, err
	}
	if server, err = server.Restore(hidden); err != nil {
		return server, reject.Invalid("%w", err)
	}
	return server, nil
}

// HiddenAtHand returns the values behind a saved server's masks without asking for the key. With none at hand it returns no values.
func (d *Directory) HiddenAtHand(saved store.Server) (hidden config.Hidden) {
	if saved.Sealed == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		return d.unsealed[saved.Definition.Name]
	}
	_ = json.Unmarshal(d.data.Vault.OpenAtHand(saved.Sealed), &hidden)
	return hidden
}

// HoldUnsealed keeps in memory, for this run, the values of a saved server that could not be sealed.
func (d *Directory) HoldUnsealed(name string, values config.Hidden) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.unsealed[name] = values
}

// HeldUnsealed returns what HoldUnsealed was given.
func (d *Directory) HeldUnsealed(name string) config.Hidden {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.unsealed[name]
}

// WithFullPaths makes a server that names files from here work from anywhere.
func WithFullPaths(server config.Server) config.Server {
	here := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil && !filepath.IsAbs(path)
	}
	server = server.Clone()
	if server.Folder != "" {
		return server
	}
	relativeProgram := filepath.Base(server.Command) != server.Command && here(server.Command)
	if server.Cwd == "" && !IsDemo(server) && (relativeProgram || slices.ContainsFunc(server.Args, here)) {
		server.Cwd = "."
	}
	for _, path := range server.Paths() {
		if absolute, err := filepath.Abs(*path); err == nil && here(*path) {
			*path = absolute
		}
	}
	return server
}
