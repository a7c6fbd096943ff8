package store

import (
	"strings"

	"patchbay/backend/wire"
)

// unfinishedText is stored in place of a line of stderr that has not ended, whose rest may show it to hold
// a secret. The text itself stays in memory, so only the process that runs the server can show it.
const unfinishedText = "(a line that has not ended, and so is not stored)"

// follow makes a frame of stderr take the place of the unfinished line before it. Call it under journal.mu.
func (l *Log) follow(added *entry) {
	if added.frame.Kind != wire.Stderr {
		return
	}
	added.replaces, l.unfinished = l.unfinished, nil
	if added.frame.Unfinished {
		l.unfinished = added
	}
}

// addInPlaceOf is add for a frame that may be an unfinished line, or follow one.
func (w frameWriter) addInPlaceOf(earlier *entry, server string, frame wire.Frame, secrets []Secret) (int64, error) {
	if earlier != nil && earlier.id != 0 {
		const itsRow = "id = ? AND kind = 'stderr'" // a flood may have dropped it, and given its id to the marker
		shown, _ := w.store.unfinished.LoadAndDelete(earlier.id)
		isKept, err := column[int](row(w.tx, "SELECT count(*) FROM frames WHERE "+itsRow, earlier.id))
		if err != nil {
			return 0, err
		}
		// A prompt that has only ended stays beside the call that it held up.
		if isKept > 0 && shown == frame.Body && !frame.Unfinished && frame.Method == "" && len(secrets) == 0 {
			frame.ID = earlier.id
			return frame.ID, w.store.replaceBody(w.tx, frame)
		}
		if err := w.store.deleteFrames(w.tx, itsRow, earlier.id); err != nil {
			return 0, err
		}
	}
	if !frame.Unfinished {
		return w.add(server, frame, secrets)
	}
	text := frame.Body
	frame.Body = unfinishedText
	id, err := w.add(server, frame, secrets)
	if err == nil {
		w.store.unfinished.Store(id, text)
	}
	return id, err
}

// withUnfinished gives a row the text of its unfinished line, if it is one and this process has that.
func (f *folder) withUnfinished(frame FrameRow) FrameRow {
	if frame.Kind != wire.Stderr || frame.Summary != unfinishedText {
		return frame
	}
	if text, held := f.unfinished.Load(frame.ID); held {
		whole := frame.Frame
		whole.Body, _ = text.(string)
		frame.Summary, _ = wire.Summarize(&whole)
		frame.Body, frame.Size, frame.Unfinished = whole.Body, len(whole.Body), true
	}
	return frame
}

// unfinishedHolding returns the ids of the unfinished lines that have a text, in any case.
func (f *folder) unfinishedHolding(search string) (ids []int64) {
	for key, value := range f.unfinished.Range {
		id, _ := key.(int64)
		if text, _ := value.(string); strings.Contains(strings.ToLower(text), strings.ToLower(search)) {
			ids = append(ids, id)
		}
	}
	return ids
}
