package session

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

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

func newExchange(owner *call, id, method string) *exchange {
	return &exchange{id: id, method: method, owner: owner, sent: time.Now(), settled: make(chan struct{})}
}

// request sends one request and waits for its reply. When ctx ends first, the
// server is told.
func (s *Session) request(ctx context.Context, owner *call, method, params string) (*wire.Reply, error) {
	s.mu.Lock()
	id := ""
	for id == "" || s.pending[id] != nil { // raw text may have taken it
		s.lastID++
		id = strconv.FormatInt(s.lastID, 10)
	}
	s.mu.Unlock()
	params = s.withMeta(owner, method, params)
	body := wire.Object("jsonrpc", `"2.0"`, "id", id, "method", wire.Quote(method), "params", params)
	return s.exchange(ctx, &wire.Frame{Kind: wire.Request, Method: method, RPCID: id, Body: body}, params, newExchange(owner, id, method))
}

// requestBriefly makes a request whose reply is not worth a long wait.
func (s *Session) requestBriefly(owner *call, method, params string) {
	ctx, cancel := within(s.life, 2*noticeGrace, errors.New("no reply"))
	defer cancel()
	reply, err := s.request(ctx, owner, method, params)
	if err == nil && reply.IsError {
		err = errors.New(wire.DescribeError(reply.Value))
	}
	if err != nil && s.life.Err() == nil {
		s.log(owner, wire.Note, method+" failed: "+err.Error())
	}
}

// exchange sends a frame that holds one request, or a batch of them, and
// returns the reply to the last.
func (s *Session) exchange(ctx context.Context, frame *wire.Frame, params string, requests ...*exchange) (*wire.Reply, error) {
	if s.life.Err() != nil {
		return nil, s.unsent()
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	for _, request := range requests {
		defer s.forget(request)
		if !s.expect(request) {
			return nil, wire.Failf(wire.StageSettings, "the id %s belongs to a request that is still waiting", request.id)
		}
	}
	last := requests[len(requests)-1]
	answered := func() bool {
		// An error with no id refuses a batch whole.
		return last.answered() && last.reply != nil && last.reply.Frame.RPCID != last.id ||
			!slices.ContainsFunc(requests, func(request *exchange) bool { return !request.answered() })
	}
	// After a reply the transport closes the stream itself, which keeps the
	// socket for the next request.
	stream, closeStream := context.WithCancel(context.WithoutCancel(ctx))
	defer func() {
		if !answered() {
			closeStream()
		}
	}()
	sent := s.send(stream, last.owner, frame, transport.Message{
		Header: s.headers(last.owner, frame.Method, params), Tap: tap{s, last.owner, last}, Answered: answered,
	})
	for _, request := range slices.Backward(requests) {
		if answered() {
			break
		}
		if err := s.await(ctx, request, sent); err != nil {
			return nil, err
		}
	}
	return last.reply, last.err
}

func (s *Session) expect(request *exchange) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending[request.id] != nil {
		return false
	}
	s.pending[request.id] = request
	return true
}

// await returns nil once the request is settled. A reply wins over whatever
// else happens at the same moment.
func (s *Session) await(ctx context.Context, request *exchange, sent <-chan error) (err error) {
	for err == nil {
		select {
		case <-request.settled:
			return nil
		case err = <-sent:
			err = s.sendFailed(err)
		case <-s.life.Done():
			err = context.Cause(s.life)
		case <-ctx.Done():
			if err = context.Cause(ctx); !request.answered() {
				s.cancel(request, err)
				return err // a reply from here on may be the server's way of giving up
			}
		}
	}
	if request.answered() {
		return nil
	}
	return err
}

// errUnsent is the cause of a failure when the session had died before a
// request could leave.
var errUnsent = errors.New("the request was not sent")

func (s *Session) unsent() error {
	cause := context.Cause(s.life)
	if errors.Is(cause, ErrClosed) {
		return cause
	}
	failure := wire.AsFailure(cause, "")
	failure.Cause = errUnsent
	return failure
}

// final strips from an error all that would have its call made again. It is
// for what goes wrong after the server may have begun to run it.
func final(err error) error {
	failure, ok := errors.AsType[*wire.Failure](err)
	if !ok {
		return err
	}
	stripped := *failure
	stripped.Cause = nil
	return &stripped
}

func (s *Session) forget(pending *exchange) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending[pending.id] == pending {
		delete(s.pending, pending.id)
	}
}

// errForgotten is why a session ended that its server has lost. It stands in for
// transport.ErrSessionLost, which would have the other calls under way made again.
var errForgotten = errors.New("the session was forgotten")

func (s *Session) sendFailed(err error) error {
	if errors.Is(err, transport.ErrSessionLost) {
		s.log(nil, wire.Warning, "The server has lost our session, perhaps by restarting. A new one will be initialised.")
		ended := wire.AsFailure(err, "")
		ended.Cause = errForgotten
		s.end(ended)
	}
	if s.life.Err() != nil && errors.Is(err, context.Canceled) {
		return context.Cause(s.life)
	}
	return err
}
