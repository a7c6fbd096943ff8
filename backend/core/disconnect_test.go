package core_test

import (
	"context"
	"database/sql"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/events"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// slowToCancel holds up whoever cancels a context made from it, as a busy machine might.
type slowToCancel struct {
	context.Context
	never chan struct{}
	delay func()
}

func (s slowToCancel) Done() <-chan struct{} { return s.never }

func (s slowToCancel) AfterFunc(func()) (stop func() bool) {
	return func() bool { s.delay(); return true }
}

func TestDisconnectSendsNoQueuedCall(t *testing.T) {
	for _, unrecorded := range []bool{false, true} {
		var sent atomic.Int32
		server := served(t, "s", mcptest.Handler(mcptest.Options{}))
		server.NoHistory = unrecorded
		b := open(t, func(o *core.Options) {
			o.Pool.OnFrame = func(frame wire.Frame) {
				if frame.Kind == wire.Request && frame.Method == wire.CallTool {
					sent.Add(1)
				}
			}
		}).add(server)
		var queued *pool.Running
		ctx := slowToCancel{context.Background(), make(chan struct{}), func() { _, _ = queued.Wait() }}
		must(b.startCall(ctx, pool.Request{Server: "s", Method: wire.CallTool, Name: "hold"}))(t)
		eventually(t, "the first call is sent", func() bool { return sent.Load() == 1 })
		queued = b.start("s", "echo", "")
		b.Pool.Disconnect(b.ref("s"))
		equal(t, must(queued.Wait())(t).Outcome, wire.Cancelled)
		equal(t, sent.Load(), 1)
	}
}

func TestAnOpenAppDoesNotUndoDisconnect(t *testing.T) {
	app := showApp(t)
	app.b.Pool.Disconnect(servers.SavedAs("s"))
	for method, params := range map[string]string{wire.CallTool: `{"name":"echo"}`, wire.ReadResource: `{"uri":"ui://s/app"}`, "tools/list": "{}"} {
		contains(t, app.ask(method, params).Get("error.message").Str, "s is disconnected")
	}
	equal(t, app.b.server("s").Status, session.Disconnected)
	check(t, app.b.Pool.Connect(t.Context(), servers.SavedAs("s")))
	equal(t, app.ask(wire.CallTool, `{"name":"echo"}`).Get("result").Exists(), true)
}

// lockDatabase holds the write lock, as another program would.
func (b *bench) lockDatabase() (unlock func()) {
	db := must(sql.Open("sqlite", filepath.Join(b.home, "patchbay.db")+"?_txlock=immediate&_pragma=busy_timeout(60000)"))(b.t)
	tx := must(db.BeginTx(context.Background(), nil))(b.t)
	unlock = func() { _, _ = tx.Rollback(), db.Close() }
	b.t.Cleanup(unlock)
	return unlock
}

// inside reports whether some goroutine is in a function.
func inside(function string) bool {
	stacks := make([]byte, 1<<20)
	return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), function)
}

// Whatever waited behind the stalled call would return only once that had given up, so it would not succeed.
func TestACallThatWaitsForTheDatabaseStallsNothingElse(t *testing.T) {
	quiet := served(t, "quiet", mcptest.Handler(mcptest.Options{}))
	quiet.NoHistory = true
	b := open(t).add(served(t, "s", mcptest.Handler(mcptest.Options{}))).add(quiet)
	var watching sync.WaitGroup
	var lastShown atomic.Int64
	watching.Go(func() {
		b.Follow(t.Context(), func(batch events.Batch) {
			for _, event := range batch.Events {
				if event.CallID < 0 {
					lastShown.Store(event.CallID)
				}
			}
		})
	})
	t.Cleanup(watching.Wait)
	held := b.hold("s")

	unlock := b.lockDatabase()
	var waiting *pool.Running
	admitted := make(chan error, 1)
	go func() {
		var err error
		waiting, err = b.startCall(t.Context(), pool.Request{Server: "s", Method: wire.CallTool, Name: "echo"})
		admitted <- err
	}()
	eventually(t, "the call and the poll for other processes wait", func() bool { return inside("(*Store).AddCall") && inside("(*Store).Version") })

	check(t, b.Pool.Cancel(held.ID))
	eventually(t, "the call shows as cancelled", func() bool { return must(b.Pool.Call(held.ID))(t).Outcome == wire.Cancelled })
	equal(t, b.server("s").Status, session.Connected)
	other := b.call("quiet", "echo", "")
	equal(t, other.Outcome, wire.OK)
	eventually(t, "the window hears of it", func() bool { return lastShown.Load() == other.ID })

	unlock()
	check(t, <-admitted)
	equal(t, must(waiting.Wait())(t).Outcome, wire.OK)
	must(held.Wait())(t)
}
