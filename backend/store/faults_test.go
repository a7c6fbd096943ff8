package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/store"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

func openIn(t *testing.T, dir string) *store.Store {
	t.Helper()
	s, err := store.Open(dir)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestACallIsInterruptedThoughItsProcessIDLivesOn(t *testing.T) {
	dir := t.TempDir()
	owner, other := openIn(t, dir), openIn(t, dir)
	_, err := owner.Calls.Add(wire.Call{Server: "s", Outcome: wire.Running}, "")
	check(t, err)
	for _, gone := range []bool{false, true} {
		if marked, err := other.Calls.MarkInterrupted(); err != nil || marked != gone {
			t.Fatalf("gone: %v, marked: %v, %v", gone, marked, err)
		}
		check(t, owner.Close())
	}
}

func TestAnInterruptedCallIsUnsentOnlyIfItWasQueued(t *testing.T) {
	dir := t.TempDir()
	owner, other := openIn(t, dir), openIn(t, dir)
	queued, err := owner.Calls.Add(wire.Call{Server: "s", Outcome: wire.Queued}, "")
	check(t, err)
	begun, err := owner.Calls.Add(wire.Call{Server: "s", Outcome: wire.Queued}, "")
	check(t, err)
	check(t, owner.Calls.SetArguments(wire.Call{ID: begun, Outcome: wire.Running}))
	check(t, owner.Close())
	_, err = other.Calls.MarkInterrupted()
	check(t, err)
	for id, want := range map[int64]bool{queued: true, begun: false} {
		call, err := other.Calls.Get(id)
		check(t, err)
		unsent := call.Failure != nil && call.Failure.Code == wire.Unsent
		if call.Outcome != wire.Interrupted || unsent != want || call.WentWrong() {
			t.Errorf("call %d is %s, with %+v", id, call.Outcome, call.Failure)
		}
	}
}

func TestACallsEndIsWrittenOnceTheDiskTakesIt(t *testing.T) {
	dir := t.TempDir()
	s, bodies := openIn(t, dir), filepath.Join(dir, "bodies")
	id, err := s.Calls.Add(wire.Call{Server: "s", Outcome: wire.Running}, "")
	check(t, err)
	check(t, os.Remove(bodies))
	journal := s.NewJournal(func(map[int64]bool) {})
	check(t, journal.Close()) // no timer
	reply := &wire.Frame{CallID: id, Kind: wire.Result, Body: strings.Repeat("x", 100_000)}
	journal.NewLog("s").Record(reply, nil)
	if journal.Finish(wire.Call{ID: id, Outcome: wire.OK}, &wire.Reply{Frame: reply}) == nil {
		t.Fatal("a body was written with no folder for it")
	}
	check(t, os.Mkdir(bodies, 0o700))
	check(t, journal.Flush())
	call, err := s.Calls.Get(id)
	check(t, err)
	if frame, err := s.Frames.Get(call.ReplyFrame); err != nil || call.Outcome != wire.OK || frame.Body != reply.Body {
		t.Fatal(call.Outcome, err)
	}

	files, _ := filepath.Glob(filepath.Join(bodies, "*"))
	check(t, os.Truncate(files[0], 10))
	if _, err := s.Frames.Get(call.ReplyFrame); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Fatal("a body that was cut short:", err)
	}
}

func TestTheFirstOfTwoPassphrasesChosenAtOnceHolds(t *testing.T) {
	s := openIn(t, t.TempDir())
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
	late := vault.New(s.Secrets, "", func(bool) (string, error) { return "second", vault.New(s.Secrets, "", nil).Unlock("first") })
	if _, err := late.Seal(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "wrong") {
		t.Fatal(err)
	}
	check(t, late.Unlock("first"))
}
