package mask

import (
	"context"

	"patchbay/backend/config"
	"patchbay/backend/secret"
	"patchbay/backend/vault"
)

// Recalled is every secret that the data folder knows, for masking what leaves it.
// It is not safe for concurrent use while it learns.
type Recalled struct {
	index    secret.Index
	settings map[string]bool
	unopened printed // the secrets whose values are not at hand
}

// Recall reads the secrets of the history, and adds the saved ones. With mayAsk it may ask for the key, and
// fails without it; otherwise it makes do with a key that is at hand.
func (k *Keeper) Recall(ctx context.Context, saved Saved, mayAsk bool) (*Recalled, error) {
	recalled := &Recalled{settings: map[string]bool{}}
	for _, setting := range saved.Secrets {
		recalled.addSetting(setting)
	}
	for _, sealed := range saved.Locked {
		recalled.unopened.addSealed(k, sealed)
	}
	kept, err := k.store.Secrets.Hunted()
	for _, each := range kept {
		var value []byte
		if each.Sealed != nil {
			value, err = k.Open(ctx, each.Sealed, mayAsk)
		}
		if err != nil {
			return nil, err
		}
		if value == nil {
			recalled.unopened.addStored(k, each)
		} else {
			recalled.add(secret.Secret{Label: each.Name, Value: string(value)})
		}
	}
	return recalled, err
}

// Open returns a sealed value, or nil for one that is lost, or that would need asking when it may not.
func (k *Keeper) Open(ctx context.Context, sealed []byte, mayAsk bool) ([]byte, error) {
	if !mayAsk {
		return k.vault.OpenAtHand(sealed), nil
	}
	value, err := k.vault.Open(ctx, sealed)
	if vault.Locked(err) || ctx.Err() != nil {
		return nil, err
	}
	return value, nil
}

// addSetting takes a secret of a server's settings or sign-in, which no mark makes plain unless it is a guess.
func (r *Recalled) addSetting(setting config.Secret) {
	r.settings[setting.Value] = r.settings[setting.Value] || !setting.Guessed
	if !setting.Ordinary {
		r.add(setting.Secret)
	}
}

// Learn takes the secrets that a masker finds in a stored text, which an earlier Patchbay may have left in it.
func (r *Recalled) Learn(m *Masker, text string) {
	for _, span := range m.find(text, passing) {
		if !secret.Namelike(span.Value) && !span.MayBeOrdinary() {
			r.add(span.Secret)
		}
	}
}

func (r *Recalled) add(found secret.Secret) {
	for _, each := range append(found.Parts(), found) {
		if secret.ReachOf(each.Value) == secret.Everywhere {
			r.index.Add(each)
		}
	}
}

func (r *Recalled) isSetting(value string) bool { return r != nil && r.settings[value] }

func (r *Recalled) hunt(text string) []secret.Span {
	if r == nil {
		return nil
	}
	return append(r.index.Hunt(text), r.unopened.hunt(text)...)
}
