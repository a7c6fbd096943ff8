package flowedit

import (
	"context"
	"encoding/json"

	"patchbay/backend/flow"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/store"
)

// Unwritten is text that was typed into a step, and is not in its file yet.
type Unwritten struct {
	ID    string    `json:"id"` // the page's choice, so that two windows keep theirs apart
	Step  TypedStep `json:"step"`
	Field string    `json:"field"`
	Text  string    `json:"text"`
	Base  string    `json:"base,omitempty"` // the arguments that the text is an edit of
}

// TypedStep is the step that was typed into.
type TypedStep struct {
	Key  int    `json:"key"`
	ID   string `json:"id"`
	Peer string `json:"peer"`
	Name string `json:"name"`
}

type storedText struct {
	Unwritten
	Bookmark flow.Bookmark `json:"bookmark"`
}

// Keep stores unwritten text until Forget, so that a crash does not lose it. Text
// that holds a secret is sealed; where it cannot be, it is stored with masks in their place.
func (d *Desk) Keep(ctx context.Context, path string, typed Unwritten) error {
	stored := storedText{typed, d.files.Bookmark(path, typed.Step.Key)}
	masks, recalled := d.pool.Masks(d.servers.Named(typed.Step.Peer)), d.servers.RecallAtHand()
	masked := stored
	for _, text := range []*string{&masked.Text, &masked.Base, &masked.Step.Name} {
		if masker := masks.ForDraft(registry.Tool, typed.Step.Name, *text).With(recalled); masker.Holds(*text) {
			*text = masker.Tagged(*text)
		}
	}
	draft := store.Draft{Value: masked.encoded()}
	if masked != stored {
		if sealed, err := d.data.Vault.Seal(ctx, stored.encoded()); err == nil {
			draft = store.Draft{Value: sealed, Sealed: true}
		}
	}
	return d.data.Store.Servers.SaveDraft(platform.Absolute(path), typed.ID, draft)
}

func (s storedText) encoded() []byte {
	encoded, _ := json.Marshal(s) // plain fields
	return encoded
}

// Forget removes what Keep has stored under an id.
func (d *Desk) Forget(path, id string) error {
	return d.data.Store.Servers.RemoveDraft(platform.Absolute(path), id)
}

// Kept returns a file's unwritten texts, each with the key that its step has now.
func (d *Desk) Kept(ctx context.Context, path string) (kept []Unwritten, err error) {
	ids, err := d.data.Store.Servers.DraftKeys(platform.Absolute(path))
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		stored, err := d.read(ctx, path, id)
		if err != nil {
			return nil, err
		}
		stored.Step.Key = d.files.Key(path, stored.Bookmark)
		kept = append(kept, stored.Unwritten)
	}
	return kept, nil
}

func (d *Desk) read(ctx context.Context, path, id string) (stored storedText, err error) {
	draft, err := d.data.Store.Servers.Draft(platform.Absolute(path), id)
	if err == nil && draft.Sealed {
		draft.Value, err = d.data.Vault.Open(ctx, draft.Value)
	}
	if err == nil {
		err = json.Unmarshal(draft.Value, &stored)
	}
	return stored, err
}
