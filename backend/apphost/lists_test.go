package apphost_test

import (
	"testing"

	. "patchbay/backend/coretest"
)

func TestAChangeToTheServersToolsReachesTheApp(t *testing.T) {
	app := ShowApp(t)
	Equal(t, app.Ask("ui/initialize", "{}").Get("result.hostCapabilities.serverTools.listChanged").Bool(), true)
	app.Receive(`{"jsonrpc":"2.0","method":"ui/notifications/initialized"}`)
	app.Notified("ui/notifications/tool-result")

	app.Bench.Call("s", "grow", `{"tool":{"name":"added","inputSchema":{"type":"object"}}}`)
	app.Notified("notifications/tools/list_changed")
	Equal(t, app.Ask("tools/list", "{}").Get(`result.tools.#(name=="added")`).Exists(), true)

	// A new process has its first list again, and announces nothing.
	app.Bench.Pool.Disconnect(app.Bench.Ref("s"))
	app.Bench.Call("s", "echo", "")
	app.Notified("notifications/tools/list_changed")
}
