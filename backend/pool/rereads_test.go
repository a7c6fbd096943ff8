package pool_test

import (
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func resourceOf(size int) mcptest.Options {
	return mcptest.Options{Replies: map[string][]string{wire.ReadResource: {`"result":{"contents":[{"text":"` + strings.Repeat("x", size) + `"}]}`}}}
}

func reread(b *Bench, uri string) pool.Result {
	b.T.Helper()
	return b.Request(pool.Request{Method: wire.ReadResource, Name: uri, Automatic: true})
}

func TestOnlyTheLatestAutomaticReadsAreKept(t *testing.T) {
	b := Open(t).Add(Served(t, "s", mcptest.Handler(resourceOf(1<<20))))
	asked, other, pinned := b.Do(wire.ReadResource, "note://a", ""), reread(b, "note://b"), reread(b, "note://a")
	Check(t, b.History.Pin([]int64{pinned.ID}, true))
	var last pool.Result
	for range 20 {
		last = reread(b, "note://a")
	}
	for _, kept := range []pool.Result{asked, other, pinned, last} {
		Equal(t, Must(b.Pool.Call(kept.ID))(t).Reply.Value.Raw, kept.Reply.Value.Raw)
	}
	calls := Must(b.History.Calls(store.Filter{Limit: 100}))(t)
	if size := Must(b.History.Size())(t); len(calls) > 3+16 || size > (3+16)<<20 {
		t.Fatalf("%d calls take %d bytes", len(calls), size)
	}
}

func TestAnAutomaticReadDoesNotUndoDisconnect(t *testing.T) {
	b := Open(t).Add(Stdio("s", resourceOf(1)))
	Check(t, b.Pool.Connect(t.Context(), b.Ref("s")))
	Equal(t, reread(b, "note://a").Outcome, wire.OK)
	b.Pool.Disconnect(b.Ref("s"))
	Equal(t, reread(b, "note://a").Outcome, wire.Cancelled)
	Equal(t, b.Server("s").Status, session.Disconnected)
}
