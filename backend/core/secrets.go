package core

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/schema"
	"patchbay/backend/store"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

// seal returns the form of a server to store, and any values to keep in memory.
func (c *Core) seal(ctx context.Context, server config.Server, keepForRun bool) (stored store.Server, kept config.Hidden, notice string, err error) {
	public, hidden := server.Hide(config.AllValues)
	if len(hidden) == 0 || keepForRun {
		return store.Server{Definition: public}, hidden, "", nil
	}
	values, err := json.Marshal(hidden)
	if err != nil {
		return stored, nil, "", err
	}
	sealed, err := c.vault.Seal(ctx, values)
	if err == nil {
		return store.Server{Definition: public, Sealed: sealed}, nil, "", nil
	}
	if _, secrets := server.Hide(config.OnlySecrets); len(secrets) > 0 || !errors.Is(err, vault.ErrNoKey) {
		return stored, nil, "", invalid("nothing was saved, because %s cannot be sealed: %w.\n"+
			"You can set a passphrase (PATCHBAY_PASSPHRASE), use a ${VAR} reference in place of the value, "+
			"mark the value plain (--plain NAME), or keep it for this run only (--env or --header on each command)", labels(hidden), err)
	}
	return store.Server{Definition: server}, nil,
		"There is no keyring or passphrase, so these values, which do not look like credentials, were saved unsealed: " + labels(hidden) + ".", nil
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

// typedSecrets finds the credentials in JSON that a user has entered.
func typedSecrets(text, schemaText string) []config.Secret {
	secrets := config.SecretsInJSON(text)
	if strings.Contains(schemaText, `"password"`) || strings.Contains(schemaText, `"writeOnly"`) {
		for name, value := range schema.Resolve([]byte(schemaText)).Passwords([]byte(text)) {
			secrets = append(secrets, config.Secret{Label: name, Value: value})
		}
	}
	return slices.DeleteFunc(secrets, func(secret config.Secret) bool { return wire.MaskPattern.MatchString(secret.Value) })
}

// learn has the credentials in what a user has entered masked from now on.
func (p *peer) learn(text, schemaText string) {
	for _, secret := range typedSecrets(text, schemaText) {
		p.learnSecret(secret)
	}
}

// learnSecret gives each a label of its own, so an old mask never stands for a new value.
func (p *peer) learnSecret(secret config.Secret) {
	p.masker.Add(secret.Label+"."+strings.ToLower(rand.Text()[:5]), secret.Value)
}

// maskTyped masks the known secrets in JSON that is still being edited, and its
// own, however short, without learning them. It returns the latter by their masks, as JSON.
func (p *peer) maskTyped(text, schemaText string) (masked string, typed map[string]string) {
	masked, typed = p.masker.Mask(text), map[string]string{}
	for i, secret := range typedSecrets(text, schemaText) {
		if strings.Contains(secret.Value, "${{") { // an expression of a flow
			continue
		}
		mask, quoted := wire.Mask(fmt.Sprintf("%s.unsaved%d", secret.Label, i)), wire.Quote(secret.Value)
		masked, typed[mask] = strings.ReplaceAll(masked, quoted, wire.Quote(mask)), quoted
		if gjson.Parse(secret.Value).Type == gjson.Number {
			asNumber := wire.Mask(wire.Label(mask) + ".number")
			masked, typed[asNumber] = vault.ReplaceNumber(masked, secret.Value, wire.Quote(asNumber)), secret.Value
		}
		if len(secret.Value) >= vault.ShortestSecret {
			masked = strings.ReplaceAll(masked, quoted[1:len(quoted)-1], mask)
		}
	}
	return masked, typed
}
