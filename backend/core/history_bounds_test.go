package core_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func resourceOf(size int) mcptest.Options {
	return mcptest.Options{Replies: map[string][]string{wire.ReadResource: {`"result":{"contents":[{"text":"` + strings.Repeat("x", size) + `"}]}`}}}
}

func (b *bench) reread(uri string) pool.Result {
	b.t.Helper()
	return b.request(pool.Request{Method: wire.ReadResource, Name: uri, Automatic: true})
}

func TestOnlyTheLatestAutomaticReadsAreKept(t *testing.T) {
	b := open(t).add(served(t, "s", mcptest.Handler(resourceOf(1<<20))))
	asked, other, pinned := b.do(wire.ReadResource, "note://a", ""), b.reread("note://b"), b.reread("note://a")
	check(t, b.History.Pin([]int64{pinned.ID}, true))
	var last pool.Result
	for range 20 {
		last = b.reread("note://a")
	}
	for _, kept := range []pool.Result{asked, other, pinned, last} {
		equal(t, must(b.Pool.Call(kept.ID))(t).Reply.Value.Raw, kept.Reply.Value.Raw)
	}
	calls := must(b.History.Calls(store.Filter{Limit: 100}))(t)
	if size := must(b.History.Size())(t); len(calls) > 3+16 || size > (3+16)<<20 {
		t.Fatalf("%d calls take %d bytes", len(calls), size)
	}
}

func TestAnAutomaticReadDoesNotUndoDisconnect(t *testing.T) {
	b := open(t).add(stdio("s", resourceOf(1)))
	check(t, b.Pool.Connect(t.Context(), b.ref("s")))
	equal(t, b.reread("note://a").Outcome, wire.OK)
	b.Pool.Disconnect(b.ref("s"))
	equal(t, b.reread("note://a").Outcome, wire.Cancelled)
	equal(t, b.server("s").Status, session.Disconnected)
}

func TestAnUnchangedListIsStoredOnce(t *testing.T) {
	tool := `{"name":"wordy","description":"` + strings.Repeat("word ", 8000) + `","inputSchema":{"type":"object"}}`
	b := open(t, headless).add(served(t, "s", mcptest.Handler(mcptest.Options{Tools: []string{tool}})))
	connect := func() int64 {
		b.text("s", "echo", "")
		b.Pool.Disconnect(b.ref("s"))
		return must(b.History.Size())(t)
	}
	before := connect()
	for range 4 {
		connect()
	}
	if grown := connect() - before; grown > 2*int64(len(tool)) {
		t.Fatalf("five more connections took %d bytes", grown)
	}
	equal(t, len(must(os.ReadDir(filepath.Join(b.home, "bodies")))(t)), 1)
	_, found, err := b.History.FrameRows(store.FrameFilter{Server: "s", Search: "wordy", Count: 10})
	check(t, err)
	equal(t, found, 6)
}
