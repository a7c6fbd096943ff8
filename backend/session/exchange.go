package session

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"patchbay/backend/conform"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// exchange is one request waiting for its reply.
type exchange struct {
	id       string
	method   string
	owner    *call // nil for the session's own requests
	sent     time.Time
	params   string
	response atomic.Pointer[conform.Response] // on Streamable HTTP, the head of the one to its POST

	once    sync.Once
	settled chan struct{}
	reply   *wire.Reply
	err     error
}

func (x *exchange) settle(reply *wire.Reply, err error) {
	x.once.Do(func() {
		x.reply, x.err = reply, err
		close(x.settled)
	})
}

func (x *exchange) answered() bool { return closed(x.settled) }

func newExchange(owner *call, id, method string) *exchange {
	return &exchange{id: id, method: method, owner: owner, sent: time.Now(), settled: make(chan struct{})}
}

// request sends one request and waits for its reply. When ctx ends first, the
// server is told.
func (e *endpoint) request(ctx context.Context, owner *call, method, params string) (*wire.Reply, error) {
	return e.requestAs(ctx, newExchange(owner, e.pending.nextID(), method), params)
}

// requestAs is request for a caller that looks at the exchange afterwards.
func (e *endpoint) requestAs(ctx context.Context, request *exchange, params string) (*wire.Reply, error) {
	id, method := request.id, request.method
	params = e.withMeta(request.owner, method, params)
	body := wire.Object("jsonrpc", `"2.0"`, "id", id, "method", wire.Quote(method), "params", params)
	return e.exchange(ctx, &wire.Frame{Kind: wire.Request, Method: method, RPCID: id, Body: body}, params, request)
}

// requestBriefly makes a request whose reply is not worth a long wait.
func (e *endpoint) requestBriefly(owner *call, method, params string) {
	ctx, cancel := within(e.life, 2*noticeGrace, errors.New("no reply"))
	defer cancel()
	reply, err := e.request(ctx, owner, method, params)
	if err == nil && reply.IsError {
		err = errors.New(wire.DescribeError(reply.Value))
	}
	if err != nil && e.life.Err() == nil {
		e.log(owner, wire.Note, method+" failed: "+err.Error())
	}
}

// exchange sends a frame that holds one request, or a batch of them, and
// returns the reply to the last.
func (e *endpoint) exchange(ctx context.Context, frame *wire.Frame, params string, requests ...*exchange) (*wire.Reply, error) {
	if e.life.Err() != nil {
		return nil, e.unsent()
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	for _, request := range requests {
		request.params = params
		defer e.pending.remove(request)
		if !e.pending.add(request) {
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
	sent := e.send(stream, last.owner, frame, transport.Message{
		Header: e.headers(last.owner, frame.Method, params), Receiver: e.receiverFor(last.owner, last), Answered: answered,
	})
	for _, request := range slices.Backward(requests) {
		if answered() {
			break
		}
		if err := e.await(ctx, request, sent); err != nil {
			return nil, err
		}
	}
	return last.reply, last.err
}

// await returns nil once the request is settled. A reply wins over whatever
// else happens at the same moment.
func (e *endpoint) await(ctx context.Context, request *exchange, sent <-chan error) (err error) {
	for err == nil {
		select {
		case <-request.settled:
			return nil
		case err = <-sent:
			err = e.sendFailed(err)
		case <-e.life.Done():
			err = context.Cause(e.life)
		case <-ctx.Done():
			err = context.Cause(ctx)
			if !request.answered() {
				e.cancel(request, err)
				return err // a reply from here on may be the server's way of giving up
			}
		}
	}
	if request.answered() {
		return nil
	}
	return err
}

// cancel tells the server that we no longer wait for a reply.
func (e *endpoint) cancel(pending *exchange, cause error) {
	_, streams := e.conn.(*transport.Streamable)
	switch {
	case pending.method == "" || pending.method == "initialize" || pending.method == "server/discover" && pending.owner == nil:
	case e.life.Err() != nil || errors.Is(cause, errCallOver):
	case streams && e.modern():
		e.log(pending.owner, wire.Note, "Cancelled request "+pending.id+" by closing its stream")
	default:
		reason := "Cancelled by the user"
		if !errors.Is(cause, context.Canceled) {
			reason = cause.Error()
		}
		e.notify(pending.owner, "notifications/cancelled", wire.Object("requestId", pending.id, "reason", wire.Quote(reason)))
	}
}

// errUnsent is the cause of a failure when the session had died before a
// request could leave.
var errUnsent = errors.New("the request was not sent")

func (e *endpoint) unsent() error {
	cause := context.Cause(e.life)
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
	stripped.Cause, stripped.Code = nil, wire.Begun
	return &stripped
}

// errForgotten is why a session ended that its server has lost. It stands in for
// transport.ErrSessionLost, which would have the other calls under way made again.
var errForgotten = errors.New("the session was forgotten")

func (e *endpoint) sendFailed(err error) error {
	if errors.Is(err, transport.ErrSessionLost) {
		e.log(nil, wire.Warning, "The server has lost our session, perhaps by restarting. A new one will be initialised.")
		ended := wire.AsFailure(err, "")
		ended.Cause = errForgotten
		e.life.End(ended)
	}
	if e.life.Err() != nil && errors.Is(err, context.Canceled) {
		return context.Cause(e.life)
	}
	return err
}

// serversDoing reports whether a request failed at a server that is alive and let us in.
func (e *endpoint) serversDoing(err error) bool {
	elsewhere := []wire.Stage{wire.StageAuth, wire.StageSecrets, wire.StageDNS, wire.StageConnect, wire.StageTLS}
	return e.life.Err() == nil && !isOverLimit(err) && !slices.Contains(elsewhere, wire.AsFailure(err, wire.StageDiscovery).Stage)
}
