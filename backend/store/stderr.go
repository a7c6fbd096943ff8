package store

import (
	"errors"
	"time"

	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

// stderrLag is how long after a call's end its stderr may still be on the way, since that has a pipe of its own.
const stderrLag = 250 * time.Millisecond

// StderrDuring returns the last lines that a call's server wrote to stderr from
// when the call was sent until just after its end, or until the next request.
func (f *Frames) StderrDuring(call wire.Call, most int) (lines []string, err error) {
	first, err := scanFrame(row(f.reader, "SELECT "+frameColumns+" FROM frames WHERE call_id = ? AND call_id != 0 ORDER BY id LIMIT 1", call.ID))
	if errors.Is(err, reject.ErrNotFound) {
		return nil, nil // it was never sent
	} else if err != nil {
		return nil, err
	}
	// The wire log keeps no more of a flood than this, and without a bound an old call would read every later frame.
	const mostRead = 2 * keptLatest
	end := first.At.Add(call.Duration)
	frames, err := all(f.reader, f.scanWholeFrame, "SELECT "+frameColumns+`, file, body FROM (
		SELECT id, call_id, at, direction, kind, method, rpc_id, latency, level, summary, size, iif(kind = 'stderr', file, NULL) AS file, iif(kind = 'stderr', body, '') AS body
		FROM frames WHERE server = ? AND id > ? ORDER BY id LIMIT ?) WHERE at <= ? AND kind IN ('stderr', 'request')`,
		call.Server, first.ID, mostRead, end.Add(stderrLag).UnixMicro())
	for _, frame := range frames {
		if frame.Kind == wire.Request && frame.Direction == wire.Out && frame.CallID != call.ID && frame.At.After(end) {
			break
		}
		if frame.Kind == wire.Stderr && frame.Method == "" {
			lines = append(lines, frame.Body)
		}
	}
	return lines[max(0, len(lines)-most):], err
}
