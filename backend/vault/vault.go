// Package vault seals secrets with a key that is never stored beside them,
// and masks them in what is recorded.
package vault

import (
	"bytes"
	"context"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/crypto/chacha20poly1305"
)

// ErrNeedsPassphrase is in every error that a passphrase would mend.
var ErrNeedsPassphrase = errors.New("a passphrase is needed")

// ErrNoKey means that there is neither a keyring nor a passphrase to seal with.
var ErrNoKey = fmt.Errorf("there is no OS keyring, or it is locked, so %w", ErrNeedsPassphrase)

const idBytes = 16

// Key describes a key without giving it away. A store may have several: one
// from the desktop's keyring, say, and one from a passphrase used over SSH.
type Key struct {
	ID    []byte // the keyring account, or the salt
	Check []byte // sealed with a passphrase's key; nil for a key in the keyring
}

// Keys is where the descriptions of keys are kept.
type Keys interface {
	Keys() ([]Key, error)
	AddKey(Key) error
}

// Vault seals and opens values. It touches the keyring, or asks for the
// passphrase, only when it has to.
type Vault struct {
	keys Keys
	ask  func(isNew bool) (string, error)

	mu         sync.Mutex
	passphrase string
	open       map[string]cipher.AEAD
	sealing    []byte // the id of the key that seals, once chosen
}

// New returns a vault. askPassphrase may return "" when there is none.
func New(keys Keys, askPassphrase func(isNew bool) (string, error)) *Vault {
	return &Vault{keys: keys, ask: askPassphrase, open: map[string]cipher.AEAD{}}
}

// Seal encrypts a value.
func (v *Vault) Seal(ctx context.Context, value []byte) ([]byte, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.sealing == nil {
		id, err := v.keyringKey(ctx)
		if errors.Is(err, ErrNoKeyring) {
			id, err = v.passphraseKey()
		}
		if err != nil {
			return nil, err
		}
		v.sealing = id
	}
	return append(bytes.Clone(v.sealing), seal(v.open[string(v.sealing)], value)...), nil
}

// Open decrypts what Seal returned.
func (v *Vault) Open(ctx context.Context, sealed []byte) ([]byte, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	id := sealed[:min(idBytes, len(sealed))]
	if v.open[string(id)] == nil {
		if err := v.load(ctx, id); err != nil {
			return nil, err
		}
	}
	value, err := unseal(v.open[string(id)], sealed[len(id):])
	if err != nil {
		return nil, errors.New("a sealed value is damaged: enter it again")
	}
	return value, nil
}

func (v *Vault) load(ctx context.Context, id []byte) error {
	keys, err := v.keys.Keys()
	if err != nil {
		return err
	}
	for _, key := range keys {
		switch {
		case !bytes.Equal(key.ID, id):
		case key.Check == nil:
			return v.loadFromKeyring(ctx, id)
		default:
			return v.loadFromPassphrase(key)
		}
	}
	return errors.New("a value is sealed with a key that this store does not know: enter it again")
}

func (v *Vault) remember(id, secret []byte) error {
	aead, err := chacha20poly1305.NewX(secret)
	if err == nil {
		v.open[string(id)] = aead
	}
	return err
}

func seal(aead cipher.AEAD, value []byte) []byte {
	nonce := random(aead.NonceSize())
	return aead.Seal(nonce, nonce, value, nil)
}

func unseal(aead cipher.AEAD, sealed []byte) ([]byte, error) {
	if len(sealed) < aead.NonceSize() {
		return nil, errors.New("too short")
	}
	return aead.Open(nil, sealed[:aead.NonceSize()], sealed[aead.NonceSize():], nil)
}

func random(size int) []byte {
	value := make([]byte, size)
	_, _ = rand.Read(value) // never fails
	return value
}
