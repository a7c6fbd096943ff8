package bridge

import (
	"context"
	"errors"

	"patchbay/backend/config"
	"patchbay/backend/pool"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// ServerView is a saved server, or one of the project's by its label, and where its connection stands.
type ServerView struct {
	Name            string              `json:"name"`
	Definition      config.Server       `json:"definition"`
	Target          string              `json:"target"`
	Status          session.Status      `json:"status"`
	Failure         *wire.Failure       `json:"failure,omitempty"`
	Info            *ServerInfo         `json:"info,omitempty"`
	Subscriptions   []pool.Subscription `json:"subscriptions"`
	CatalogRevision string              `json:"catalogRevision"`
	// Revision changes with the definition, and with the values behind its masks.
	Revision string `json:"revision"`
	// Generation differs from that of an earlier server of the same name.
	Generation string `json:"generation"`
	// MayAsk says to consult Prerequisites before starting it.
	MayAsk bool `json:"mayAsk"`
	// Project is nil for a saved server.
	Project *roster.Membership `json:"project,omitempty"`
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
	Icon         string   `json:"icon,omitempty"` // changes with its icons
}

// Saved is what the user should be told after saving, if anything.
type Saved struct {
	Notice string `json:"notice"`
}

// CallsUnderWay counts the calls that saving a server would cancel.
func (a *API) CallsUnderWay(server string) (int, error) {
	return a.core.Pool.State(a.server(server)).Calls, nil
}

// Servers returns the project's servers in the picked environment, and then the saved ones.
func (a *API) Servers() ([]ServerView, error) {
	own, err := a.core.Roster.ListProject()
	if err != nil {
		return nil, err
	}
	saved, err := a.core.Roster.List()
	return xslices.Map(append(own, saved...), serverView), err
}

func serverView(server roster.Server) ServerView {
	view := ServerView{
		Name: server.Definition.Name, Definition: server.Definition, Target: server.Definition.Target(),
		Status: server.Status, Failure: server.Failure, CatalogRevision: server.CatalogRevision, Subscriptions: notNil(server.Subscriptions),
		Revision: server.Revision, Generation: server.Generation, MayAsk: server.MayAsk(), Project: server.Project,
	}
	if info := server.Info; server.Status == session.Connected {
		view.Info = &ServerInfo{
			Name: info.Server.Get("name").String(), Title: info.Server.Get("title").String(), Version: info.Server.Get("version").String(),
			Protocol: info.Protocol, Transport: string(info.Transport), Icon: iconRevision(info.Server.Get("icons").Raw),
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
func (a *API) Editable(name string) (config.Server, error) { return a.core.Roster.Editable(name) }

// AddDemo saves the built-in server and returns its name.
func (a *API) AddDemo() (string, error) {
	return a.core.Roster.AddDemo(a.ctx)
}

// SaveServer adds or changes a server.
func (a *API) SaveServer(edit roster.Edit) (saved Saved, err error) {
	saved.Notice, err = a.core.Roster.Save(a.ctx, edit)
	if err == nil && edit.PreviousName != "" {
		a.core.FuzzRuns.FollowRename(servers.SavedAs(edit.PreviousName), servers.SavedAs(edit.Server.Name))
	}
	return saved, err
}

// RemoveServer forgets a server, and says what became of its sign-in.
func (a *API) RemoveServer(name string) (roster.Removed, error) {
	return a.core.Roster.Remove(a.ctx, name)
}

// RestoreServer undoes RemoveServer.
func (a *API) RestoreServer(name, removal string) (roster.Restored, error) {
	return a.core.Roster.Restore(name, removal)
}

// RevealSecret returns the value behind a mask in a server's definition, if that still has the revision.
func (a *API) RevealSecret(name, revision, mask string) (string, error) {
	return a.core.Roster.Reveal(a.ctx, name, revision, mask)
}

// HasPassphrase reports whether Unlock checks a passphrase, or sets a new one.
func (a *API) HasPassphrase() (bool, error) {
	return a.core.Vault.HasPassphrase()
}

// Unlock takes the passphrase.
func (a *API) Unlock(passphrase string) error {
	return a.core.Vault.Unlock(passphrase)
}

// Connect returns when the attempt has settled. How it failed is in Servers,
// unless a passphrase would mend it.
func (a *API) Connect(name string) error {
	return unlessShownElsewhere(a.core.Pool.Connect(a.ctx, a.server(name)))
}

// Restart replaces a session that no longer answers.
func (a *API) Restart(name string) error { return a.core.Pool.Restart(a.ctx, a.server(name)) }

// Link tells how any server is linked, a flow's own too.
func (a *API) Link(name string) (roster.Link, error) { return a.core.Roster.Link(a.server(name)) }

// unlessShownElsewhere drops an error that the page reads from a status.
func unlessShownElsewhere(err error) error {
	_, failed := errors.AsType[*wire.Failure](err)
	if errors.Is(err, context.Canceled) || failed && !errors.Is(err, vault.ErrNeedsPassphrase) {
		return nil
	}
	return err
}

// Disconnect ends a session or cancels the attempt at one.
func (a *API) Disconnect(name string) { a.core.Pool.Disconnect(a.server(name)) }

// Prerequisites returns what stands between a saved server and its start.
func (a *API) Prerequisites(name string) (roster.Prerequisites, error) {
	return a.core.Roster.Prerequisites(a.ctx, name)
}

// Approve lets the window run an imported server, if it is still as it was shown.
func (a *API) Approve(seen config.Server) error { return a.core.Roster.Approve(seen) }
