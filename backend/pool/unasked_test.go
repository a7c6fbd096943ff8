package pool_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

func TestNothingRestartsACrashedServerUnasked(t *testing.T) {
	app := ShowApp(t)
	Equal(t, app.Bench.Call("s", "exit", "").Outcome, wire.Failed)
	Eventually(t, "it has failed", func() bool { return app.Bench.Server("s").Status == session.Failed })
	for method, params := range map[string]string{wire.CallTool: `{"name":"echo"}`, wire.ReadResource: `{"uri":"ui://s/app"}`, "tools/list": "{}"} {
		Contains(t, app.Ask(method, params).Get("error.message").Str, "s is disconnected")
	}
	Equal(t, reread(app.Bench, "ui://s/app").Outcome, wire.Failed)
	Equal(t, app.Bench.Server("s").Status, session.Failed)
	Check(t, app.Bench.Pool.Connect(t.Context(), servers.SavedAs("s")))
	Equal(t, app.Ask(wire.CallTool, `{"name":"echo"}`).Get("result").Exists(), true)
}

func TestASessionThatItsServerForgotIsRenewedUnasked(t *testing.T) {
	var forgotten atomic.Bool
	b := Open(t).Add(Served(t, "s", Faulty(Library, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
		refuse := message.Method == wire.ReadResource && forgotten.Swap(false)
		if refuse {
			w.WriteHeader(http.StatusNotFound)
		}
		return refuse
	})))
	Check(t, b.Pool.Connect(t.Context(), b.Ref("s")))
	forgotten.Store(true)
	Equal(t, reread(b, "note://a").Outcome, wire.OK)
	b.Logs("s", "lost our session")
}
