package vault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/chacha20poly1305"
)

// Unlock takes a passphrase, and checks it if the store already has one.
func (v *Vault) Unlock(passphrase string) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if passphrase == "" {
		return errors.New("the passphrase is empty")
	}
	v.passphrase = passphrase
	clear(v.missed)
	_, err := v.passphraseKey()
	return err
}

// HasPassphrase reports whether a passphrase has been chosen.
func (v *Vault) HasPassphrase() (bool, error) {
	keys, err := v.keys.Keys()
	return slices.ContainsFunc(keys, func(key Key) bool { return key.Check != nil }), err
}

// passphraseKey returns the id of the passphrase's key, making it on first use.
func (v *Vault) passphraseKey() ([]byte, error) {
	keys, err := v.keys.Keys()
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if key.Check != nil {
			return key.ID, v.loadFromPassphrase(key)
		}
	}
	id := random(idBytes)
	if err := v.derive(id, true); err != nil {
		return nil, err
	}
	if err := v.keys.AddKey(Key{ID: id, Check: seal(v.open[string(id)], nil)}); err != nil {
		return nil, err
	}
	return v.passphraseKey() // another process may have been first
}

func (v *Vault) loadFromPassphrase(key Key) error {
	if v.open[string(key.ID)] != nil {
		return nil
	}
	if err := v.derive(key.ID, false); err != nil {
		return err
	}
	if _, err := unseal(v.open[string(key.ID)], key.Check); err != nil {
		delete(v.open, string(key.ID))
		v.passphrase = ""
		return wrongPassphrase{}
	}
	return nil
}

func (v *Vault) derive(salt []byte, isNew bool) error {
	v.passphrase = cmp.Or(v.passphrase, v.given)
	if v.passphrase == "" && v.ask != nil && !v.quiet {
		var err error
		if v.passphrase, err = v.ask(isNew); err != nil {
			return err
		}
	}
	switch {
	case v.passphrase == "" && isNew:
		return ErrNoKey
	case v.passphrase == "":
		return fmt.Errorf("this store's secrets are sealed with a passphrase, so %w: set PATCHBAY_PASSPHRASE or enter it", ErrNeedsPassphrase)
	}
	// OWASP's argon2id setting: 19 MiB, two passes, one lane.
	return v.remember(salt, argon2.IDKey([]byte(v.passphrase), salt, 2, 19<<10, 1, chacha20poly1305.KeySize))
}

type wrongPassphrase struct{}

func (wrongPassphrase) Error() string { return "the passphrase is wrong" }
func (wrongPassphrase) Unwrap() error { return ErrNeedsPassphrase }
