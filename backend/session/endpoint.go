package session

import (
	"context"
	"sync/atomic"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// noticeGrace bounds the wait for a message that needs no reply to be taken.
const noticeGrace = time.Second

// endpoint is our end of the JSON-RPC connection. It sends messages in the
// agreed revision, waits for their replies, and records every frame.
type endpoint struct {
	server      config.Server
	life        *transport.Lifetime // its cause says why the session ended
	conn        transport.Conn
	dialed      chan struct{} // closed once conn is set, or never will be
	agreed      atomic.Pointer[Info]
	pending     pendingRequests
	settledOn   atomic.Value // see judgedRevision
	warned      warnings
	onFrame     func(*wire.Frame)
	receiverFor func(owner *call, request *exchange) transport.Receiver
}

func (e *endpoint) info() Info { return *e.agreed.Load() }

// modern reports whether the session speaks 2026-07-28 or later.
func (e *endpoint) modern() bool { return e.speaks(wire.Revision20260728) }

func (e *endpoint) speaks(revision string) bool { return e.info().Protocol >= revision }

// log records text of our own, for a call or, with none, for the server.
func (e *endpoint) log(owner *call, kind wire.Kind, text string) {
	e.record(owner, wire.Text("", kind, text))
}

func (e *endpoint) record(owner *call, frame *wire.Frame) {
	if owner != nil {
		frame.CallID = owner.id
	}
	e.onFrame(frame)
}

// notify sends a notification.
func (e *endpoint) notify(owner *call, method, params string) {
	e.post(owner, notification(method, params))
}

func notification(method, params string) *wire.Frame {
	body := wire.Object("jsonrpc", `"2.0"`, "method", wire.Quote(method), "params", params)
	return &wire.Frame{Kind: wire.Notification, Method: method, Body: body}
}

// post sends a message that has no reply, and waits briefly for it to be
// taken so that the next one does not overtake it.
func (e *endpoint) post(owner *call, frame *wire.Frame) {
	sent := e.send(context.Background(), owner, frame, transport.Message{Header: e.headers(nil, frame.Method, ""), Receiver: e.receiverFor(owner, nil)})
	select {
	case err := <-sent:
		if err != nil && e.life.Err() == nil {
			e.log(owner, wire.Warning, "The server did not take our "+string(frame.Kind)+" ("+frame.Method+"): "+err.Error())
		}
	case <-time.After(noticeGrace):
	}
}

func (e *endpoint) send(ctx context.Context, owner *call, frame *wire.Frame, message transport.Message) <-chan error {
	<-e.dialed
	if e.conn == nil {
		unsent := make(chan error, 1)
		unsent <- ErrClosed
		return unsent
	}
	frame.At, frame.Direction, message.Body = time.Now(), wire.Out, frame.Body
	message.Kind = frame.Kind
	if frame.Kind == wire.Request || frame.Kind == wire.Notification {
		message.Method = frame.Method
	}
	e.record(owner, frame)
	return e.conn.Send(ctx, message)
}
