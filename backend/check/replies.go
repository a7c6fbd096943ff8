package check

import (
	"cmp"
	"slices"
	"sync"

	"patchbay/backend/wire"
)

const (
	mostReplies = 40
	// The Go client decodes a reply whole, which takes longer than all of our own rules.
	largestReplayed = 256 << 10
)

// Replies holds a connection's first and latest replies, for the official Go client to give its opinion of.
type Replies struct {
	mu     sync.Mutex
	frames []*wire.Frame
}

func (r *Replies) keep(frame *wire.Frame) {
	isReply := frame.Direction == wire.In && (frame.Kind == wire.Result || frame.Kind == wire.Error)
	if !isReply || len(frame.Body) > largestReplayed {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.frames) == mostReplies {
		r.frames = slices.Delete(r.frames, mostReplies/2, mostReplies/2+1) // the handshake and the lists come first
	}
	r.frames = append(r.frames, &wire.Frame{At: frame.At, Direction: frame.Direction, Kind: frame.Kind, Method: frame.Method, Body: frame.Body})
}

// Frames returns them, oldest first.
func (r *Replies) Frames() []*wire.Frame {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.frames)
}

// GoClientRefuses is the finding for what the official Go client says of a reply.
func GoClientRefuses(reply *wire.Frame, itsWords string) Finding {
	finding := Found(goClientRefuses, AboutFrame, cmp.Or(reply.Method, "frame"), wire.Clip(itsWords, 400))
	finding.FrameAt = reply.At
	return finding
}

// OfFlaw is the finding for a flaw that no connection has seen.
func OfFlaw(flaw wire.Flaw, method string) Finding {
	return Found(string(flaw.Rule), AboutFrame, method, flaw.Message)
}
