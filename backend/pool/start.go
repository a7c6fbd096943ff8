package pool

import (
	"context"
	"fmt"
	"slices"
	"time"

	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// CallOptions says who makes a call, and how. Only Source is required.
type CallOptions struct {
	Source wire.Source
	// SkipsQueue sends a tool call at once, though another is under way.
	SkipsQueue bool
	Timeout    time.Duration // in place of the server's own
	// Answer settles the call's questions. Nil from it passes one on to the user, and an error cancels the call.
	Answer func(context.Context, Question) (*Answer, error)
	// AsksAt is another call, with which the user is shown this one's questions.
	AsksAt int64
	// OnListed is told how the server lists the tool or prompt just before the call is sent, or why it does not.
	OnListed func(listed *registry.Definition, listFailure error)
	// OnNotification gets each notification that the call causes, unmasked. It must not block.
	OnNotification func(body string)
	// Via carries the call in place of the server's session, and is closed when it ends.
	Via *SideConnection
	// OnStarted makes Start the call's goroutine, which spares a run of many calls the hand-offs:
	// it gets the call's id, and Start returns when the call has ended.
	OnStarted func(id int64)
	// IsAttempt keeps a call out of the history, and out of the window.
	IsAttempt bool
	// Sender takes the place of sending the request once.
	Sender Sender
}

// Sender makes one call of the history out of any number of requests.
type Sender interface {
	// Send runs when the request is ready, and again if a sign-in mends its error.
	Send(ctx context.Context, call *Running, s *session.Session, request session.Request) error
	// Conclude gives a call that was sent its reply, before that is stored.
	Conclude(*Running, *Result)
}

// Start records a call, gives it its place in the server's queue and returns.
// Ending ctx cancels the call. An error means that nothing was recorded or sent.
func (p *Pool) Start(ctx context.Context, ref servers.Ref, request Request, options CallOptions) (*Running, error) {
	ctx, cancel := context.WithCancel(ctx)
	if request.Automatic {
		ctx = session.Unasked(ctx)
	}
	running, turn, err := p.admit(ctx, cancel, ref, request, options)
	if err != nil {
		cancel()
		return nil, err
	}
	if options.OnStarted == nil {
		go running.run(ctx, turn)
		return running, nil
	}
	options.OnStarted(running.ID)
	running.run(ctx, turn)
	return running, nil
}

// admit records a call, and returns its place in the queue if it takes one.
func (p *Pool) admit(ctx context.Context, cancel context.CancelFunc, ref servers.Ref, request Request, options CallOptions) (*Running, *session.Turn, error) {
	request.Server = ref.String()
	if err := request.Check(); err != nil {
		return nil, nil, err
	}
	peer, err := p.peerToUse(ref)
	if err != nil {
		return nil, nil, err
	}
	definition := p.servers.Masked(ref)
	running := &Running{
		Request: request, Options: options, Masker: peer.masks.forNewCall(request, definition), peer: peer, data: p.data,
		unrecorded: p.options.NoHistory || definition.NoHistory || options.IsAttempt, cancel: cancel, done: make(chan struct{}),
	}
	arrival, err := p.arrive(running)
	if err != nil {
		return nil, nil, err
	}
	defer arrival.Leave()
	_ = arrival.Wait(context.WithoutCancel(ctx)) // a cancelled call is recorded too
	if err := p.number(running); err != nil {
		p.depart(running)
		close(running.done)
		return nil, nil, fmt.Errorf("the call was not sent, because it could not be recorded: %w", err)
	}
	var turn *session.Turn
	if request.Method == wire.CallTool && !request.Composed() && !options.SkipsQueue {
		turn = peer.link.Queue.Join()
	}
	return running, turn, nil
}

// arrive counts a call as its server's, so that Disconnect cancels it even while it waits for the store.
// A server's calls take turns to be recorded, so that its history and its queue agree on the order.
func (p *Pool) arrive(running *Running) (*session.Turn, error) {
	running.endWork = func() {}
	if running.Request.Method == wire.CallTool {
		running.endWork = p.Listener.CallingTool()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, session.ErrClosed
	}
	p.unfinished = append(p.unfinished, running)
	return running.peer.arrivals.Join(), nil
}

// number gives a call its id, and with that its row in the history.
func (p *Pool) number(running *Running) (err error) {
	request := running.Request
	call := wire.Call{
		Server: request.Server, Environment: running.peer.ref.Environment, Source: running.Options.Source, Method: request.Method, Name: running.Masker.Tagged(request.Name),
		AsTask: request.AsTask, Outcome: wire.Queued, StartedAt: time.Now(),
	}
	if !running.unrecorded {
		if call.ID, err = p.data.Store.Calls.Add(call, running.peer.ref.Setting()); err != nil {
			return err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if running.unrecorded {
		// Negative and from the clock, so that it is no stored call's id, nor one of an earlier run.
		p.lastID = min(p.lastID-1, -call.StartedAt.UnixMicro())
		call.ID = p.lastID
	}
	call.Arguments, call.Meta = request.Arguments, request.Meta
	running.ID, running.result = call.ID, Result{Call: call}
	running.storedName = call.Name
	p.calls[call.ID] = running
	running.publish()
	return nil
}

func (p *Pool) depart(running *Running) {
	running.endWork()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unfinished = slices.DeleteFunc(p.unfinished, func(other *Running) bool { return other == running })
}

// Idle reports whether this process has no call under way.
func (p *Pool) Idle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.unfinished) == 0
}

// Cancel cancels a waiting or running call of this process.
func (p *Pool) Cancel(id int64) error {
	if running := p.Running(id); running != nil {
		running.cancel()
		return nil
	}
	call, err := p.data.Store.Calls.Get(id)
	if err == nil && call.Unfinished() {
		return reject.Invalid("call %d belongs to another Patchbay process: cancel it there", id)
	}
	return err
}
