package store_test

import (
	"errors"
	"testing"

	"patchbay/backend/reject"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestRequestsPairWithRepliesThoughIdsRepeat(t *testing.T) {
	s, err := store.Open(t.TempDir())
	check(t, err)
	defer s.Close()
	journal := s.NewJournal(func(map[int64]bool) {})
	record := func(server string, direction wire.Direction, kind wire.Kind) *wire.Frame {
		frame := wire.Text(direction, kind, "{}")
		frame.RPCID = "1"
		journal.NewLog(server).Record(frame, nil)
		return frame
	}
	unanswered := record("s", wire.Out, wire.Request)
	ours := record("s", wire.Out, wire.Request)
	theirs := record("s", wire.In, wire.Request)
	elsewhere := record("other", wire.In, wire.Result)
	ourReply := record("s", wire.Out, wire.Result)
	theirReply := record("s", wire.In, wire.Error)
	repeated := record("s", wire.In, wire.Result)
	check(t, journal.Close())

	for from, want := range map[*wire.Frame]*wire.Frame{ours: theirReply, theirReply: ours, theirs: ourReply, ourReply: theirs} {
		if got, err := s.Frames.Counterpart(from.ID); err != nil || got.ID != want.ID {
			t.Errorf("frame %d leads to %d, not %d: %v", from.ID, got.ID, want.ID, err)
		}
	}
	for _, alone := range []*wire.Frame{unanswered, elsewhere, repeated} {
		if got, err := s.Frames.Counterpart(alone.ID); !errors.Is(err, reject.ErrNotFound) {
			t.Errorf("frame %d leads to %d: %v", alone.ID, got.ID, err)
		}
	}
	if _, position, err := s.Frames.Rows(store.FrameFilter{Server: "s", Before: ourReply.ID}); err != nil || position != 3 {
		t.Errorf("position %d: %v", position, err)
	}
}
