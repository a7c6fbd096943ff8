package mask

import (
	"encoding/json"

	"patchbay/backend/config"
	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/xslices"
)

// sealedPrint is what a process without the key may know of a secret. It would confirm a guess, so the print key seals it.
type sealedPrint struct {
	Name   string
	Prints []byte
	Tag    string // as it is made without the key
	keptAs
}

// keptAs is how a process with the key has stored a secret. One without the key copies it, so that its calls are as whole.
type keptAs struct {
	KeyedTag string
	Sealed   []byte // nil for one that is withheld
}

// printed is the secrets that a process knows by their fingerprints alone. The zero value has none.
type printed struct {
	salt   []byte
	prints *secret.Prints
	byTag  map[string]keptAs
	count  int
	unread bool // some fingerprints are missing, or are another user's
}

// SealPrints returns what lets a process hide the secrets of a saved server or a sign-in while the key is locked.
func (k *Keeper) SealPrints(settings []config.Secret) []byte {
	var list []sealedPrint
	for _, each := range settings {
		if each.Reach() != secret.Everywhere {
			continue
		}
		entry := sealedPrint{Name: each.Label, Prints: secret.FullFingerprints(each.Value, k.salt()), Tag: k.saltedTag(each.Value)}
		entry.KeyedTag, _ = k.tagOf(each.Secret)
		if !each.Withheld {
			entry.Sealed = k.seal(each.Value)
		}
		list = append(list, entry)
	}
	encoded, _ := json.Marshal(list) // texts and bytes always encode
	return k.printKey.Seal(encoded)
}

// RenewPrints is SealPrints for what was saved by an earlier Patchbay, or on another machine.
// It returns nil if the fingerprints that were stored still serve.
func (k *Keeper) RenewPrints(stored []byte, settings []config.Secret) []byte {
	if k.printKey.Open(stored) != nil {
		return nil
	}
	return k.SealPrints(settings)
}

// withParts returns a secret of the history as SealPrints takes it.
func withParts(whole secret.Secret, withheld bool) []config.Secret {
	return xslices.Map(append(whole.Parts(), whole), func(each secret.Secret) config.Secret {
		return config.Secret{Secret: each, Withheld: withheld}
	})
}

// LacksPrints reports whether the data folder has secrets that this process can neither open nor find.
func (k *Keeper) LacksPrints() bool {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.ofLocked.unread || k.ofOthers.unread
}

// keptElsewhere returns how another process has stored a value, if one has.
func (k *Keeper) keptElsewhere(value string) keptAs {
	k.mu.RLock()
	defer k.mu.RUnlock()
	if k.ofOthers.count+k.ofLocked.count == 0 {
		return keptAs{}
	}
	unkeyed := k.saltedTag(value)
	if kept := k.ofLocked.byTag[unkeyed]; kept.KeyedTag != "" {
		return kept
	}
	return k.ofOthers.byTag[unkeyed]
}

// addStored takes the fingerprints of a secret of the history.
func (p *printed) addStored(k *Keeper, stored store.Secret) {
	if stored.Prints != nil {
		p.add(k, sealedPrint{stored.Name, stored.Prints, stored.Tag, keptAs{Sealed: stored.Sealed}})
	} else if stored.Sealed != nil || k.printKey.Open(stored.SealedPrints) != nil { // else no key would bring it back
		p.addSealed(k, stored.SealedPrints)
	}
}

// addSealed takes what SealPrints returned, if this user's print key opens it.
func (p *printed) addSealed(k *Keeper, sealed []byte) {
	var list []sealedPrint
	if json.Unmarshal(k.printKey.Open(sealed), &list) != nil {
		p.unread = true
	}
	for _, each := range list {
		p.add(k, each)
	}
}

func (p *printed) add(k *Keeper, each sealedPrint) {
	if p.prints == nil {
		p.salt = k.salt()
		p.prints, p.byTag = secret.NewPrints(p.salt), map[string]keptAs{}
	}
	p.prints.Add(each.Name, each.Prints)
	p.count++
	if p.byTag[each.Tag].Sealed == nil {
		p.byTag[each.Tag] = each.keptAs
	}
}

// hunt returns the places of the secrets, each with its value, however the text spells it.
func (p *printed) hunt(text string) []secret.Span {
	spans := p.prints.Hunt(text)
	for i, span := range spans {
		for value := range secret.Readings(span.Value) {
			if _, known := p.byTag[tag(p.salt, value)]; known {
				spans[i].Value = value
				break
			}
		}
	}
	return spans
}
