package vault

import (
	"crypto/cipher"
	"crypto/sha256"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/crypto/chacha20poly1305"
)

// PrintKey seals the fingerprints of secrets, by which a process hides them while the vault is locked.
// So it is a file, which takes no asking; and it is outside the data folder, so that a copy
// of the folder confirms no guess. It opens no secret. It is safe for concurrent use.
type PrintKey struct {
	path string

	mu   sync.Mutex
	aead cipher.AEAD
}

// NewPrintKey returns the key in a file, which is made when something is first sealed.
func NewPrintKey(path string) *PrintKey { return &PrintKey{path: path} }

// Seal encrypts fingerprints. It returns nil where the file cannot be made.
func (k *PrintKey) Seal(prints []byte) []byte {
	aead := k.load()
	if aead == nil {
		k.create()
		aead = k.load()
	}
	if aead == nil {
		return nil
	}
	return seal(aead, prints)
}

// Open returns what Seal was given, or nil for what another key has sealed.
func (k *PrintKey) Open(sealed []byte) []byte {
	aead := k.load()
	if aead == nil {
		return nil
	}
	prints, _ := unseal(aead, sealed)
	return prints
}

func (k *PrintKey) load() cipher.AEAD {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.aead != nil {
		return k.aead
	}
	if content, err := os.ReadFile(k.path); err == nil {
		key := sha256.Sum256(content)
		k.aead, _ = chacha20poly1305.NewX(key[:]) // fails only for a key of another size
	}
	return k.aead
}

// create links a whole file into place, so that processes that start together agree on one key.
func (k *PrintKey) create() {
	if k.path == "" {
		return
	}
	file, err := os.CreateTemp(filepath.Dir(k.path), filepath.Base(k.path))
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	_, err = file.Write(random(chacha20poly1305.KeySize))
	if file.Close() == nil && err == nil {
		_ = os.Link(file.Name(), k.path) // fails if another process was first
	}
}
