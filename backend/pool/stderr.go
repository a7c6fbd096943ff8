package pool

import (
	"sync"

	"patchbay/backend/events"
	"patchbay/backend/mask"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// mostStderr bounds the lines that are shown beside a call.
const mostStderr = 40

// Stderr returns what the server wrote there during a recorded call, with secrets masked.
func (p *Pool) Stderr(id int64) ([]string, error) {
	if id < 0 {
		return nil, nil
	}
	_ = p.data.Journal.Flush() // the lines that are stored still serve
	call, err := p.data.Store.Calls.Get(id)
	if err != nil {
		return nil, err
	}
	return p.data.Store.Frames.StderrDuring(call.Call, mostStderr)
}

// HearStderr passes on each line that a server writes there, unmasked, until it is stopped. A server has one hearer at most.
func (p *Pool) HearStderr(ref servers.Ref, hear func(line string)) (stop func()) {
	peer := p.peer(ref)
	peer.hearer.Store(&hear)
	return func() { peer.hearer.CompareAndSwap(&hear, nil) }
}

// unfinishedLine is what was last shown of a line of stderr with no line break. It is for the goroutine that reads stderr.
type unfinishedLine struct{ shown string }

// isNews masks a line with no line break, and reports whether a frame says more than has been shown.
func (u *unfinishedLine) isNews(frame *wire.Frame, maskerFor func(*wire.Frame) *mask.Masker) bool {
	before := u.shown
	u.shown = ""
	if frame.Unfinished {
		frame.Body = maskerFor(frame).Unfinished(frame.Body)
		u.shown = frame.Body
	} else if frame.Cut {
		frame.Body = maskerFor(frame).WithoutCutSecret(frame.Body)
	}
	return frame.Body != before
}

func (p *peer) logMasker(frame *wire.Frame) *mask.Masker {
	if running := p.pool.Running(frame.CallID); running != nil {
		return running.Masker
	}
	return p.masks.Log()
}

func isLog(frame *wire.Frame) bool {
	return frame.Kind == wire.Stderr || frame.Kind == wire.Stray || frame.Method == "notifications/message"
}

// maskLogsAgain hides the secrets that a stored call has made known in what its server logged meanwhile.
func (r *Running) maskLogsAgain(call wire.Call) error {
	if r.peer.logged.Load() == r.loggedBefore || !r.Masker.HeardNew() {
		return nil
	}
	differs, err := r.data.Store.Frames.RewriteLogsSince(call, func(frame wire.Frame) string {
		switch frame.CallID {
		case r.ID:
			return r.Masker.Mask(frame.Body)
		case 0:
			return r.peer.masks.Log().Mask(frame.Body)
		}
		return frame.Body // another call has marks of its own
	})
	if differs {
		r.data.Events.ChangedFor(events.Frames, 0)
		r.data.Events.ChangedFor(events.Frames, r.ID)
	}
	return err
}

const discover = "server/discover"

// The official Python SDK logs a request that it does not know as a validation error against each one that it does.
var (
	complaintStart = wire.Pattern(`Failed to validate request|server/discover`)
	complaintLine  = wire.Pattern(`^(\s|\w+Request\b)|server/discover`)
	// With rich, the next record of the same second is indented too.
	nextRecord = wire.Pattern(`^\s+(DEBUG|INFO|WARNING|ERROR|CRITICAL)\b`)
)

// discoverComplaint finds the lines of stderr that our own server/discover has caused.
type discoverComplaint struct {
	mu                 sync.Mutex
	expected, underWay bool
}

// label gives such a line the method that caused it, and reports whether it is the first.
func (d *discoverComplaint) label(frame *wire.Frame) (first bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case frame.Unfinished:
		return false
	case frame.Kind != wire.Stderr:
		if frame.Method == discover && frame.CallID == 0 {
			d.expected = frame.Kind == wire.Request || d.expected && frame.Kind == wire.Error
		}
		return false
	case d.expected && complaintStart().MatchString(frame.Body):
		first = true
		d.expected, d.underWay = false, true
	default:
		d.underWay = d.underWay && complaintLine().MatchString(frame.Body) && !nextRecord().MatchString(frame.Body)
	}
	if d.underWay {
		frame.Method = discover
	}
	return first
}
