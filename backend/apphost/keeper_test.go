package apphost_test

import (
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

const setState = "ui/set-view-state"

func savedState(app ShownApp) string {
	return app.Ask("ui/initialize", "{}").Get("result.hostContext.viewState").Raw
}

func TestAnAppsStateStaysWithItsCall(t *testing.T) {
	app := ShowApp(t, Unlocked(t))
	Equal(t, savedState(app), "null")
	Equal(t, app.Ask(setState, `{"state":{"page": 2,"note":"teapot"}}`).Get("result").Raw, "{}")
	for _, refused := range []string{`{}`, `{"state":[]}`, `{"state":{"a":"` + strings.Repeat("x", 64<<10) + `"}}`} {
		Equal(t, app.Ask(setState, refused).Get("error.code").Int(), -32602)
	}
	Equal(t, savedState(app.Bench.AppOf(app.Bench.Call("s", "show", "").ID)), "null")
	app.Bench.NowhereStored("teapot")

	app = app.Bench.Restart(Unlocked(t)).AppOf(app.CallID)
	Equal(t, savedState(app), `{"page":2,"note":"teapot"}`)
	app.Ask(setState, `{"state":null}`)
	Equal(t, savedState(app), "null")

	app.Ask(setState, `{"state":{"page":3}}`)
	Must(app.Bench.History.Prune(store.Pruning{}))(t)
	Equal(t, savedState(app), "null")
	Equal(t, app.Ask(setState, `{"state":{}}`).Get("error.code").Int(), -32603)
}

func TestALockedKeyNeitherLeaksNorLosesAState(t *testing.T) {
	b := Open(t).Add(AppServer())
	sealed := b.AppOf(b.Call("s", "show", "").ID)
	Must(b.Vault.Seal(t.Context(), nil))(t)
	savedState(sealed)
	sealed.Ask(setState, `{"state":{"page":2}}`)

	b = b.Restart(NoPassphrase)
	app := b.AppOf(b.Call("s", "show", "").ID)
	savedState(app)
	const state = `{"note":"teapot","password":"hunter-0123456789"}`
	app.Ask(setState, `{"state":`+state+`}`)
	Equal(t, savedState(b.AppOf(app.CallID)), state)
	b.NowhereStored("teapot", "hunter-0123456789")

	app = b.AppOf(sealed.CallID)
	Lacks(t, app.Ask("ui/initialize", "{}").Raw, "viewState")
	Equal(t, app.Ask(setState, `{"state":{}}`).Get("error").Exists(), true)
	Equal(t, savedState(b.Restart(Unlocked(t)).AppOf(sealed.CallID)), `{"page":2}`)
}

func TestAStateInMemoryGivesWayToASealedOneAndGoesWithItsCall(t *testing.T) {
	b := Open(t).Add(AppServer())
	kept, pruned := b.AppOf(b.Call("s", "show", "").ID), b.AppOf(b.Call("s", "show", "").ID)
	for _, app := range []ShownApp{kept, pruned} {
		savedState(app)
		app.Ask(setState, `{"state":{"page":1}}`)
		Equal(t, Must(storedCalls(b).AppState(app.CallID))(t), "")
	}
	Must(b.Vault.Seal(t.Context(), nil))(t)
	kept.Ask(setState, `{"state":{"page":2}}`)
	Equal(t, savedState(kept), `{"page":2}`)
	Equal(t, savedState(pruned), `{"page":1}`)
	Must(b.History.Prune(store.Pruning{}))(t)
	Equal(t, savedState(pruned), "null")
}

func TestAnUnrecordedCallAndItsStateOutlastTheAppsRequests(t *testing.T) {
	server := AppServer()
	server.NoHistory = true
	b := Open(t, Unlocked(t)).Add(server)
	app := b.AppOf(b.Call("s", "show", "").ID)
	Equal(t, savedState(app), "null")
	Equal(t, app.Ask(setState, `{"state":{"page":2}}`).Get("result").Raw, "{}")
	for range 55 {
		Equal(t, app.Ask(wire.CallTool, `{"name":"echo"}`).Get("result").Exists(), true)
	}
	Equal(t, savedState(b.AppOf(app.CallID)), `{"page":2}`)
	app.Ask(setState, `{"state":null}`)
	Equal(t, savedState(app), "null")

	for range 50 {
		b.Call("s", "echo", "")
	}
	Contains(t, app.Ask(setState, `{"state":{}}`).Get("error.message").Str, "there is no call")
}

func storedCalls(b *Bench) *store.Calls {
	opened := Must(store.Open(b.Home))(b.T)
	b.T.Cleanup(func() { _ = opened.Close() })
	return opened.Calls
}
