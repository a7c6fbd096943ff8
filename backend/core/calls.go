package core

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"patchbay/backend/load"
	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// Result is a call and, once the server has answered, its reply.
type Result struct {
	wire.Call
	Progress *wire.Progress // the latest, while it runs
	Task     *wire.Task     // the latest status, if it became one and is still running
	Reply    *wire.Reply    // nil also for a message that was due no reply
}

// Running is a call that this process makes.
type Running struct {
	ID      int64
	peer    *peer
	request CallRequest
	masker  *mask.Masker
	cancel  context.CancelFunc
	done    chan struct{}
	script  *script     // for a step of a flow
	meter   *load.Meter // for a load test
	appOf   int64       // for an app's call, the call that the app shows

	unrecorded bool
	endWork    func() // for a tool call, which may write what is watched

	mu     sync.Mutex
	result Result
	err    error
}

// StartCall records a call, gives it its place in the server's queue and
// returns. Ending ctx cancels the call.
func (c *Core) StartCall(ctx context.Context, request CallRequest) (*Running, error) {
	return c.startCall(ctx, request, nil)
}

func (c *Core) startCall(ctx context.Context, request CallRequest, script *script) (*Running, error) {
	if request.Automatic {
		ctx = session.Unasked(ctx)
	}
	return c.admit(ctx, &request, c.source(script), func(ctx context.Context, running *Running) {
		var turn *session.Turn
		if request.Method == wire.CallTool && !request.composed() {
			turn = running.peer.link.Queue.Join()
		}
		running.script = script
		go c.run(ctx, running, request, turn)
	})
}

// admit checks and records a call. start runs before anyone else sees the call.
func (c *Core) admit(ctx context.Context, request *CallRequest, source wire.Source, start func(context.Context, *Running)) (*Running, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	p, err := c.knownPeer(request.Server)
	if err != nil {
		return nil, err
	}
	kind, subject := request.subject()
	marks := p.marks()
	masker := p.masks.Masker(marks(subject))
	if kind == registry.Resource && !request.composed() { // its URI is stored at once
		c.catchUp()
		templates, _ := p.catalog(registry.Template) // without them, the other rules still hold
		p.declareFilled(request.Name, templates, marks)
	}
	ctx, cancel := context.WithCancel(ctx)
	running := &Running{peer: p, request: *request, masker: masker, unrecorded: c.options.NoHistory || p.unrecorded(), cancel: cancel, done: make(chan struct{})}
	arrival, err := c.arrive(running)
	if err != nil {
		cancel()
		return nil, err
	}
	defer arrival.Leave()
	_ = arrival.Wait(context.WithoutCancel(ctx)) // a cancelled call is recorded too

	call := wire.Call{
		Server: p.name, Source: source, Method: request.Method, Name: masker.Tagged(request.Name),
		AsTask: request.AsTask, Outcome: wire.Queued, StartedAt: time.Now(),
	}
	if running.unrecorded {
		call.ID = c.unrecordedID(call.StartedAt)
	} else if call.ID, err = c.store.AddCall(call); err != nil {
		c.depart(running)
		cancel()
		close(running.done)
		return nil, fmt.Errorf("the call was not sent, because it could not be recorded: %w", err)
	}
	call.Arguments, call.Meta = request.Arguments, request.Meta
	running.ID, running.result = call.ID, Result{Call: call}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls[call.ID] = running
	c.events.publish(CallsChanged, call.ID)
	start(ctx, running)
	return running, nil
}

// arrive counts a call as its server's, so that Disconnect cancels it even while it waits for the store.
// A server's calls take turns to be recorded, so that its history and its queue agree on the order.
func (c *Core) arrive(running *Running) (*session.Turn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, session.ErrClosed
	}
	c.unfinished = append(c.unfinished, running)
	if running.request.Method == wire.CallTool {
		running.endWork = c.work.BeginCall()
	}
	return running.peer.arrivals.Join(), nil
}

func (c *Core) depart(running *Running) {
	if running.endWork != nil {
		go running.endWork()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unfinished = slices.DeleteFunc(c.unfinished, func(other *Running) bool { return other == running })
}

// unrecordedID is negative and from the clock, so that it is no stored call's id, nor one of an earlier run.
func (c *Core) unrecordedID(started time.Time) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID = min(c.lastID-1, -started.UnixMicro())
	return c.lastID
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

// notified takes a notification that a call has caused.
func (c *Core) notified(frame *wire.Frame) {
	running := c.running(frame.CallID)
	if running == nil {
		return
	}
	if running.script != nil {
		running.mu.Lock()
		running.script.notifications = append(running.script.notifications, strings.TrimPrefix(frame.Body, "\uFEFF"))
		running.mu.Unlock()
	}
	if progress := wire.ProgressOf(frame); progress != nil {
		running.update(func(result *Result) { result.Progress = progress })
	}
}

func (c *Core) source(script *script) wire.Source {
	switch {
	case script != nil:
		return wire.FromFlow
	case c.options.Desktop:
		return wire.FromWindow
	}
	return wire.FromCLI
}
