package core_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/events"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/roster"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/viewer"
	"patchbay/backend/wire"
)

func TestBytesSurviveBothWaysAndARestart(t *testing.T) {
	const exact = `{"z":1.0,"id":9007199254740993, "s":"\u00e9<😀>"}`
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		result := b.call("s", "echo", exact)
		equal(t, result.Reply.Value.Get("structuredContent").Raw, exact)
		stored := must(b.restart().Pool.Call(result.ID))(t)
		equal(t, stored.Arguments, exact)
		equal(t, stored.Reply.Frame.Body, result.Reply.Frame.Body)
	})
}

func TestALargeResultIsStoredWhole(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	result := b.call("s", "blob", `{"bytes":20000000}`)
	b = b.restart()
	body := must(b.Viewer.Bytes(t.Context(), viewer.Source{CallID: result.ID, Path: "result.content.0.text"}))(t)
	equal(t, string(body) == strings.Repeat("x", 20_000_000), true)
}

func TestNotificationsBelongToTheirCallAndAreAllKept(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		flood, ticks := b.start("s", "flood", `{"count":2500}`), b.start("s", "tick", `{"count":2}`)
		count := func(call *pool.Running, method string) (n int) {
			must(call.Wait())(t)
			for _, frame := range must(b.History.CallFrames(call.ID))(t) {
				if frame.Method == method {
					n++
				}
			}
			return n
		}
		equal(t, count(flood, "notifications/message"), 2500)
		equal(t, count(flood, "notifications/progress"), 0)
		equal(t, count(ticks, "notifications/progress"), 2)
		equal(t, count(ticks, "notifications/message"), 0)
	})
}

func TestProgressForAnotherCallIsNotTakenForThisOne(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	result := b.call("s", "write", lines(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":999,"progress":1}}`, okReply))
	equal(t, len(must(b.History.CallFrames(result.ID))(t)), 2)
	b.logs("s", "notifications/progress")
}

func TestCancelReachesTheServer(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		held := b.hold("s")
		check(t, b.Pool.Cancel(held.ID))
		equal(t, must(held.Wait())(t).Outcome, wire.Cancelled)
		if server := b.server("s"); server.Definition.URL != "" && server.Info.Protocol == wire.Revision20260728 {
			equal(t, len(b.seen("s", "notifications/cancelled")), 0)
			b.logs("s", "by closing its stream")
			return
		}
		equal(t, b.seen("s", "notifications/cancelled")[0].Get("params.requestId").Raw, b.seen("s", "tools/call")[0].Get("id").Raw)
	})
}

func TestASilentCallTimesOutAndIsCancelled(t *testing.T) {
	server := stdio("s", mcptest.Options{})
	server.CallTimeoutMs = 1000
	b := open(t).add(server)
	contains(t, failureOf(t, b.call("s", "hold", ""), wire.StageCall), "timed out after 1s")
	b.logs("s", "out notification notifications/cancelled")
	equal(t, b.server("s").Status, session.Connected)
}

func TestOutcomesAreToldApart(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		equal(t, b.call("s", "write", lines(`{"jsonrpc":"2.0","id":$ID,"result":{"isError":true,"content":[]}}`)).Outcome, wire.ToolError)
		refused := b.call("s", "write", lines(`{"jsonrpc":"2.0","id":$ID,"error":{"code":-32602,"message":"no"}}`))
		equal(t, must(b.Pool.Call(refused.ID))(t).Reply.Code(), -32602)
	})
}

func TestBadRequestsAreRefusedBeforeAnythingIsSent(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	_, err := b.startCall(t.Context(), pool.Request{Server: "s", Method: wire.CallTool, Name: "echo", Arguments: `{"a":`})
	equal(t, errors.Is(err, reject.ErrInvalid), true)
	_, err = b.startCall(t.Context(), pool.Request{Server: "other", Method: wire.CallTool, Name: "echo"})
	equal(t, errors.Is(err, reject.ErrNotFound), true)
	equal(t, len(must(b.History.Calls(store.Filter{Limit: 5}))(t)), 0)
}

func TestDiscoveryFollowsPagesRefreshesAndIsCached(t *testing.T) {
	everyWay(t, mcptest.Options{PageSize: 3}, func(t *testing.T, b *bench) {
		equal(t, len(must(b.Pool.List(t.Context(), b.ref("s"), registry.Tool))(t).Definitions), len(mcptest.ToolNames))
		revision := b.server("s").CatalogRevision
		// The stream that carries the notification opens in the background.
		eventually(t, "the new tool is listed", func() bool {
			b.text("s", "grow", `{"tool":{"name":"new_tool","inputSchema":{}}}`)
			return must(b.Pool.Catalog(b.ref("s"), registry.Tool))(t).Find("new_tool") != nil
		})
		equal(t, b.server("s").CatalogRevision != revision, true)
		b = b.restart()
		equal(t, must(b.Pool.Definition(b.ref("s"), registry.Tool, "new_tool"))(t).Label, "New Tool")
		equal(t, b.server("s").Status, session.Disconnected)
	})
}

func TestAnotherProcessesWorkShows(t *testing.T) {
	window := open(t).add(stdio("s", mcptest.Options{}))
	pid := window.pid("s", "pid")
	var mu sync.Mutex
	var heard []events.Event
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() {
		window.Follow(ctx, func(batch events.Batch) {
			mu.Lock()
			defer mu.Unlock()
			heard = append(heard, batch.Events...)
		})
	})
	defer watching.Wait()
	defer stop()
	told := func() bool {
		mu.Lock()
		defer mu.Unlock()
		seen := slices.Contains(heard, events.Event{Topic: events.Calls})
		heard = nil
		return seen
	}
	eventually(t, "the window is watching", told)

	terminal := open(t, at(window.home))
	id := terminal.call("s", "echo", `{"from":"terminal"}`).ID
	eventually(t, "the window is told", told)
	equal(t, textOf(t, must(window.Pool.Call(id))(t)), `{"from":"terminal"}`)
	equal(t, gone(pid), false)
	must(terminal.Roster.Remove(t.Context(), "s"))(t)
	eventually(t, "the window has ended the removed server", func() bool { return gone(pid) })
}

func TestHistoryFollowsARenameAndOutlivesARemoval(t *testing.T) {
	b := open(t).add(stdio("old", mcptest.Options{})).add(stdio("other", mcptest.Options{}))
	b.call("old", "echo", "")
	_, err := b.Roster.Save(t.Context(), roster.Edit{PreviousName: "old", Server: stdio("other", mcptest.Options{})})
	equal(t, errors.Is(err, reject.ErrInvalid), true)
	must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "old", Server: stdio("new", mcptest.Options{})}))(t)
	must(b.Roster.Remove(t.Context(), "new"))(t)
	equal(t, len(must(b.History.Calls(store.Filter{Server: "new", Limit: 5}))(t)), 1)
	equal(t, b.log("old"), "")
	must(b.Roster.Restore("new"))(t)
	equal(t, b.text("new", "echo", ""), "{}")
}

func TestNoHistoryRecordsNothing(t *testing.T) {
	b := open(t, func(o *core.Options) { o.Pool.NoHistory = true }).add(stdio("s", mcptest.Options{}))
	equal(t, b.text("s", "echo", `{"a":"unrecorded"}`), `{"a":"unrecorded"}`)
	b = b.restart()
	equal(t, b.log("s"), "")
	b.nowhereStored("unrecorded")
}
