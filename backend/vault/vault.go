// Package vault seals secrets with a key that is never stored beside them.
package vault

import (
	"bytes"
	"context"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/crypto/chacha20poly1305"

	"patchbay/backend/wire"
)

// ErrNeedsPassphrase is in every error that a passphrase would mend.
var ErrNeedsPassphrase = wire.ErrNeedsPassphrase

// ErrNoKey means that there is neither a keyring nor a passphrase to seal with.
var ErrNoKey = fmt.Errorf("there is no OS keyring, or it is locked, so %w", ErrNeedsPassphrase)

// Locked reports whether an error is one that the passphrase, or unlocking the keyring, would mend.
func Locked(err error) bool {
	return errors.Is(err, ErrNeedsPassphrase) || errors.Is(err, ErrNoKeyring)
}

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
	keys  Keys
	given string // the passphrase of the environment
	ask   func(isNew bool) (string, error)

	opened atomic.Int32 // read without the lock, which is held while a person is asked

	mu         sync.Mutex
	passphrase string
	open       map[string]cipher.AEAD
	tagKeys    map[string][]byte
	sealing    []byte          // the id of the key that seals, once chosen
	quiet      bool            // nobody may be asked, and the keyring gets only a moment
	missed     map[string]bool // the keys that were not at hand, until another is opened; "" is the one that seals
}

// New returns a vault. passphrase may be empty, and ask, which is for when it is, may be nil or return "".
func New(keys Keys, passphrase string, ask func(isNew bool) (string, error)) *Vault {
	return &Vault{keys: keys, given: passphrase, ask: ask, open: map[string]cipher.AEAD{}, tagKeys: map[string][]byte{}, missed: map[string]bool{}}
}

// Seal encrypts a value.
func (v *Vault) Seal(ctx context.Context, value []byte) ([]byte, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.chooseKey(ctx); err != nil {
		return nil, err
	}
	return append(bytes.Clone(v.sealing), seal(v.open[string(v.sealing)], value)...), nil
}

func (v *Vault) chooseKey(ctx context.Context) error {
	if v.sealing != nil {
		return nil
	}
	id, err := v.keyringKey(ctx)
	if errors.Is(err, ErrNoKeyring) {
		id, err = v.passphraseKey()
	}
	if err == nil {
		v.sealing = id
		clear(v.missed)
	}
	return err
}

// Open decrypts what Seal returned.
func (v *Vault) Open(ctx context.Context, sealed []byte) ([]byte, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.unsealWithKey(ctx, sealed)
}

func keyOf(sealed []byte) []byte { return sealed[:min(idBytes, len(sealed))] }

func (v *Vault) unsealWithKey(ctx context.Context, sealed []byte) ([]byte, error) {
	id := keyOf(sealed)
	if v.open[string(id)] == nil {
		if err := v.load(ctx, id); err != nil {
			return nil, err
		}
		clear(v.missed)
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
	if err != nil {
		return err
	}
	v.open[string(id)] = aead
	v.opened.Add(1)
	v.tagKeys[string(id)], err = hkdf.Key(sha256.New, secret, nil, "mask tags", sha256.Size)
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
