package vault

import (
	"context"
	"time"
)

// A key is at hand if it takes no asking: an unlocked keyring has it, or the passphrase is known.
// Recording uses only such a key, so that it never waits for a person.

// momentForKeyring is how long a keyring that is not locked may take.
const momentForKeyring = 3 * time.Second

// Ready reports whether Seal would work without asking.
func (v *Vault) Ready() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.sealing != nil || v.quietly("", v.chooseKey)
}

// TagKey returns a key for keyed hashes that goes with the one that seals, or nil if that is not at hand.
func (v *Vault) TagKey() []byte {
	if !v.Ready() {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.tagKeys[string(v.sealing)]
}

// OpenAtHand is Open without asking. It returns nil where that is not enough.
func (v *Vault) OpenAtHand(sealed []byte) (value []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	id := keyOf(sealed)
	if v.open[string(id)] != nil || v.quietly(string(id), func(ctx context.Context) error { return v.load(ctx, id) }) {
		value, _ = v.unsealWithKey(context.Background(), sealed) // nil for one that is damaged
	}
	return value
}

// OpenKeys counts the keys that have been opened, so that a caller can tell when more is at hand.
func (v *Vault) OpenKeys() int { return int(v.opened.Load()) }

// quietly tries for a key once, since a keyring may be slow to refuse.
func (v *Vault) quietly(id string, get func(context.Context) error) bool {
	if v.missed[id] {
		return false
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), momentForKeyring, noKeyring("it did not answer at once"))
	defer cancel()
	v.quiet = true
	v.missed[id] = get(ctx) != nil
	v.quiet = false
	return !v.missed[id]
}
