package session

import (
	"context"
	"errors"
	"time"

	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// noticeGrace bounds the wait for a message that needs no reply to be taken.
const noticeGrace = time.Second

// cancel tells the server that we no longer wait for a reply.
func (s *Session) cancel(pending *exchange, cause error) {
	_, streams := s.conn.(*transport.Streamable)
	switch {
	case pending.method == "" || pending.method == "initialize" || pending.method == "server/discover" && pending.owner == nil:
	case s.life.Err() != nil || errors.Is(cause, errCallOver):
	case streams && s.modern():
		s.log(pending.owner, wire.Note, "Cancelled request "+pending.id+" by closing its stream")
	default:
		reason := "Cancelled by the user"
		if !errors.Is(cause, context.Canceled) {
			reason = cause.Error()
		}
		s.notify(pending.owner, "notifications/cancelled", wire.Object("requestId", pending.id, "reason", wire.Quote(reason)))
	}
}

// notify sends a notification.
func (s *Session) notify(owner *call, method, params string) {
	s.post(owner, notification(method, params))
}

func notification(method, params string) *wire.Frame {
	body := wire.Object("jsonrpc", `"2.0"`, "method", wire.Quote(method), "params", params)
	return &wire.Frame{Kind: wire.Notification, Method: method, Body: body}
}

// post sends a message that has no reply, and waits briefly for it to be
// taken so that the next one does not overtake it.
func (s *Session) post(owner *call, frame *wire.Frame) {
	sent := s.send(context.Background(), owner, frame, transport.Message{Header: s.headers(nil, frame.Method, ""), Tap: tap{s, owner, nil}})
	select {
	case err := <-sent:
		if err != nil && s.life.Err() == nil {
			s.log(owner, wire.Warning, "The server did not take our "+string(frame.Kind)+" ("+frame.Method+"): "+err.Error())
		}
	case <-time.After(noticeGrace):
	}
}

func (s *Session) send(ctx context.Context, owner *call, frame *wire.Frame, message transport.Message) <-chan error {
	if <-s.dialed; s.conn == nil {
		unsent := make(chan error, 1)
		unsent <- ErrClosed
		return unsent
	}
	frame.At, frame.Direction, message.Body = time.Now(), wire.Out, frame.Body
	s.record(owner, frame)
	return s.conn.Send(ctx, message)
}
