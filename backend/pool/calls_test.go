package pool_test

import (
	"errors"
	"strings"
	"testing"

	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/viewer"
	"patchbay/backend/wire"
)

func TestBytesSurviveBothWaysAndARestart(t *testing.T) {
	const exact = `{"z":1.0,"id":9007199254740993, "s":"\u00e9<😀>"}`
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		result := b.Call("s", "echo", exact)
		Equal(t, result.Reply.Value.Get("structuredContent").Raw, exact)
		stored := Must(b.Restart().Pool.Call(result.ID))(t)
		Equal(t, stored.Arguments, exact)
		Equal(t, stored.Reply.Frame.Body, result.Reply.Frame.Body)
	})
}

func TestALargeResultIsStoredWhole(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	result := b.Call("s", "blob", `{"bytes":20000000}`)
	b = b.Restart()
	body := Must(b.Viewer.Bytes(t.Context(), viewer.Source{CallID: result.ID, Path: "result.content.0.text"}))(t)
	Equal(t, string(body) == strings.Repeat("x", 20_000_000), true)
}

func TestNotificationsBelongToTheirCallAndAreAllKept(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		flood, ticks := b.Start("s", "flood", `{"count":2500}`), b.Start("s", "tick", `{"count":2}`)
		count := func(call *pool.Running, method string) (n int) {
			Must(call.Wait())(t)
			for _, frame := range Must(b.History.CallFrames(call.ID))(t) {
				if frame.Method == method {
					n++
				}
			}
			return n
		}
		Equal(t, count(flood, "notifications/message"), 2500)
		Equal(t, count(flood, "notifications/progress"), 0)
		Equal(t, count(ticks, "notifications/progress"), 2)
		Equal(t, count(ticks, "notifications/message"), 0)
	})
}

func TestProgressForAnotherCallIsNotTakenForThisOne(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	result := b.Call("s", "write", Lines(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":999,"progress":1}}`, OKReply))
	Equal(t, len(Must(b.History.CallFrames(result.ID))(t)), 2)
	b.Logs("s", "notifications/progress")
}

func TestCancelReachesTheServer(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		held := b.Hold("s")
		Check(t, b.Pool.Cancel(held.ID))
		Equal(t, Must(held.Wait())(t).Outcome, wire.Cancelled)
		if server := b.Server("s"); server.Definition.URL != "" && server.Info.Protocol == wire.Revision20260728 {
			Equal(t, len(b.Seen("s", "notifications/cancelled")), 0)
			b.Logs("s", "by closing its stream")
			return
		}
		Equal(t, b.Seen("s", "notifications/cancelled")[0].Get("params.requestId").Raw, b.Seen("s", "tools/call")[0].Get("id").Raw)
	})
}

func TestASilentCallTimesOutAndIsCancelled(t *testing.T) {
	server := Stdio("s", mcptest.Options{})
	server.CallTimeoutMs = 1000
	b := Open(t).Add(server)
	Contains(t, FailureOf(t, b.Call("s", "hold", ""), wire.StageCall), "timed out after 1s")
	b.Logs("s", "out notification notifications/cancelled")
	Equal(t, b.Server("s").Status, session.Connected)
}

func TestOutcomesAreToldApart(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		Equal(t, b.Call("s", "write", Lines(`{"jsonrpc":"2.0","id":$ID,"result":{"isError":true,"content":[]}}`)).Outcome, wire.ToolError)
		refused := b.Call("s", "write", Lines(`{"jsonrpc":"2.0","id":$ID,"error":{"code":-32602,"message":"no"}}`))
		Equal(t, Must(b.Pool.Call(refused.ID))(t).Reply.Code(), -32602)
	})
}

func TestBadRequestsAreRefusedBeforeAnythingIsSent(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	_, err := b.StartCall(t.Context(), pool.Request{Server: "s", Method: wire.CallTool, Name: "echo", Arguments: `{"a":`})
	Equal(t, errors.Is(err, reject.ErrInvalid), true)
	_, err = b.StartCall(t.Context(), pool.Request{Server: "other", Method: wire.CallTool, Name: "echo"})
	Equal(t, errors.Is(err, reject.ErrNotFound), true)
	Equal(t, len(Must(b.History.Calls(store.Filter{Limit: 5}))(t)), 0)
}

func TestNoHistoryRecordsNothing(t *testing.T) {
	b := Open(t, func(o *core.Options) { o.Pool.NoHistory = true }).Add(Stdio("s", mcptest.Options{}))
	Equal(t, b.Text("s", "echo", `{"a":"unrecorded"}`), `{"a":"unrecorded"}`)
	b = b.Restart()
	Equal(t, b.Log("s"), "")
	b.NowhereStored("unrecorded")
}
