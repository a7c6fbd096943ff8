// Package wire holds the record that every feature reads: frames as they
// crossed the wire, and the calls that they make up.
//
// JSON is kept as the string that was sent and read in place, never decoded
// and encoded again.
package wire

import (
	"slices"
	"time"
)

// Direction says who sent a frame.
type Direction string

// The directions, seen from Patchbay.
const (
	In      Direction = "in"
	Out     Direction = "out"
	Neither Direction = "" // Patchbay's own notes
)

// Kind says what a frame holds.
type Kind string

// The first four kinds are JSON-RPC messages; the others are text.
const (
	Request      Kind = "request"
	Notification Kind = "notification"
	Result       Kind = "result"
	Error        Kind = "error"
	Stderr       Kind = "stderr"
	Stray        Kind = "stray" // sent where a message belongs, but not one
	HTTP         Kind = "http"  // a request or status line with its headers
	Note         Kind = "note"  // what Patchbay did or noticed
	Warning      Kind = "warning"
)

// Frame is one thing that crossed the wire, or a note about it.
type Frame struct {
	ID        int64 // zero until stored
	CallID    int64 // zero when it belongs to the server and not to a call
	At        time.Time
	Direction Direction
	Kind      Kind
	Method    string        // for a reply, the method of its request
	RPCID     string        // the JSON-RPC id as written; empty when there is none
	Latency   time.Duration // for a reply, the time since its request
	Body      string
	Fault     Fault
	// Unfinished marks a line of stderr that has no line break yet. It comes again when it has. Its text is not stored.
	Unfinished bool
	// Cut marks a line of stderr whose rest will never come, so it may end in part of a secret.
	Cut bool
}

// Text returns a frame that holds text and no message.
func Text(direction Direction, kind Kind, text string) *Frame {
	return &Frame{At: time.Now(), Direction: direction, Kind: kind, Body: text}
}

// FaultKind is a way in which a server breaks the protocol.
type FaultKind string

// The kinds, which are also ids of rules in package check.
const (
	StdoutNoise          FaultKind = "stdout-noise"
	MalformedFrame       FaultKind = "malformed-frame"
	WrongReplyID         FaultKind = "wrong-reply-id"
	UnknownRevision      FaultKind = "unknown-revision"
	CursorLoop           FaultKind = "cursor-loop"
	UndeclaredCapability FaultKind = "undeclared-capability"
	UnservedCapability   FaultKind = "unserved-capability"
	InvalidMessage       FaultKind = "invalid-message"
	TransportRule        FaultKind = "transport-rule"
	IgnoredAdvice        FaultKind = "ignored-advice" // a SHOULD, and so only a warning
)

// Flaw is a mistake that a server made during a call, as the history keeps it.
type Flaw struct {
	Rule    FaultKind `json:"rule"`
	Message string    `json:"message"`
	Method  string    `json:"-"` // of the message that showed it, if known
}

// IsError reports whether the flaw breaks a MUST.
func (f Flaw) IsError() bool { return f.Rule != IgnoredAdvice }

// mostFlaws bounds those of one rule and method in a list. A flood of one kind must not hide another.
const mostFlaws = 10

// WithFlaw returns a list that has the flaw too, unless it is a repeat. The old list stays as it is.
func WithFlaw(flaws []Flaw, flaw Flaw) []Flaw {
	alike := 0
	for _, known := range flaws {
		if known.Rule == flaw.Rule && known.Method == flaw.Method {
			alike++
		}
	}
	if alike == mostFlaws || slices.Contains(flaws, flaw) {
		return flaws
	}
	return append(slices.Clip(flaws), flaw)
}

// Fault marks a stray frame or a warning as the server's mistake. It is not stored.
type Fault struct {
	Kind   FaultKind // empty for any other frame
	Method string    // the request that showed it, if known
}

// HasPath reports whether the warning gives only a place in a message, so that its method must be named beside it.
func (f Fault) HasPath() bool {
	return f.Method != "" && (f.Kind == InvalidMessage || f.Kind == IgnoredAdvice)
}

// Blame marks the frame with a fault, and returns it.
func (f *Frame) Blame(kind FaultKind, method string) *Frame {
	f.Fault = Fault{Kind: kind, Method: method}
	return f
}
