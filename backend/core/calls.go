package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// CallTool is the method of a tool call.
const CallTool = "tools/call"

// mostKept bounds the finished calls whose unmasked results stay in memory.
const mostKept = 50

// CallRequest is a call to make.
type CallRequest struct {
	Server    string `json:"server"`
	Method    string `json:"method"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // JSON, sent as it is written
}

// Result is a call and, once the server has answered, its reply.
type Result struct {
	wire.Call
	Progress *wire.Progress // the latest, while it runs
	Reply    *wire.Reply
}

// Running is a call that this process makes.
type Running struct {
	ID     int64
	peer   *peer
	cancel context.CancelFunc
	done   chan struct{}

	mu     sync.Mutex
	result Result
	err    error
}

// StartCall records a call, gives it its place in the server's queue and
// returns. Ending ctx cancels the call.
func (c *Core) StartCall(ctx context.Context, request CallRequest) (*Running, error) {
	if strings.TrimSpace(request.Arguments) == "" {
		request.Arguments = "{}"
	}
	if err := wire.CheckJSON(request.Arguments); err != nil {
		return nil, invalid("the arguments are %w", err)
	}
	p, err := c.knownPeer(request.Server)
	if err != nil {
		return nil, err
	}
	call := wire.Call{Server: p.name, Method: request.Method, Name: p.masker.Mask(request.Name), Outcome: wire.Queued}

	// One lock over both, so that history and the queue agree on the order.
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, session.ErrClosed
	}
	call.StartedAt = time.Now()
	if c.lastID++; c.options.NoHistory {
		call.ID = c.lastID
	} else if call.ID, err = c.store.AddCall(call); err != nil {
		return nil, fmt.Errorf("the call was not sent, because it could not be recorded: %w", err)
	}
	var turn *session.Turn
	if request.Method == CallTool {
		turn = p.link.Queue.Join()
	}
	call.Arguments = request.Arguments
	ctx, cancel := context.WithCancel(ctx)
	running := &Running{ID: call.ID, peer: p, cancel: cancel, done: make(chan struct{}), result: Result{Call: call}}
	c.calls[call.ID] = running
	c.events.publish(CallsChanged, call.ID)
	go c.run(ctx, running, request, turn)
	return running, nil
}

// Wait returns the finished call with its reply unmasked. An error means that
// it could not be recorded; the result is good all the same.
func (r *Running) Wait() (Result, error) {
	<-r.done
	return r.snapshot(), r.err
}

// CancelCall cancels a waiting or running call of this process.
func (c *Core) CancelCall(id int64) error {
	running := c.running(id)
	if running != nil {
		running.cancel()
		return nil
	}
	call, err := c.storedCall(id)
	if err == nil && (call.Outcome == wire.Queued || call.Outcome == wire.Running) {
		return invalid("call %d belongs to another Patchbay process: cancel it there", id)
	}
	return err
}

func (c *Core) running(id int64) *Running {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.calls[id]
}

func (r *Running) snapshot() Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.result
}

func (r *Running) update(change func(*Result)) {
	r.mu.Lock()
	change(&r.result)
	r.mu.Unlock()
	r.peer.core.events.publish(CallsChanged, r.ID)
}

func (c *Core) progressed(id int64, progress *wire.Progress) {
	if running := c.running(id); running != nil {
		running.update(func(result *Result) { result.Progress = progress })
	}
}

func (c *Core) run(ctx context.Context, running *Running, request CallRequest, turn *session.Turn) {
	defer close(running.done)
	defer turn.Leave()
	defer running.cancel()
	var reply *wire.Reply
	var sent time.Time
	err := turn.Wait(ctx)
	if err == nil {
		err = c.unlessUnrecorded(func() error { return c.store.MarkRunning(running.ID) })
		running.update(func(result *Result) { result.Outcome = wire.Running })
	}
	if err == nil {
		err = running.peer.link.With(ctx, func(s *session.Session) error {
			prepared, err := c.prepareCall(ctx, s, running, request)
			if err == nil {
				sent = time.Now()
				reply, err = s.Do(ctx, prepared)
			}
			return err
		})
	}
	result := running.snapshot()
	if sent.IsZero() {
		running.err = c.recordArguments(running, request, running.peer.knownSchema(registry.Tool, request.Name))
	} else {
		result.Duration = time.Since(sent)
	}
	result.Progress, result.Reply = nil, reply
	refusal, _ := errors.AsType[*session.Refusal](err)
	switch {
	case err == nil:
		result.Outcome, result.Size = reply.Outcome(), len(reply.Value.Raw)
	case errors.Is(err, context.Canceled), errors.Is(err, session.ErrClosed), refusal != nil && refusal.ByUser:
		result.Outcome = wire.Cancelled
	default:
		result.Outcome, result.Failure = wire.Failed, running.peer.explain(err, wire.StageCall)
	}
	c.finish(running, result)
}

// prepareCall builds the request and records its arguments, which needs the
// session: its secrets and the tool's schema say what to mask.
func (c *Core) prepareCall(ctx context.Context, s *session.Session, running *Running, request CallRequest) (session.Request, error) {
	p := running.peer
	// A list that cannot be had is no reason not to call.
	list, _ := s.List(ctx, registry.Tool)
	definition := cmp.Or(list.Find(request.Name), &registry.Definition{})
	arguments, err := p.masker.Unmask(request.Arguments)
	if err != nil {
		return session.Request{}, wire.AsFailure(err, wire.StageSettings)
	}
	params := wire.Object("name", wire.Quote(request.Name), "arguments", wire.OneLine(arguments))
	return session.Request{CallID: running.ID, Method: request.Method, Params: params}, c.recordArguments(running, request, definition.InputSchema)
}

func (c *Core) recordArguments(running *Running, request CallRequest, schemaText string) error {
	running.peer.learn(request.Arguments, schemaText)
	return c.unlessUnrecorded(func() error { return c.store.SetArguments(running.ID, running.peer.masker.Mask(request.Arguments)) })
}

func (c *Core) unlessUnrecorded(write func() error) error {
	if c.options.NoHistory {
		return nil
	}
	if err := write(); err != nil {
		return fmt.Errorf("the call could not be recorded: %w", err)
	}
	return nil
}

// finish stores the end of a call before anyone is told of it.
func (c *Core) finish(running *Running, result Result) {
	running.err = cmp.Or(c.unlessUnrecorded(func() error { return c.journal.Finish(result.Call, result.Reply) }), running.err)
	// The store's copy serves, unless it is masked or missing.
	keep := c.options.Desktop && (running.err != nil ||
		result.Reply != nil && running.peer.masker.Mask(result.Reply.Frame.Body) != result.Reply.Frame.Body)
	if running.err != nil && result.Failure == nil && c.options.Desktop {
		result.Failure = wire.AsFailure(running.err, wire.StageCall)
	}
	c.mu.Lock()
	if !keep {
		delete(c.calls, running.ID)
	} else if c.kept = append(c.kept, running.ID); len(c.kept) > mostKept {
		delete(c.calls, c.kept[0])
		c.kept = c.kept[1:]
	}
	c.mu.Unlock()
	running.update(func(current *Result) { *current = result })
}
