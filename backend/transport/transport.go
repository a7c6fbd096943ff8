// Package transport moves bytes to and from a server: over a child's pipes or
// over HTTP. It passes on all that it sees, sound or not, and judges nothing.
package transport

import (
	"context"
	"net/http"

	"patchbay/backend/wire"
)

// Tap receives what a connection, or the stream of one request, carries.
type Tap interface {
	// Message receives text that stood where a message belongs.
	Message(body string)
	// Oversize receives the start of a frame past the limit; the rest is dropped.
	Oversize(start string)
	// Log receives what is not a message: stderr, HTTP headers, notes.
	Log(frame *wire.Frame)
}

// Listener is the Tap of a whole connection.
type Listener interface {
	Tap
	// Lost reports, at most once, that the connection ended without Close.
	Lost(failure *wire.Failure)
}

// Message is text to send.
type Message struct {
	Body   string
	Header http.Header // the protocol's own headers, for HTTP
	Tap    Tap         // for what HTTP returns on this request's own stream
	// Answered reports whether the reply has come. It is nil when none is due.
	Answered func() bool
}

// Conn is a connection to one server.
type Conn interface {
	// Send never blocks. The channel yields an error as soon as no reply can come.
	// For a message that is due none, it yields nil once that has been taken.
	// Ending ctx closes the message's stream, where it has one.
	Send(ctx context.Context, message Message) <-chan error
	// Close returns when nothing of the connection is left.
	Close()
}

func note(tap Tap, text string) { tap.Log(wire.Text("", wire.Note, text)) }
func warn(tap Tap, text string) { tap.Log(wire.Text("", wire.Warning, text)) }
