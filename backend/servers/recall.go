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
	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/textfile"
)

// CatchUp has this process hunt what the data folder knows. Call it before masking what will be stored.
func (d *Directory) CatchUp() {
	d.data.Masks.CatchUp(func() []config.Secret {
		secrets, _ := d.savedSecrets(context.Background(), false) // recording reports what is wrong with the store
		return secrets
	})
}

// RecallAtHand is Recall for what must not stop for want of a key.
func (d *Directory) RecallAtHand() *mask.Recalled {
	recalled, _ := d.Recall(context.Background(), false) // with no store to read, what this process knows still serves
	return recalled
}

// Recall returns every secret that the data folder knows, however old, for masking what leaves it.
// With mayAsk it fails if the key stays locked.
func (d *Directory) Recall(ctx context.Context, mayAsk bool) (*mask.Recalled, error) {
	recalled, err := d.data.Masks.Recall(ctx, mayAsk)
	if err != nil {
		return nil, err
	}
	saved, err := d.savedSecrets(ctx, mayAsk)
	for _, setting := range saved {
		recalled.AddSetting(setting)
	}
	return recalled, err
}

// savedSecrets returns the secrets of each saved server's settings and sign-in.
func (d *Directory) savedSecrets(ctx context.Context, mayAsk bool) (secrets []config.Secret, err error) {
	saved, errServers := d.data.Store.Servers.All()
	grants, errGrants := d.data.Store.Secrets.SealedGrants()
	if err := errors.Join(errServers, errGrants); err != nil {
		return nil, err
	}
	for _, server := range saved {
		settings, err := d.settingsOf(ctx, server, mayAsk)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", server.Definition.Name, err)
		}
		secrets = append(secrets, settings...)
	}
	for _, sealed := range grants {
		grant, err := d.data.Masks.Open(ctx, sealed, mayAsk)
		if err != nil {
			return nil, err
		}
		for label, value := range oauth.SecretsOf(grant) {
			secrets = append(secrets, config.Secret{Secret: secret.Secret{Label: label, Value: value}, Withheld: true})
		}
	}
	return secrets, nil
}

// settingsOf returns those of a saved server's secrets that can be had, its references' too.
func (d *Directory) settingsOf(ctx context.Context, saved store.Server, mayAsk bool) ([]config.Secret, error) {
	server := saved.Definition
	if saved.Sealed != nil {
		values, err := d.data.Masks.Open(ctx, saved.Sealed, mayAsk)
		if err != nil {
			return nil, err
		}
		var hidden config.Hidden
		_ = json.Unmarshal(values, &hidden) // none, where the key is lost
		server, _ = server.Restore(hidden)  // a value that is lost is left empty
	}
	lookup := func(name string) (string, bool) { return os.Getenv(name), true }
	if mayAsk {
		lookup = func(name string) (string, bool) {
			value, _ := d.Environment.Lookup(name)
			return value, true
		}
	}
	// Nobody has agreed that an imported server may read files, and a pipe may wait for a person.
	read := func(path string) (text string, _ error) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !saved.Unapproved {
			text, _ = textfile.Read(path)
		}
		return text, nil
	}
	if resolved, referenced, err := server.Resolve(lookup, read); err == nil {
		return append(resolved.Secrets(), referenced...), nil
	}
	return slices.DeleteFunc(server.Secrets(), func(found config.Secret) bool { return strings.Contains(found.Value, "${") }), nil
}
