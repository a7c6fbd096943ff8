package history_test

import (
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestAServerThatIsNotRecordedStillShowsItsResult(t *testing.T) {
	quiet := Stdio("quiet", mcptest.Options{})
	quiet.NoHistory = true
	b := Open(t).Add(quiet).Add(Stdio("loud", mcptest.Options{}))
	running := Must(b.StartCall(t.Context(), pool.Request{Server: "quiet", Method: wire.CallTool, Name: "echo", Arguments: `{"a":"unrecorded"}`}))(t)
	Must(running.Wait())(t)
	b.Text("loud", "echo", `{"a":"recorded"}`)
	Must(b.History.Prune(store.Pruning{Until: 1}))(t)
	Contains(t, Must(b.Pool.Call(running.ID))(t).Reply.Value.Raw, "unrecorded")

	b = b.Restart()
	Equal(t, len(Must(b.History.Calls(store.Filter{Search: "echo", Limit: 5}))(t)), 1)
	Equal(t, b.Log("quiet"), "")
	b.NowhereStored("unrecorded")
}
