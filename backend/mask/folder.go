package mask

import (
	"maps"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/secret"
	"patchbay/backend/store"
)

// folder is how far a keeper has read what the data folder knows.
type folder struct {
	version  string // of the store's secrets
	openKeys int
	place    store.Place
	missed   bool // a sealed secret before that place could not be opened
}

// Saved is the secrets of the saved servers and their sign-ins.
type Saved struct {
	Secrets []config.Secret
	Locked  [][]byte // what SealPrints gave for each of those whose secrets cannot be opened
}

// CatchUp has the secrets hunted that other processes have hidden in the history, and those
// of every saved server, which saved returns. It asks for no key, and costs one small read
// unless something has changed. With a store that cannot be read, what is known still serves.
func (k *Keeper) CatchUp(saved func() Saved) {
	k.catching.Lock()
	defer k.catching.Unlock()
	version, err := k.store.Secrets.Version()
	openKeys := k.vault.OpenKeys()
	if err != nil || version == k.folder.version && openKeys == k.folder.openKeys {
		return
	}
	since := k.folder.place
	if k.folder.missed && openKeys != k.folder.openKeys || k.ofOthers.count > 2*generationSize {
		since = store.Place{}
	}
	news, err := k.store.Secrets.OfOthers(since, generationSize)
	if err != nil {
		return
	}
	k.takeSaved(saved())
	k.release(news.Released)
	var unopened []store.Secret
	renewed := map[string][]byte{} // fingerprints, by tag
	for _, each := range slices.Backward(news.Secrets) {
		entry := k.takeSealed(each)
		if entry == nil {
			unopened = append(unopened, each)
		} else if prints := k.RenewPrints(each.SealedPrints, withParts(entry.Secret, entry.withheld.Load())); prints != nil {
			renewed[each.Tag] = prints
		}
	}
	_ = k.store.Secrets.SetSealedPrints(renewed) // the next process tries again
	k.takePrints(unopened, news.FromStart)
	k.folder.version, k.folder.place, k.folder.openKeys = version, news.Next, openKeys
}

func (k *Keeper) takePrints(secrets []store.Secret, afresh bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if afresh {
		k.ofOthers = printed{}
	}
	for _, each := range secrets {
		k.ofOthers.addStored(k, each)
	}
}

// takeSealed has a secret hunted by its value. It returns nil if that is not at hand, or if fingerprints will do.
func (k *Keeper) takeSealed(kept store.Secret) *known {
	if kept.Prints != nil {
		return nil
	}
	value := k.vault.OpenAtHand(kept.Sealed)
	if value == nil {
		k.folder.missed = true
		return nil
	}
	opened := secret.Secret{Label: kept.Name, Value: string(value)}
	for _, each := range opened.Parts() {
		k.learn(each)
	}
	entry := k.learn(opened)
	k.naming.Lock()
	defer k.naming.Unlock()
	if entry.tag == "" { // it may be released by its tag
		entry.tag, entry.label, entry.keyed = kept.Tag, kept.Label, true
	}
	return entry
}

// release forgets the secrets that the user has said are none, in any process.
func (k *Keeper) release(released []store.Secret) {
	if len(released) == 0 {
		return
	}
	isReleased := map[[2]string]bool{}
	for _, each := range released {
		isReleased[[2]string{each.Tag, strings.ToLower(each.Name)}] = true
	}
	k.mu.RLock()
	entries := slices.Concat(slices.Collect(maps.Values(k.recent.byValue)), slices.Collect(maps.Values(k.older.byValue)))
	k.mu.RUnlock()
	for _, entry := range entries {
		k.naming.Lock()
		tag := entry.tag
		k.naming.Unlock()
		if isReleased[[2]string{tag, strings.ToLower(entry.Label)}] {
			k.forget(entry.Value)
		}
	}
}

// takeSaved replaces the secrets of the saved servers. One that a server no longer has is hunted until it ages.
func (k *Keeper) takeSaved(now Saved) {
	var locked printed
	for _, sealed := range now.Locked {
		locked.addSealed(k, sealed)
	}
	saved := map[string]config.Secret{}
	for _, each := range now.Secrets {
		if each.Reach() != secret.Everywhere {
			continue
		}
		saved[each.Value] = each
		if entry := k.learn(each.Secret); each.Withheld {
			entry.withheld.Store(true)
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.saved, k.ofLocked = saved, locked
}
