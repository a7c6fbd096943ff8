package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"patchbay/backend/store"
	"patchbay/backend/wire"
)

type history struct {
	*store.Store
	t   *testing.T
	dir string
}

func newHistory(t *testing.T) history {
	dir := t.TempDir()
	s, err := store.Open(dir)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return history{s, t, dir}
}

func (h history) add(server string, age time.Duration, outcome wire.Outcome, arguments, result string) {
	call := wire.Call{Server: server, Source: wire.FromTap, Method: wire.CallTool, Name: "get-item", Outcome: outcome, Size: len(result), StartedAt: time.Now().Add(-age)}
	var err error
	call.ID, err = h.Calls.Add(call, "")
	check(h.t, err)
	check(h.t, h.Calls.SetArguments(wire.Call{ID: call.ID, Name: call.Name, Arguments: arguments, Outcome: call.Outcome}))
	journal := h.NewJournal(func(map[int64]bool) {})
	frame := &wire.Frame{CallID: call.ID, At: call.StartedAt, Kind: wire.Result, Body: `{"jsonrpc":"2.0","result":` + result + `}`}
	journal.NewLog(server).Record(frame, nil)
	if outcome != wire.Running {
		check(h.t, journal.Finish(call, &wire.Reply{Frame: frame, Path: "result"}))
	}
	check(h.t, journal.Close())
}

func (h history) expect(filter store.Filter, want string) {
	h.t.Helper()
	if filter.Limit == 0 {
		filter.Limit = 50
	}
	calls, err := h.Calls.Matching(filter)
	ids := []int64{}
	for _, call := range calls {
		ids = append(ids, call.ID)
	}
	if err != nil || fmt.Sprint(ids) != want {
		h.t.Errorf("%+v: got %v, want %s: %v", filter, ids, want, err)
	}
}

func (h history) index() {
	for more := true; more; {
		var err error
		more, err = h.Calls.Index(wire.MaxFrameBytes)
		check(h.t, err)
	}
}

func TestSearchFindsTheSameWithAndWithoutTheIndex(t *testing.T) {
	h := newHistory(t)
	var many strings.Builder
	for i := range 40 {
		fmt.Fprintf(&many, "sku%d ", i)
	}
	h.add("a", 0, wire.OK, `{"q":"Caf\u00e9\nlatte ORD-1042"}`, `{"text":"{\"note\":\"one\\ntwo\"}","path":"C:\\new"}`)
	h.add("b", 72*time.Hour, wire.ToolError, `{"q":"東京都 latte NOT 1042 ord"}`, `{"text":"`+strings.Repeat("filler ", 50_000)+`needle"}`)
	h.add("a", 0, wire.OK, `{"q":"`+many.String()+`"}`, `{"data":"`+strings.Repeat("QUJD", 300)+` after"}`)
	h.add("a", 0, wire.Running, `{"q":"latte"}`, `{}`)
	check(t, h.Calls.Pin([]int64{2}, true))
	yesterday := time.Now().Add(-24 * time.Hour).UnixMilli()
	for range 2 {
		for search, want := range map[string]string{
			"CAFÉ": "[1]", "lat": "[4 2 1]", "atte": "[]", "two": "[1]", "new": "[1]", "ord-104": "[1]", "1042 ord": "[2 1]", `"not 1042`: "[2]",
			"needle": "[2]", "京都": "[2]", "qujd": "[]", "after": "[3]", "sku": "[3]", "jsonrpc": "[]", "item": "[4 3 2 1]",
			"latte NOT": "[2 1]", "words:latte": "[]", `(latte* ^ "`: "[4 2 1]", "latte OR needle": "[2]",
		} {
			h.expect(store.Filter{Search: search}, want)
		}
		h.expect(store.Filter{Search: "latte", Server: "a"}, "[4 1]")
		h.expect(store.Filter{Search: "latte", Pinned: true}, "[2]")
		h.expect(store.Filter{Search: "latte", Before: 4, Limit: 1}, "[2]")
		h.expect(store.Filter{Search: "latte", Since: yesterday}, "[4 1]")
		h.expect(store.Filter{Until: yesterday}, "[2]")
		h.expect(store.Filter{Outcome: wire.OK, Source: wire.FromTap, Name: "get-item"}, "[3 1]")
		h.expect(store.Filter{Outcome: wire.Running}, "[4]")
		h.expect(store.Filter{Source: wire.FromFlow}, "[]")
		h.index()
	}
	if _, err := h.Calls.Matching(store.Filter{Search: `"*`}); !errors.Is(err, store.ErrNoWords) {
		t.Errorf("a search without words: %v", err)
	}

	renamed := store.Change{Previous: "b"}
	renamed.Definition.Name = "c"
	check(t, h.Servers.Save(renamed))
	for range 2 {
		h.expect(store.Filter{Search: "needle", Server: "c"}, "[2]")
		h.expect(store.Filter{Search: "needle", Server: "b"}, "[]")
		h.index()
	}
}

func TestSearchFindsWordsAsTheyAreRead(t *testing.T) {
	h := newHistory(t)
	for _, text := range []string{
		`A 5" disk failed: {"why":"bad\nsector Zo\u00eb"}`,
		`{"n":1}` + "\n" + `{"log":"cut\tshort`,
		`Opened "C:\new\table"`,
		"\x1b[1;31mrefused\x1b[0m",
		"cafe\u0301",
		"\u26a0\ufe0fWarning",
	} {
		h.add("a", 0, wire.OK, `{}`, wire.Object("text", wire.Quote(text)))
	}
	for range 2 {
		for search, want := range map[string]string{
			`"bad sector zoë"`: "[1]", "short": "[2]", `C:\new\table`: "[3]", "refused": "[4]",
			"caf\u00e9": "[5]", "cafe\u0301": "[5]", "warning": "[6]", "\u26a0": "[6]",
		} {
			h.expect(store.Filter{Search: search}, want)
		}
		h.index()
	}
}

func TestTextThatIsNotJSONIsIndexedAllTheSame(t *testing.T) {
	h := newHistory(t)
	for _, arguments := range []string{"\x00 marker", "\xff\xfe marker", `{"a":"marker`, `{"a":••••,"b":"marker"}`, `marker "\`, `"\ud800" marker"`} {
		h.add("a", 0, wire.OK, arguments, `{}`)
	}
	for _, want := range []bool{true, false} {
		h.expect(store.Filter{Search: "marker"}, "[6 5 4 3 2 1]")
		if progressed, err := h.Calls.Index(wire.MaxFrameBytes); err != nil || progressed != want {
			t.Fatal(progressed, err)
		}
	}
}

func TestALargeAnswerIsFoundWhileItWaitsForTheIndex(t *testing.T) {
	h := newHistory(t)
	h.add("a", 0, wire.OK, "{}", `{"text":"a marker"}`)
	for _, largest := range []int{10, 100} {
		if progressed, err := h.Calls.Index(largest); err != nil || progressed != (largest == 100) {
			t.Fatal(largest, progressed, err)
		}
		h.expect(store.Filter{Search: "marker"}, "[1]")
	}
}

func (h history) onDisk(text string) (found bool) {
	folder := os.DirFS(h.dir)
	check(h.t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		// Closing a second handle on the lock file would drop SQLite's locks.
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "-shm") {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		found = found || bytes.Contains(content, []byte(text))
		return err
	}))
	return found
}

func TestPruningLeavesNoTraceAndSparesTheRest(t *testing.T) {
	h := newHistory(t)
	const old = 72 * time.Hour
	h.add("a", old, wire.OK, `{"q":"xylophone"}`, `{"text":"zeppelin"}`)
	h.add("a", old, wire.OK, `{}`, `{"text":"`+strings.Repeat("quagmire ", 20_000)+`"}`)
	h.add("a", old, wire.OK, `{"q":"pinned"}`, `{}`)
	h.add("a", 0, wire.OK, `{"q":"recent"}`, `{}`)
	h.add("b", old, wire.OK, `{"q":"elsewhere"}`, `{}`)
	h.add("a", old, wire.Running, `{}`, `{}`)
	h.index()
	check(t, h.Calls.Pin([]int64{3}, true))
	// The index drops the letters that a word shares with the one before.
	traces := []string{"lophone", "ppelin", "agmire"}
	for _, trace := range traces {
		if !h.onDisk(trace) {
			t.Fatalf("%s was never stored", trace)
		}
	}
	before, err := h.Size()
	check(t, err)

	deleted, err := h.Prune(store.Pruning{Server: "a", Until: time.Now().Add(-time.Hour).UnixMilli()})
	check(t, err)
	if after, err := h.Size(); err != nil || deleted != 2 || after > before-180_000 {
		t.Errorf("deleted %d, from %d to %d bytes: %v", deleted, before, after, err)
	}
	for _, trace := range traces {
		if h.onDisk(trace) {
			t.Errorf("%s is still on disk", trace)
		}
	}
	h.expect(store.Filter{Search: "item"}, "[6 5 4 3]")

	_, err = h.Prune(store.Pruning{Server: "b"})
	check(t, err)
	if servers, err := h.Calls.RecordedServers(); fmt.Sprint(servers) != "[a]" || h.onDisk("sewhere") {
		t.Errorf("b is not gone: %v %v", servers, err)
	}
	_, err = h.Prune(store.Pruning{Pinned: true})
	check(t, err)
	h.expect(store.Filter{}, "[6]")
}
