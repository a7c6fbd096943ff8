package store

import (
	"fmt"

	"patchbay/backend/wire"
)

// Of the frames outside any call, a connection keeps its first ones, which
// hold the handshake, and its latest.
const (
	keptFirst       = 200
	keptLatest      = 2000
	keptLatestBytes = 16 << 20
)

// Log records the frames of one connection.
type Log struct {
	journal *Journal
	server  string

	// Under journal.mu.
	first       int
	latest      []kept
	latestBytes int
	pending     trim
	unfinished  *entry // the latest line of stderr, if it has not ended

	marker int64 // the frame that counts the dropped; under journal.writing
}

type kept struct {
	entry *entry
	bytes int
}

// trim is what has been dropped since the last batch.
type trim struct {
	entries []*entry // those that may have been written
	total   int      // since the connection began
}

// NewLog returns the log of a new connection.
func (j *Journal) NewLog(server string) *Log {
	return &Log{journal: j, server: server}
}

// bound admits a frame outside any call, drops the oldest past the bounds, and
// returns how many it dropped.
func (l *Log) bound(added *entry) (dropped int) {
	if l.first < keptFirst {
		l.first++
		return 0
	}
	added.droppable = true
	l.latest = append(l.latest, kept{added, len(added.frame.Body)})
	l.latestBytes += len(added.frame.Body)
	for len(l.latest) > keptLatest || l.latestBytes > keptLatestBytes && len(l.latest) > 1 {
		oldest := l.latest[0]
		l.latest[0] = kept{}
		l.latest, l.latestBytes = l.latest[1:], l.latestBytes-oldest.bytes
		oldest.entry.frame, oldest.entry.masked = nil, nil
		// Whatever was written before is among the first to go.
		if len(l.pending.entries) < keptLatest {
			l.pending.entries = append(l.pending.entries, oldest.entry)
		}
		l.pending.total++
		dropped++
	}
	return dropped
}

func (l *Log) takeTrim() trim {
	taken := l.pending
	l.pending.entries = nil
	return taken
}

// applyTrim deletes the dropped frames that were written, and counts them all
// in one marker, which stands where the first of them stood.
func (l *Log) applyTrim(tx transaction, writer frameWriter, dropped trim) error {
	if len(dropped.entries) == 0 {
		return nil
	}
	var ids []int64
	for _, gone := range dropped.entries {
		if gone.id != 0 {
			ids = append(ids, gone.id)
		}
	}
	if err := l.journal.store.deleteFrames(tx, "id IN (SELECT value FROM json_each(?))", idList(ids)); err != nil {
		return err
	}
	text := fmt.Sprintf("%d frames outside any call were dropped here; a connection keeps its first %d and its latest %d.", dropped.total, keptFirst, keptLatest)
	if l.marker != 0 {
		return execIn(tx, "UPDATE frames SET body = ?1, summary = ?1, size = length(?1) WHERE id = ?2", text, l.marker)
	}
	var err error
	if l.marker, err = writer.add(l.server, *wire.Text("", wire.Note, text), nil); err != nil || len(ids) == 0 {
		return err
	}
	placed := l.marker
	l.marker = ids[0]
	return execIn(tx, "UPDATE frames SET id = ? WHERE id = ?", l.marker, placed)
}
