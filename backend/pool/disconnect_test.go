package pool_test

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
	. "patchbay/backend/coretest"
	"patchbay/backend/events"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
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
		server := Served(t, "s", mcptest.Handler(mcptest.Options{}))
		server.NoHistory = unrecorded
		b := Open(t, func(o *core.Options) {
			o.Pool.OnFrame = func(frame wire.Frame) {
				if frame.Kind == wire.Request && frame.Method == wire.CallTool {
					sent.Add(1)
				}
			}
		}).Add(server)
		var queued *pool.Running
		ctx := slowToCancel{context.Background(), make(chan struct{}), func() { _, _ = queued.Wait() }}
		Must(b.StartCall(ctx, pool.Request{Server: "s", Method: wire.CallTool, Name: "hold"}))(t)
		Eventually(t, "the first call is sent", func() bool { return sent.Load() == 1 })
		queued = b.Start("s", "echo", "")
		b.Pool.Disconnect(b.Ref("s"))
		Equal(t, Must(queued.Wait())(t).Outcome, wire.Cancelled)
		Equal(t, sent.Load(), 1)
	}
}

// lockDatabase holds the write lock, as another program would.
func lockDatabase(b *Bench) (unlock func()) {
	db := Must(sql.Open("sqlite", filepath.Join(b.Home, "patchbay.db")+"?_txlock=immediate&_pragma=busy_timeout(60000)"))(b.T)
	tx := Must(db.BeginTx(context.Background(), nil))(b.T)
	unlock = func() { _, _ = tx.Rollback(), db.Close() }
	b.T.Cleanup(unlock)
	return unlock
}

// inside reports whether some goroutine is in a function.
func inside(function string) bool {
	stacks := make([]byte, 1<<20)
	return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), function)
}

// Whatever waited behind the stalled call would return only once that had given up, so it would not succeed.
func TestACallThatWaitsForTheDatabaseStallsNothingElse(t *testing.T) {
	quiet := Served(t, "quiet", mcptest.Handler(mcptest.Options{}))
	quiet.NoHistory = true
	b := Open(t).Add(Served(t, "s", mcptest.Handler(mcptest.Options{}))).Add(quiet)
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
	held := b.Hold("s")

	unlock := lockDatabase(b)
	var waiting *pool.Running
	admitted := make(chan error, 1)
	go func() {
		var err error
		waiting, err = b.StartCall(t.Context(), pool.Request{Server: "s", Method: wire.CallTool, Name: "echo"})
		admitted <- err
	}()
	Eventually(t, "the call and the poll for other processes wait", func() bool { return inside("(*Calls).Add") && inside("(*Store).Version") })

	Check(t, b.Pool.Cancel(held.ID))
	Eventually(t, "the call shows as cancelled", func() bool { return Must(b.Pool.Call(held.ID))(t).Outcome == wire.Cancelled })
	Equal(t, b.Server("s").Status, session.Connected)
	other := b.Call("quiet", "echo", "")
	Equal(t, other.Outcome, wire.OK)
	Eventually(t, "the window hears of it", func() bool { return lastShown.Load() == other.ID })

	unlock()
	Check(t, <-admitted)
	Equal(t, Must(waiting.Wait())(t).Outcome, wire.OK)
	Must(held.Wait())(t)
}
