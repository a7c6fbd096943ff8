// Package transport moves bytes to and from a server: over a child's pipes or
// over HTTP. It passes on all that it sees, sound or not, and judges nothing.
package transport

import (
	"context"
	"net/http"
	"sync"

	"patchbay/backend/wire"
)

// Receiver receives what a connection, or the stream of one request, carries.
type Receiver interface {
	// Message receives text that stood where a message belongs.
	Message(body string)
	// Oversize receives the start of a frame past the limit; the rest is dropped.
	Oversize(start string)
	// Log receives what is not a message: stderr, HTTP headers, notes.
	Log(frame *wire.Frame)
	// Responded receives the head of a response on Streamable HTTP, before its body.
	// posted is the kind of message that was sent, or "" for the GET that opens a stream.
	Responded(response *http.Response, posted wire.Kind)
	// Lost tells the connection's receiver, at most once, that it ended without Close.
	Lost(failure *wire.Failure)
}

// Message is text to send.
type Message struct {
	Body     string
	Kind     wire.Kind
	Method   string      // of a request or notification, to name it in a failure
	Header   http.Header // the protocol's own headers, for HTTP
	Receiver Receiver    // for what HTTP returns on this request's own stream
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

func note(receiver Receiver, text string) { receiver.Log(wire.Text("", wire.Note, text)) }
func warn(receiver Receiver, text string) { receiver.Log(wire.Text("", wire.Warning, text)) }

// Lifetime is a connection's context, with the goroutines that must not outlast it.
type Lifetime struct {
	context.Context
	End context.CancelCauseFunc

	mu      sync.Mutex
	workers sync.WaitGroup
}

// NewLifetime returns one that lasts until End or Close.
func NewLifetime() *Lifetime {
	ctx, end := context.WithCancelCause(context.Background())
	return &Lifetime{Context: ctx, End: end}
}

// Go starts work and returns true, unless the lifetime has ended.
func (l *Lifetime) Go(work func()) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Err() != nil {
		return false
	}
	l.workers.Go(work)
	return true
}

// Close ends the lifetime and waits for all that Go started.
func (l *Lifetime) Close(cause error) {
	l.mu.Lock()
	l.End(cause)
	l.mu.Unlock()
	l.workers.Wait()
}
