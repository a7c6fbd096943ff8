package apphost_test

import (
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/store"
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
	app.Ask(setState, `{"state":{"page":3}}`)
	Contains(t, app.Ask(setState, `{"state":{"password":"hunter-0123456789"}}`).Get("error.message").Str, "holds a secret")
	Equal(t, savedState(app), `{"page":3}`)
	b.NowhereStored("hunter-0123456789")

	app = b.AppOf(sealed.CallID)
	Lacks(t, app.Ask("ui/initialize", "{}").Raw, "viewState")
	Equal(t, app.Ask(setState, `{"state":{}}`).Get("error").Exists(), true)
	Equal(t, savedState(b.Restart(Unlocked(t)).AppOf(sealed.CallID)), `{"page":2}`)
}
