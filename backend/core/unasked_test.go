package core_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

func TestNothingRestartsACrashedServerUnasked(t *testing.T) {
	app := showApp(t)
	equal(t, app.b.call("s", "exit", "").Outcome, wire.Failed)
	eventually(t, "it has failed", func() bool { return app.b.server("s").Status == session.Failed })
	for method, params := range map[string]string{wire.CallTool: `{"name":"echo"}`, wire.ReadResource: `{"uri":"ui://s/app"}`, "tools/list": "{}"} {
		contains(t, app.ask(method, params).Get("error.message").Str, "s is disconnected")
	}
	equal(t, app.b.reread("ui://s/app").Outcome, wire.Failed)
	equal(t, app.b.server("s").Status, session.Failed)
	check(t, app.b.Pool.Connect(t.Context(), servers.SavedAs("s")))
	equal(t, app.ask(wire.CallTool, `{"name":"echo"}`).Get("result").Exists(), true)
}

func TestASessionThatItsServerForgotIsRenewedUnasked(t *testing.T) {
	var forgotten atomic.Bool
	b := open(t).add(served(t, "s", faulty(library, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
		refuse := message.Method == wire.ReadResource && forgotten.Swap(false)
		if refuse {
			w.WriteHeader(http.StatusNotFound)
		}
		return refuse
	})))
	check(t, b.Pool.Connect(t.Context(), b.ref("s")))
	forgotten.Store(true)
	equal(t, b.reread("note://a").Outcome, wire.OK)
	b.logs("s", "lost our session")
}
