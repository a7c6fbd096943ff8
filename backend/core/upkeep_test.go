package core_test

import (
	"testing"

	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestAServerThatIsNotRecordedStillShowsItsResult(t *testing.T) {
	quiet := stdio("quiet", mcptest.Options{})
	quiet.NoHistory = true
	b := open(t).add(quiet).add(stdio("loud", mcptest.Options{}))
	running := must(b.startCall(t.Context(), pool.Request{Server: "quiet", Method: wire.CallTool, Name: "echo", Arguments: `{"a":"unrecorded"}`}))(t)
	must(running.Wait())(t)
	b.text("loud", "echo", `{"a":"recorded"}`)
	must(b.History.Prune(store.Pruning{Until: 1}))(t)
	contains(t, must(b.Pool.Call(running.ID))(t).Reply.Value.Raw, "unrecorded")

	b = b.restart()
	equal(t, len(must(b.History.Calls(store.Filter{Search: "echo", Limit: 5}))(t)), 1)
	equal(t, b.log("quiet"), "")
	b.nowhereStored("unrecorded")
}
