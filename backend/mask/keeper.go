// Package mask puts masks in place of secrets in what is recorded, and takes them off for their owner.
//
// A server's own setting goes by its name: [masked:API_KEY], and a call's Pins say which value it had.
// Any other secret also has a tag, [masked:password.k3f7x2abmq], under which the store
// keeps it sealed. An ending such as ~3 or ~number says how the text spelled it.
package mask

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"hash"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"patchbay/backend/config"
	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

// generationSize bounds memory: a process hunts the settings of its servers,
// and between one and two times this many of the latest other secrets.
const generationSize = 8192

// Keeper knows the secrets that one process has met, on any server, and those of its data folder. It is safe for concurrent use.
type Keeper struct {
	store    *store.Store
	vault    *vault.Vault
	printKey *vault.PrintKey
	salt     func() []byte
	salted   tagger

	mu            sync.RWMutex
	recent, older *generation
	servers       []*Server
	saved         map[string]config.Secret // by value: those of every saved server
	ofOthers      printed                  // what other processes have hidden
	ofLocked      printed                  // the secrets of the saved servers whose key is locked

	catching sync.Mutex
	folder   folder

	naming  sync.Mutex
	unnamed []*known
}

type generation struct {
	byValue map[string]*known
	index   secret.Index
	forgot  bool // the index has values that byValue no longer has
}

// known is one secret. Its tag and its sealed form may need the key, so they wait until it is masked.
type known struct {
	secret.Secret
	label, tag string // of its mask; under Keeper.naming
	keyed      bool   // its tag takes the key; under Keeper.naming
	hunted     bool   // it was learned, and not only masked where it stood
	kept       atomic.Pointer[store.Secret]
	withheld   atomic.Bool // never kept, and never sent in place of its mask
}

// NewKeeper returns a keeper that has met no secret. It touches neither the store nor the key.
func NewKeeper(kept *store.Store, keys *vault.Vault, printKey *vault.PrintKey) *Keeper {
	return &Keeper{store: kept, vault: keys, printKey: printKey, salt: sync.OnceValue(kept.Secrets.MaskSalt), recent: newGeneration(), older: newGeneration()}
}

func newGeneration() *generation { return &generation{byValue: map[string]*known{}} }

func (g *generation) add(entry *known, found secret.Secret) {
	g.byValue[found.Value] = entry
	if secret.ReachOf(found.Value) == secret.Everywhere {
		g.index.Add(found)
	}
}

// learn has a secret hunted from now on.
func (k *Keeper) learn(found secret.Secret) *known {
	k.mu.Lock()
	defer k.mu.Unlock()
	if entry := k.recent.byValue[found.Value]; entry != nil {
		return entry
	}
	// Copies, since a piece of a frame would hold on to all of it.
	found = secret.Secret{Label: strings.Clone(found.Label), Value: strings.Clone(found.Value)}
	entry := k.older.byValue[found.Value]
	if entry == nil {
		entry = &known{Secret: found, hunted: secret.ReachOf(found.Value) == secret.Everywhere}
	}
	if len(k.recent.byValue) >= generationSize {
		k.age()
	}
	k.recent.add(entry, found)
	return entry
}

// age forgets the older generation, but for the servers' settings.
func (k *Keeper) age() {
	next := &generation{byValue: make(map[string]*known, generationSize), index: k.recent.index.Successor()}
	for _, server := range k.servers {
		for _, setting := range server.current().byLabel {
			if entry := k.lookUp(setting.Value); entry != nil {
				next.add(entry, setting.Secret)
			}
		}
	}
	for _, setting := range k.saved {
		if entry := k.lookUp(setting.Value); entry != nil {
			next.add(entry, setting.Secret)
		}
	}
	k.recent, k.older = next, k.recent
}

func (k *Keeper) lookUp(value string) *known {
	if entry := k.recent.byValue[value]; entry != nil {
		return entry
	}
	return k.older.byValue[value]
}

// entryFor returns what is known of a secret, without learning it.
func (k *Keeper) entryFor(found secret.Secret) *known {
	k.mu.RLock()
	defer k.mu.RUnlock()
	if entry := k.lookUp(found.Value); entry != nil {
		return entry
	}
	return &known{Secret: found}
}

// forget stops hunting a value that was taken for a secret.
func (k *Keeper) forget(value string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.hasSetting(value, func(config.Secret) bool { return true }) {
		delete(k.recent.byValue, value)
		delete(k.older.byValue, value)
		k.recent.forgot, k.older.forgot = true, true
	}
}

// isSetting reports whether a value is a setting of any server, and no mere guess. Call it under the lock.
func (k *Keeper) isSetting(value string) bool {
	return k.hasSetting(value, func(setting config.Secret) bool { return !setting.Guessed })
}

func (k *Keeper) hasSetting(value string, counts func(config.Secret) bool) bool {
	if setting, saved := k.saved[value]; saved && counts(setting) {
		return true
	}
	for _, server := range k.servers {
		now := server.current()
		if label := now.labels[value]; label != "" && counts(now.byLabel[label]) {
			return true
		}
	}
	return false
}

func (k *Keeper) hunt(text string) (spans []secret.Span) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	for _, generation := range []*generation{k.recent, k.older} {
		isForgotten := func(span secret.Span) bool { return generation.forgot && generation.byValue[span.Value] == nil }
		spans = joined(spans, slices.DeleteFunc(generation.index.Hunt(text), isForgotten))
	}
	spans = joined(spans, k.ofOthers.hunt(text))
	return joined(spans, k.ofLocked.hunt(text))
}

// joined is append for slices that nothing else holds, of which the first is often empty.
func joined[T any](first, second []T) []T {
	if len(first) == 0 {
		return second
	}
	return append(first, second...)
}

// expect notes a secret that is about to be masked, so that name can ask the store about many at once.
func (k *Keeper) expect(entry *known) {
	k.naming.Lock()
	defer k.naming.Unlock()
	if entry.tag == "" && len(k.unnamed) < generationSize {
		k.unnamed = append(k.unnamed, entry)
	}
}

// name returns a secret's label and tag, which are the same in every process of the data folder.
func (k *Keeper) name(entry *known) (label, tag string) {
	k.naming.Lock()
	label, tag = entry.label, entry.tag
	var batch []*known
	if tag == "" {
		batch, k.unnamed = k.unnamed, nil
	}
	k.naming.Unlock()
	if tag != "" {
		return label, tag
	}
	batch = append(batch, entry)
	tags, keyed := make([]string, len(batch)), make([]bool, len(batch))
	for i, each := range batch {
		tags[i], keyed[i] = k.tagOf(each.Secret)
	}
	given := k.store.Secrets.Labels(tags)
	k.naming.Lock()
	defer k.naming.Unlock()
	for i, each := range batch {
		if each.tag == "" {
			each.tag, each.keyed = tags[i], keyed[i]
			each.label = cmp.Or(given[tags[i]], wire.Label(wire.Mask(withoutByForm(each.Label))))
		}
	}
	return entry.label, entry.tag
}

// tagOf keys the tag of a value that could be guessed with the sealing key, where
// there is one, so that not even a copy of the data folder can confirm a guess.
func (k *Keeper) tagOf(found secret.Secret) (_ string, keyed bool) {
	if !guessable(found) {
		return k.saltedTag(found.Value), false
	}
	if key := k.vault.TagKey(); key != nil {
		return tag(key, found.Value), true
	}
	if given := k.keptElsewhere(found.Value).KeyedTag; given != "" {
		return given, true
	}
	return k.saltedTag(found.Value), false
}

// hasTag reports whether a tag is a value's, even if it was given while there was no key.
func (k *Keeper) hasTag(found secret.Secret, given string) bool {
	now, _ := k.tagOf(found)
	return given == now || given == k.saltedTag(found.Value)
}

func guessable(found secret.Secret) bool {
	return secret.Guessable(found.Value) || slices.ContainsFunc(found.Parts(), func(part secret.Secret) bool { return secret.Guessable(part.Value) })
}

const tagLength = 10

var tagEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

func tag(key []byte, value string) string { return new(tagger).tag(key, value) }

func (k *Keeper) saltedTag(value string) string { return k.salted.tag(k.salt(), value) }

// tagger makes the tags of one key. It keeps its hash, which costs more to set up than to use.
type tagger struct {
	mu   sync.Mutex
	mac  hash.Hash
	room []byte
}

func (t *tagger) tag(key []byte, value string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.mac == nil {
		t.mac = hmac.New(sha256.New, key)
	} else {
		t.mac.Reset()
	}
	t.mac.Write([]byte(value))
	t.room = t.mac.Sum(t.room[:0])
	return tagEncoding.EncodeToString(t.room[:tagLength])[:tagLength]
}

// describe returns a secret that has been named as the store keeps it, without its value.
func (k *Keeper) describe(entry *known) store.Secret {
	k.naming.Lock()
	described, keyed := store.Secret{Tag: entry.tag, Label: entry.label, Hunted: entry.hunted}, entry.keyed
	k.naming.Unlock()
	if !entry.hunted {
		return described
	}
	// Fingerprints would confirm a guess that a keyed tag does not.
	if keyed {
		described.SealedPrints = k.SealPrints(withParts(entry.Secret, entry.withheld.Load()))
		return described
	}
	for _, each := range append(entry.Parts(), entry.Secret) {
		if secret.ReachOf(each.Value) == secret.Everywhere {
			described.Prints = joined(described.Prints, secret.Fingerprints(each.Value, k.salt()))
		}
	}
	return described
}

// keep is describe with the value sealed, where a key is at hand or another process has sealed it.
func (k *Keeper) keep(entry *known) store.Secret {
	var kept store.Secret
	earlier := entry.kept.Load()
	if earlier != nil {
		kept = *earlier
	} else {
		kept = k.describe(entry)
	}
	if kept.Sealed != nil {
		return kept
	}
	kept.Sealed = k.seal(entry.Value) // a key may have come to hand since
	if earlier == nil || kept.Sealed != nil {
		entry.kept.Store(new(kept))
	}
	return kept
}

// seal returns nil if no key is at hand, and no other process has sealed the value.
func (k *Keeper) seal(value string) []byte {
	if !k.vault.Ready() {
		return k.keptElsewhere(value).Sealed
	}
	sealed, _ := k.vault.Seal(context.Background(), []byte(value)) // it cannot fail once it is ready
	return sealed
}
