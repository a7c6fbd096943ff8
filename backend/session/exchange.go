package session

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// noticeGrace bounds the wait for a message that needs no reply to be taken.
const noticeGrace = time.Second

// exchange is one request waiting for its reply.
type exchange struct {
	id     string
	method string
	owner  *call // nil for the session's own requests
	sent   time.Time

	once    sync.Once
	settled chan struct{}
	reply   *wire.Reply
	err     error
}

func (e *exchange) settle(reply *wire.Reply, err error) {
	e.once.Do(func() {
		e.reply, e.err = reply, err
		close(e.settled)
	})
}

func (e *exchange) answered() bool { return closed(e.settled) }

// request sends one request and waits for its reply. When ctx ends first, the
// server is told.
func (s *Session) request(ctx context.Context, owner *call, method, params string) (*wire.Reply, error) {
	s.mu.Lock()
	s.lastID++
	id := strconv.FormatInt(s.lastID, 10)
	s.mu.Unlock()
	params = s.withMeta(owner, method, params)
	body := wire.Object("jsonrpc", `"2.0"`, "id", id, "method", wire.Quote(method), "params", params)
	frame := &wire.Frame{Kind: wire.Request, Method: method, RPCID: id, Body: body}
	return s.exchange(ctx, owner, frame, params)
}

func (s *Session) exchange(ctx context.Context, owner *call, frame *wire.Frame, params string) (*wire.Reply, error) {
	if err := errors.Join(ctx.Err(), s.life.Err()); err != nil {
		return nil, s.whyEnded(ctx)
	}
	pending := &exchange{id: frame.RPCID, method: frame.Method, owner: owner, sent: time.Now(), settled: make(chan struct{})}
	s.mu.Lock()
	s.pending[pending.id] = pending
	s.mu.Unlock()
	defer s.forget(pending)

	// After a reply the transport closes the stream itself, which keeps the
	// socket for the next request.
	stream, closeStream := context.WithCancel(context.WithoutCancel(ctx))
	defer func() {
		if !pending.answered() {
			closeStream()
		}
	}()
	sent := s.send(stream, owner, frame, transport.Message{
		Header: s.headers(frame.Method, params), Tap: tap{s, owner, pending}, Answered: pending.answered,
	})
	for !pending.answered() {
		select {
		case <-pending.settled:
		case err := <-sent:
			if err != nil && !pending.answered() {
				return nil, s.sendFailed(err)
			}
		case <-s.life.Done():
			if !pending.answered() {
				return nil, context.Cause(s.life)
			}
		case <-ctx.Done():
			if !pending.answered() {
				s.cancel(pending, context.Cause(ctx))
				return nil, context.Cause(ctx)
			}
		}
	}
	return pending.reply, pending.err
}

func (s *Session) whyEnded(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return context.Cause(s.life)
}

func (s *Session) forget(pending *exchange) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending[pending.id] == pending {
		delete(s.pending, pending.id)
	}
}

func (s *Session) sendFailed(err error) error {
	if errors.Is(err, transport.ErrSessionLost) {
		s.end(err)
	}
	if s.life.Err() != nil && errors.Is(err, context.Canceled) {
		return context.Cause(s.life)
	}
	return err
}

// cancel tells the server that we no longer wait for a reply.
func (s *Session) cancel(pending *exchange, cause error) {
	_, streams := s.conn.(*transport.Streamable)
	switch {
	case pending.method == "initialize" || pending.method == "server/discover" && pending.owner == nil || s.life.Err() != nil:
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
	body := wire.Object("jsonrpc", `"2.0"`, "method", wire.Quote(method), "params", params)
	s.post(owner, &wire.Frame{Kind: wire.Notification, Method: method, Body: body})
}

// post sends a message that has no reply, and waits briefly for it to be
// taken so that the next one does not overtake it.
func (s *Session) post(owner *call, frame *wire.Frame) {
	sent := s.send(context.Background(), owner, frame, transport.Message{Header: s.headers(frame.Method, ""), Tap: tap{s, owner, nil}})
	select {
	case err := <-sent:
		if err != nil && s.life.Err() == nil {
			s.log(owner, wire.Warning, "The server did not take our "+string(frame.Kind)+" ("+frame.Method+"): "+err.Error())
		}
	case <-time.After(noticeGrace):
	}
}

func (s *Session) send(ctx context.Context, owner *call, frame *wire.Frame, message transport.Message) <-chan error {
	frame.At, frame.Direction, message.Body = time.Now(), wire.Out, frame.Body
	s.record(owner, frame)
	return s.conn.Send(ctx, message)
}
