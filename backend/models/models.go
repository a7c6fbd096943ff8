// Package models keeps the models that the user has added, and opens their keys.
package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/events"
	"patchbay/backend/model"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/suggest"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// keyName is what a model's key is called in its mask.
const keyName = "model_api_key"

// Model is what the user has said of one.
type Model struct {
	Name string    `json:"name"`
	API  model.API `json:"api"`
	URL  string    `json:"url"` // empty for the vendor's own
	ID   string    `json:"id"`
	// Key is the key, a reference such as ${OPENAI_API_KEY}, or a mask that stands for the saved key.
	Key string `json:"key"`
}

// Edit is a model to add, change or try.
type Edit struct {
	PreviousName string `json:"previousName"` // empty to add
	Model        Model  `json:"model"`
}

// Book is the saved models. It is safe for concurrent use.
type Book struct {
	data    *datafolder.Folder
	servers *servers.Directory
}

// New returns a Book. It reads nothing.
func New(data *datafolder.Folder, directory *servers.Directory) *Book { return &Book{data, directory} }

func (m Model) definition() config.Server {
	server := config.Server{Name: m.Name, Transport: config.HTTP, URL: m.URL}
	if m.Key != "" {
		server.Headers, server.Secret = []config.Pair{{Name: keyName, Value: m.Key}}, []string{keyName}
	}
	return server
}

func (m Model) checkCleartext() error {
	if address, err := platform.WebURL(m.URL); err == nil && m.Key != "" && platform.Cleartext(address) {
		return fmt.Errorf("the key would travel unencrypted to %s: use https", address.Hostname())
	}
	return nil
}

func modelOf(saved store.Model) Model {
	m := Model{Name: saved.Definition.Name, API: model.API(saved.API), URL: saved.Definition.URL, ID: saved.ID}
	for _, header := range saved.Definition.Headers {
		m.Key = header.Value
	}
	return m
}

// All returns the models, with masks for their keys. It opens no secret.
func (b *Book) All() ([]Model, error) {
	saved, err := b.data.Store.Models.All()
	return xslices.Map(saved, modelOf), err
}

func (b *Book) get(name string) (store.Model, error) {
	saved, err := b.data.Store.Models.Get(name)
	if !errors.Is(err, reject.ErrNotFound) {
		return saved, err
	}
	all, _ := b.All() // without them there is nothing to suggest
	hint := suggest.DidYouMean(name, xslices.Map(all, func(m Model) string { return m.Name }))
	return saved, reject.NotFound("%v. %s", err, cmp.Or(hint, "Add it with: patchbay model add"))
}

// whole checks an edit, and puts the saved key in place of its mask. A key goes only to the host that it was entered for.
func (b *Book) whole(ctx context.Context, edit Edit) (store.Model, error) {
	m := edit.Model
	if !slices.Contains(model.APIs, m.API) {
		return store.Model{}, reject.Invalid("the API is openai, anthropic or gemini, not %q", m.API)
	}
	m.Key = strings.TrimSpace(m.Key)
	m.URL = cmp.Or(strings.TrimRight(strings.TrimSpace(m.URL), "/"), m.API.DefaultURL())
	whole := store.Model{API: string(m.API), ID: strings.TrimSpace(m.ID), Server: store.Server{Definition: m.definition()}}
	if err := cmp.Or(m.checkCleartext(), whole.Definition.Check()); err != nil {
		return whole, reject.Invalid("%w", err)
	}
	if !whole.Definition.HasMasks() {
		return whole, nil
	}
	before, err := b.get(edit.PreviousName)
	if err != nil || origin(before.Definition.URL) != origin(m.URL) {
		return whole, reject.Invalid("the saved key was not entered for this address: enter it again")
	}
	whole.Definition, err = b.servers.Restore(ctx, before.Server, whole.Definition)
	return whole, err
}

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Scheme + "://" + parsed.Host
}

// Save adds or changes a model. It contacts nothing.
func (b *Book) Save(ctx context.Context, edit Edit) error {
	saved, err := b.whole(ctx, edit)
	if err != nil {
		return err
	}
	if config.CheckName(edit.Model.Name) != nil {
		return reject.Invalid("%q cannot name a model: use letters, digits and dashes", edit.Model.Name)
	}
	if saved.ID == "" {
		return reject.Invalid("a model needs the id that its provider knows it by")
	}
	if saved.Server, _, err = b.servers.Seal(ctx, saved.Definition, false); err != nil {
		return unsealable{err}
	}
	if err = b.data.Store.Models.Save(edit.PreviousName, saved); errors.Is(err, store.ErrNameTaken) {
		return reject.Invalid("a model called %q already exists", edit.Model.Name)
	}
	b.data.Events.Changed(events.Models)
	return err
}

// unsealable leaves out the ways round that only a server has.
type unsealable struct{ error }

func (u unsealable) Unwrap() error { return u.error }
func (u unsealable) Error() string {
	cause, _, _ := strings.Cut(u.error.Error(), "\n")
	return cause + "\nSet a passphrase (PATCHBAY_PASSPHRASE), or give the key as a reference such as ${OPENAI_API_KEY}"
}

// Remove forgets a model and its key.
func (b *Book) Remove(name string) error {
	if _, err := b.get(name); err != nil {
		return err
	}
	defer b.data.Events.Changed(events.Models)
	return b.data.Store.Models.Remove(name)
}

// Open returns a saved model, ready to be asked. It may ask for the data folder's key, and has the model's masked from now on.
func (b *Book) Open(ctx context.Context, name string) (model.Endpoint, error) {
	saved, err := b.get(name)
	if err == nil {
		saved.Definition, err = b.servers.Restore(ctx, saved.Server, saved.Definition)
	}
	if err != nil {
		return model.Endpoint{}, err
	}
	return b.endpoint(saved)
}

func (b *Book) endpoint(whole store.Model) (_ model.Endpoint, err error) {
	if whole.Definition, err = b.servers.FillInModel(whole.Definition); err != nil {
		return model.Endpoint{}, reject.Invalid("%w", err)
	}
	m := modelOf(whole)
	if err := cmp.Or(m.checkCleartext(), whole.Definition.Check()); err != nil {
		return model.Endpoint{}, reject.Invalid("%w", err)
	}
	return model.Endpoint{API: m.API, URL: m.URL, ID: m.ID, Key: m.Key}, nil
}

func (b *Book) openEdit(ctx context.Context, edit Edit) (model.Endpoint, error) {
	whole, err := b.whole(ctx, edit)
	if err != nil {
		return model.Endpoint{}, err
	}
	return b.endpoint(whole)
}

// Offered returns the ids of the models at an edit's address. It saves nothing.
func (b *Book) Offered(ctx context.Context, edit Edit) ([]string, error) {
	endpoint, err := b.openEdit(ctx, edit)
	if err != nil {
		return nil, err
	}
	ids, err := endpoint.Models(ctx)
	return ids, b.masked(ctx, err)
}

// Try asks an edit's model for a few words. It saves nothing.
func (b *Book) Try(ctx context.Context, edit Edit) (model.Reply, error) {
	endpoint, err := b.openEdit(ctx, edit)
	if err != nil {
		return model.Reply{}, err
	}
	const fewTokens = 16
	reply, err := endpoint.Ask(ctx, model.Request{Messages: []model.Message{{Role: model.User, Text: "Say OK."}}, MaxTokens: fewTokens}, nil)
	return reply, b.masked(ctx, err)
}

func (b *Book) masked(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return wire.AsFailure(err, wire.StageHTTP).Masked(b.servers.ModelMasks().Mask)
}
