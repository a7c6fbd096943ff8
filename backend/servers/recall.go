package servers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/mask"
	"patchbay/backend/oauth"
	"patchbay/backend/store"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// CatchUp has this process hunt what the data folder knows. Call it before masking what will be stored.
func (d *Directory) CatchUp() {
	d.data.Masks.CatchUp(func() mask.Saved {
		secrets, _ := d.savedSecrets(context.Background(), false) // recording reports what is wrong with the store
		return secrets
	})
}

// WarningOfUnhidden returns a frame for a new log if this process cannot hide all that the data folder knows, else nil.
func (d *Directory) WarningOfUnhidden() *wire.Frame {
	d.CatchUp()
	if !d.data.Masks.LacksPrints() {
		return nil
	}
	return wire.Text("", wire.Warning, "secrets that were stored earlier cannot be recognised, and so are not hidden, until one call is made with the key unlocked")
}

// RecallAtHand is Recall for what must not stop for want of a key.
func (d *Directory) RecallAtHand() *mask.Recalled {
	recalled, _ := d.Recall(context.Background(), false) // with no store to read, what this process knows still serves
	return recalled
}

// Recall returns every secret that the data folder knows, however old, for masking what leaves it.
// With mayAsk it fails if the key stays locked.
func (d *Directory) Recall(ctx context.Context, mayAsk bool) (*mask.Recalled, error) {
	saved, err := d.savedSecrets(ctx, mayAsk)
	if err != nil {
		return nil, err
	}
	return d.data.Masks.Recall(ctx, saved, mayAsk)
}

// savedSecrets returns the secrets of each saved server's settings and sign-in, and each model's key.
func (d *Directory) savedSecrets(ctx context.Context, mayAsk bool) (found mask.Saved, err error) {
	saved, errServers := d.data.Store.Servers.All()
	grants, errGrants := d.data.Store.Secrets.Grants()
	models, errModels := d.data.Store.Models.All()
	if err := errors.Join(errServers, errGrants, errModels); err != nil {
		return found, err
	}
	for _, model := range models {
		saved = append(saved, model.Server)
	}
	for _, server := range saved {
		definition, opened, err := d.open(ctx, server, mayAsk)
		if err != nil {
			return found, fmt.Errorf("%s: %w", server.Definition.Name, err)
		}
		if !opened {
			found.Locked = append(found.Locked, server.SealedPrints)
		}
		found.Secrets = append(found.Secrets, d.settingsOf(definition, !server.Unapproved, mayAsk)...)
	}
	for _, grant := range grants {
		tokens, err := d.openGrant(ctx, grant, mayAsk)
		if err != nil {
			return found, err
		}
		if tokens == nil {
			found.Locked = append(found.Locked, grant.SealedPrints)
		}
		found.Secrets = append(found.Secrets, tokens...)
	}
	return found, nil
}

// openGrant returns the credentials of a sign-in, or nil if it cannot be opened.
func (d *Directory) openGrant(ctx context.Context, grant store.StoredGrant, mayAsk bool) ([]config.Secret, error) {
	opened, err := d.data.Masks.Open(ctx, grant.Sealed, mayAsk)
	if opened == nil {
		return nil, err
	}
	tokens := oauth.SecretsOf(opened)
	if grant.SealedPrints = d.data.Masks.RenewPrints(grant.SealedPrints, tokens); grant.SealedPrints != nil {
		_ = d.data.Store.Secrets.SetGrantPrints(grant) // it is tried again with the next change
	}
	return tokens, nil
}

// open returns a saved server with its sealed values, which are left empty where they cannot be opened.
func (d *Directory) open(ctx context.Context, saved store.Server, mayAsk bool) (server config.Server, opened bool, err error) {
	if saved.Sealed == nil {
		return saved.Definition, true, nil
	}
	values, err := d.data.Masks.Open(ctx, saved.Sealed, mayAsk)
	var hidden config.Hidden
	opened = json.Unmarshal(values, &hidden) == nil
	server, _ = saved.Definition.Restore(hidden)
	if !opened {
		return server, false, err
	}
	if saved.SealedPrints = d.data.Masks.RenewPrints(saved.SealedPrints, writtenSecrets(server)); saved.SealedPrints != nil {
		_ = d.data.Store.Servers.SetSealedPrints(saved) // it is tried again with the next change
	}
	return server, true, nil
}

// settingsOf returns those of a saved server's secrets that can be had, its references' too.
func (d *Directory) settingsOf(server config.Server, approved, mayAsk bool) []config.Secret {
	lookup := func(name string) (string, bool) { return os.Getenv(name), true }
	if mayAsk {
		lookup = func(name string) (string, bool) {
			value, _ := d.Environment.Lookup(name)
			return value, true
		}
	}
	// Nobody has agreed that an imported server may read files, and a pipe may wait for a person.
	read := func(path string) (text string, _ error) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && approved {
			text, _ = textfile.Read(path)
		}
		return text, nil
	}
	if resolved, referenced, err := server.Resolve(lookup, read); err == nil {
		return append(resolved.Secrets(), referenced...)
	}
	return writtenSecrets(server)
}

// writtenSecrets returns the secrets that a definition holds itself, and not by a reference.
func writtenSecrets(server config.Server) []config.Secret {
	return slices.DeleteFunc(server.Secrets(), func(found config.Secret) bool { return strings.Contains(found.Value, "${") })
}
