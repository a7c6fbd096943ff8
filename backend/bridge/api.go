// Package bridge is the window's face on the core: the methods that Wails
// binds, and the shapes that cross to the page.
//
// A server's JSON crosses only as a string, since the page's own parser would
// round its numbers and reorder its keys.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"patchbay/backend/core"
	"patchbay/backend/events"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

// Window is what only the native window can do.
type Window interface {
	Show()
	StayOpen()
	CopyText(text string) error
	// Zoom reports false where the web view's zoom is out of reach.
	Zoom(factor float64) bool
	GreyOutMenuItems(actionIDs []string)
	// AskWhereToSave returns "" when the user cancels.
	AskWhereToSave(suggestedName string) (string, error)
	// AskForPath has the user pick a file or a folder, and returns "" on Cancel.
	AskForPath(title string, folder bool) (string, error)
}

// API has every method that the page may call.
type API struct {
	ctx    context.Context // ends when the window closes
	core   *core.Core
	window Window

	previews     previews
	verifying    sync.Map // what stops each VerifySkill, by server and URI
	sampling     sync.Map // what stops each Sample, by question
	stopFilling  atomic.Pointer[context.CancelFunc]
	stopDrafting atomic.Pointer[context.CancelFunc]
}

// New returns the methods to bind.
func New(ctx context.Context, c *core.Core, window Window) *API {
	return &API{ctx: ctx, core: c, window: window}
}

// server returns the one that the page knows by a label.
func (a *API) server(label string) servers.Ref { return a.core.Servers.Named(label) }

// Error is how every error reaches the page.
type Error struct {
	Code    wire.Code `json:"code,omitempty"` // none for an internal one
	Message string    `json:"message"`
}

// FormatError is the window's error formatter.
func FormatError(err error) any {
	formatted := Error{Message: err.Error()}
	switch {
	case errors.Is(err, vault.ErrNeedsPassphrase):
		formatted.Code = wire.NeedsPassphrase
	case errors.Is(err, servers.ErrNotInProject):
		formatted.Code = wire.NotInProject
	case errors.Is(err, reject.ErrInvalid):
		formatted.Code = wire.Invalid
	case errors.Is(err, reject.ErrNotFound):
		formatted.Code = wire.NotFound
	}
	encoded, _ := json.Marshal(formatted) // two strings always encode
	return string(encoded)
}

// Types puts what is only ever pushed to the page into the generated bindings.
func (a *API) Types(events.Batch, Error) {}

// Ready shows the window, once the page has something to show. It reports
// whether the page is a new one, in place of one that an app had hung.
func (a *API) Ready() (revived bool) {
	a.window.Show()
	go a.core.Servers.Environment.LoginPath() // ahead of the first connection
	return a.core.Apps.CloseAll() > 0
}

// StayOpen calls off a quit, so that the page can ask about work that it would lose.
func (a *API) StayOpen() { a.window.StayOpen() }

// OpenLink opens an http or https address in the user's browser.
func (a *API) OpenLink(address string) error { return platform.OpenURL(address) }

// CopyText puts text on the clipboard.
func (a *API) CopyText(text string) error { return a.window.CopyText(text) }

// Zoom scales the page. False leaves that to the page itself.
func (a *API) Zoom(factor float64) bool { return a.window.Zoom(factor) }

// GreyOutMenuItems disables the native menus' items for these actions, and enables the rest.
func (a *API) GreyOutMenuItems(actionIDs []string) { a.window.GreyOutMenuItems(actionIDs) }

// ChoosePath opens the system's picker for a file or a folder. Cancel gives "".
func (a *API) ChoosePath(title string, folder bool) (string, error) {
	return a.window.AskForPath(title, folder)
}

// Layout returns what SaveLayout last stored, or "{}".
func (a *API) Layout() (string, error) { return a.core.Drafts.Layout() }

// SaveLayout stores the page's tabs and splits.
func (a *API) SaveLayout(layout string) error { return a.core.Drafts.SaveLayout(layout) }

func notNil[T any](list []T) []T { return append([]T{}, list...) }

// pageOf returns those of count items, from a position on, that a list has.
func pageOf[T any](list []T, from, count int) []T {
	rest := list[min(max(from, 0), len(list)):]
	return rest[:min(max(count, 0), len(rest))]
}
