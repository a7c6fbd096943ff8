package mask

import (
	"encoding/json"

	"patchbay/backend/config"
	"patchbay/backend/secret"
	"patchbay/backend/store"
)

// sealedPrint is what a process without the key may know of a secret. It would confirm a guess, so the print key seals it.
type sealedPrint struct {
	Name   string
	Prints []byte
	// The secret's tag without the key and with it, so that its mask is the same either way.
	Tag, KeyedTag string
}

// printed is the secrets that a process knows by their fingerprints alone. The zero value has none.
type printed struct {
	prints    *secret.Prints
	keyedTags map[string]string
	count     int
}

// SealPrints returns what lets a process hide the secrets of a saved server or a sign-in while the key is locked.
func (k *Keeper) SealPrints(settings []config.Secret) []byte {
	var secrets []secret.Secret
	for _, each := range settings {
		if !each.Ordinary {
			secrets = append(secrets, each.Secret)
		}
	}
	return k.sealPrints(secrets)
}

// RenewPrints is SealPrints for what was saved by an earlier Patchbay, or on another machine.
// It returns nil if the fingerprints that were stored still serve.
func (k *Keeper) RenewPrints(stored []byte, settings []config.Secret) []byte {
	if k.printKey.Open(stored) != nil {
		return nil
	}
	return k.SealPrints(settings)
}

func (k *Keeper) sealPrints(secrets []secret.Secret) []byte {
	var list []sealedPrint
	for _, each := range secrets {
		if secret.ReachOf(each.Value) != secret.Everywhere {
			continue
		}
		keyedTag, _ := k.tagOf(each)
		list = append(list, sealedPrint{each.Label, secret.FullFingerprints(each.Value, k.salt()), tag(k.salt(), each.Value), keyedTag})
	}
	encoded, _ := json.Marshal(list) // texts and bytes always encode
	return k.printKey.Seal(encoded)
}

// addStored takes the fingerprints of a secret of the history.
func (p *printed) addStored(k *Keeper, stored store.Secret) {
	if stored.Prints == nil {
		p.addSealed(k, stored.SealedPrints)
		return
	}
	p.add(k, stored.Name, stored.Prints)
}

func (p *printed) add(k *Keeper, name string, prints []byte) {
	if p.prints == nil {
		p.prints, p.keyedTags = secret.NewPrints(k.salt()), map[string]string{}
	}
	p.prints.Add(name, prints)
	p.count++
}

// addSealed takes what sealPrints returned, if this user's print key opens it.
func (p *printed) addSealed(k *Keeper, sealed []byte) {
	var list []sealedPrint
	_ = json.Unmarshal(k.printKey.Open(sealed), &list)
	for _, each := range list {
		p.add(k, each.Name, each.Prints)
		p.keyedTags[each.Tag] = each.KeyedTag
	}
}
