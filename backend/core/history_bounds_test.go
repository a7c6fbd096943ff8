package core_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

func resourceOf(size int) mcptest.Options {
	return mcptest.Options{Replies: map[string][]string{wire.ReadResource: {`"result":{"contents":[{"text":"` + strings.Repeat("x", size) + `"}]}`}}}
}

func (b *bench) reread(uri string) core.Result {
	b.t.Helper()
	return b.request(core.CallRequest{Method: wire.ReadResource, Name: uri, Automatic: true})
}

func TestOnlyTheLatestAutomaticReadsAreKept(t *testing.T) {
	b := open(t).add(served(t, "s", mcptest.Handler(resourceOf(1<<20))))
	asked, other, pinned := b.do(wire.ReadResource, "note://a", ""), b.reread("note://b"), b.reread("note://a")
	check(t, b.Pin([]int64{pinned.ID}, true))
	var last core.Result
	for range 20 {
		last = b.reread("note://a")
	}
	for _, kept := range []core.Result{asked, other, pinned, last} {
		equal(t, must(b.Call(kept.ID))(t).Reply.Value.Raw, kept.Reply.Value.Raw)
	}
	calls := must(b.History(core.HistoryFilter{Limit: 100}))(t)
	if size := must(b.HistorySize())(t); len(calls) > 3+16 || size > (3+16)<<20 {
		t.Fatalf("%d calls take %d bytes", len(calls), size)
	}
}

func TestAnAutomaticReadDoesNotUndoDisconnect(t *testing.T) {
	b := open(t).add(stdio("s", resourceOf(1)))
	check(t, b.Connect(t.Context(), "s"))
	equal(t, b.reread("note://a").Outcome, wire.OK)
	b.Disconnect("s")
	equal(t, b.reread("note://a").Outcome, wire.Cancelled)
	equal(t, b.server("s").Status, session.Disconnected)
}

func TestAnUnchangedListIsStoredOnce(t *testing.T) {
	tool := `{"name":"wordy","description":"` + strings.Repeat("word ", 8000) + `","inputSchema":{"type":"object"}}`
	b := open(t, func(o *core.Options) { o.Desktop = false }).add(served(t, "s", mcptest.Handler(mcptest.Options{Tools: []string{tool}})))
	connect := func() int64 {
		b.text("s", "echo", "")
		b.Disconnect("s")
		return must(b.HistorySize())(t)
	}
	before := connect()
	for range 4 {
		connect()
	}
	if grown := connect() - before; grown > 2*int64(len(tool)) {
		t.Fatalf("five more connections took %d bytes", grown)
	}
	equal(t, len(must(os.ReadDir(filepath.Join(b.home, "bodies")))(t)), 1)
	_, found, err := b.FrameRows(core.FrameFilter{Server: "s", Search: "wordy", Count: 10})
	check(t, err)
	equal(t, found, 6)
}
