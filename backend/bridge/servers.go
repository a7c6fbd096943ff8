package bridge

import (
	"context"
	"errors"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// ServerView is a saved server and where its connection stands.
type ServerView struct {
	Name            string              `json:"name"`
	Definition      config.Server       `json:"definition"`
	Target          string              `json:"target"`
	Status          session.Status      `json:"status"`
	Failure         *wire.Failure       `json:"failure,omitempty"`
	Info            *ServerInfo         `json:"info,omitempty"`
	Subscriptions   []core.Subscription `json:"subscriptions"`
	CatalogRevision string              `json:"catalogRevision"`
	// MayAsk says to consult Prerequisites before starting it.
	MayAsk bool `json:"mayAsk"`
}

// ServerInfo is what a connected server says of itself.
type ServerInfo struct {
	Name         string   `json:"name"`
	Title        string   `json:"title"`
	Version      string   `json:"version"`
	Protocol     string   `json:"protocol"`
	Transport    string   `json:"transport"`
	Instructions string   `json:"instructions"`
	Capabilities []string `json:"capabilities"`
}

// Saved is what the user should be told after saving, if anything.
type Saved struct {
	Notice string `json:"notice"`
}

// CallsUnderWay counts the calls that saving a server would cancel.
func (a *API) CallsUnderWay(server string) (int, error) { return a.core.CallsUnderWay(server), nil }

// Servers returns the saved servers.
func (a *API) Servers() ([]ServerView, error) {
	servers, err := a.core.Servers()
	return mapped(servers, serverView), err
}

func serverView(server core.Server) ServerView {
	view := ServerView{
		Name: server.Definition.Name, Definition: server.Definition, Target: server.Definition.Target(),
		Status: server.Status, Failure: server.Failure, CatalogRevision: server.CatalogRevision, Subscriptions: notNil(server.Subscriptions),
		MayAsk: mayAsk(server),
	}
	if info := server.Info; server.Status == session.Connected {
		view.Info = &ServerInfo{
			Name: info.Server.Get("name").String(), Title: info.Server.Get("title").String(), Version: info.Server.Get("version").String(),
			Protocol: info.Protocol, Transport: string(info.Transport),
			Instructions: wire.Clip(info.Instructions, longestText), Capabilities: notNil(info.CapabilityNames()),
		}
	}
	return view
}

// SealedLabels returns the names that must be marked plain for a server to be
// saved with no key.
func (a *API) SealedLabels(server config.Server) ([]string, error) {
	return notNil(server.SecretNames()), nil
}

// Editable returns a saved server's definition for its form.
func (a *API) Editable(name string) (config.Server, error) { return a.core.Editable(name) }

// AddDemo saves the built-in server and returns its name.
func (a *API) AddDemo() (string, error) {
	return a.core.AddDemo(a.ctx)
}

// SaveServer adds or changes a server.
func (a *API) SaveServer(edit core.Edit) (saved Saved, err error) {
	saved.Notice, err = a.core.SaveServer(a.ctx, edit)
	return saved, err
}

// RemoveServer forgets a server, and says what became of its sign-in.
func (a *API) RemoveServer(name string) (core.Release, error) {
	return a.core.RemoveServer(a.ctx, name)
}

// RestoreServer undoes RemoveServer. The notice, if any, says that the sign-in is gone.
func (a *API) RestoreServer(name string) (notice string, err error) {
	return a.core.RestoreServer(name)
}

// RevealSecret returns the value behind a mask in a server's definition.
func (a *API) RevealSecret(server, mask string) (string, error) {
	return a.core.Reveal(a.ctx, server, mask)
}

// HasPassphrase reports whether Unlock checks a passphrase, or sets a new one.
func (a *API) HasPassphrase() (bool, error) {
	return a.core.HasPassphrase()
}

// Unlock takes the passphrase.
func (a *API) Unlock(passphrase string) error {
	return a.core.Unlock(passphrase)
}

// Connect returns when the attempt has settled. How it failed is in Servers,
// unless a passphrase would mend it.
func (a *API) Connect(name string) error {
	return unlessShownElsewhere(a.core.Connect(a.ctx, name))
}

// Restart replaces a session that no longer answers.
func (a *API) Restart(name string) error { return a.core.Restart(a.ctx, name) }

// Link tells how any server is linked, a flow's own too.
func (a *API) Link(name string) (core.Link, error) { return a.core.Link(name) }

// unlessShownElsewhere drops an error that the page reads from a status.
func unlessShownElsewhere(err error) error {
	_, failed := errors.AsType[*wire.Failure](err)
	if errors.Is(err, context.Canceled) || failed && !errors.Is(err, core.ErrNeedsPassphrase) {
		return nil
	}
	return err
}

// Disconnect ends a session or cancels the attempt at one.
func (a *API) Disconnect(name string) { a.core.Disconnect(name) }
