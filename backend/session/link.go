package session

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// Status is where a Link stands.
type Status string

// The statuses.
const (
	Disconnected Status = "disconnected"
	Connecting   Status = "connecting"
	Connected    Status = "connected"
	Failed       Status = "failed"
)

// State is a Link at one moment.
type State struct {
	Status  Status
	Info    Info          // when Connected
	Failure *wire.Failure // when Failed
	// Connection numbers the latest attempt, even once it has ended. No other, of any Link, has that number.
	Connection int64
}

var attempts atomic.Int64

// Link is one server's place in the pool: at most one session, opened when it
// is first needed and again after it has died.
type Link struct {
	Queue         Queue
	Subscriptions Subscriptions

	prepare func(context.Context) (Setup, error)
	changed func()

	mu      sync.Mutex
	current *connection
	latest  int64 // the number of the latest attempt
	failure *wire.Failure
	alive   map[*connection]struct{} // current, and those still closing
}

// connection is one attempt, and then the session that it opened.
type connection struct {
	cancel  context.CancelFunc
	opened  chan struct{} // closed when session or err is set
	gone    chan struct{} // closed when nothing of it is left
	session *Session
	err     error
}

// NewLink returns a disconnected Link. prepare runs before each attempt, and
// changed after each change of State.
func NewLink(prepare func(context.Context) (Setup, error), changed func()) *Link {
	return &Link{prepare: prepare, changed: changed, alive: map[*connection]struct{}{}}
}

type unaskedKey struct{}

// Unasked marks work that no user has asked for. It fails where the Link has Stopped, and so starts no server.
func Unasked(ctx context.Context) context.Context { return context.WithValue(ctx, unaskedKey{}, true) }

// Stopped says why only a user may connect: ErrClosed after Close, or else the failure.
// It is nil for a session that a live server has merely forgotten.
func (l *Link) Stopped() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stopped()
}

func (l *Link) stopped() error {
	var cause error
	switch {
	case l.failure != nil:
		cause = l.failure
	case l.current == nil:
		cause = ErrClosed
	case closed(l.current.opened):
		cause = context.Cause(l.current.session.rpc.life) // it may have died, and not be released yet
	}
	if errors.Is(cause, errForgotten) {
		return nil
	}
	return cause
}

// Session returns the open session, or waits for the attempt that all callers
// share. Ending ctx ends only this caller's wait.
func (l *Link) Session(ctx context.Context) (*Session, error) {
	l.mu.Lock()
	if err := context.Cause(ctx); err != nil {
		l.mu.Unlock()
		return nil, err
	}
	current := l.current
	if current == nil || closed(current.opened) && (current.err != nil || current.session.rpc.life.Err() != nil) {
		if err := l.stopped(); err != nil && ctx.Value(unaskedKey{}) != nil {
			l.mu.Unlock()
			return nil, err
		}
		life, cancel := context.WithCancel(context.Background())
		current = &connection{cancel: cancel, opened: make(chan struct{}), gone: make(chan struct{})}
		l.current, l.failure, l.alive[current] = current, nil, struct{}{}
		l.latest = attempts.Add(1)
		go l.run(life, current)
	}
	l.mu.Unlock()
	select {
	case <-current.opened:
		return current.session, current.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Current returns the session if there is one. It never connects.
func (l *Link) Current() *Session {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current == nil || !closed(l.current.opened) {
		return nil
	}
	return l.current.session
}

// With runs use on the session. If that turns out to be dead or forgotten, so
// that the server ran nothing, use gets one more go on a new one.
func (l *Link) With(ctx context.Context, use func(*Session) error) error {
	for retried := false; ; retried = true {
		session, err := l.Session(ctx)
		if err != nil {
			return err
		}
		if err = session.serve(use); retried || !errors.Is(err, transport.ErrSessionLost) && !errors.Is(err, errUnsent) {
			return err
		}
	}
}

// serve runs use, and ends the session if its server is out of reach. Another
// user, such as a task that outlasts failed polls, keeps it open.
func (s *Session) serve(use func(*Session) error) error {
	s.users.Add(1)
	err := use(s)
	failure, _ := errors.AsType[*wire.Failure](err)
	unreachable := failure != nil && slices.Contains([]wire.Stage{wire.StageDNS, wire.StageConnect, wire.StageTLS}, failure.Stage)
	if s.users.Add(-1) == 0 && unreachable {
		s.rpc.life.End(failure)
	}
	return err
}

func (l *Link) run(life context.Context, current *connection) {
	l.changed()
	setup, err := l.prepare(life)
	setup.Subscriptions, setup.streamChanged = &l.Subscriptions, l.changed
	if err == nil {
		current.session, err = open(life, setup)
	}
	current.err = err
	if err != nil {
		l.release(current, err)
	}
	close(current.opened)
	if err == nil {
		l.changed()
		select {
		case <-life.Done():
		case <-current.session.rpc.life.Done():
			l.release(current, context.Cause(current.session.rpc.life))
		}
		current.session.close()
	}
	current.cancel()
	l.mu.Lock()
	delete(l.alive, current)
	l.mu.Unlock()
	close(current.gone)
}

// release takes a connection that failed or died out of the pool.
func (l *Link) release(ended *connection, cause error) {
	l.mu.Lock()
	if l.current == ended {
		l.current, l.failure = nil, wire.AsFailure(cause, wire.StageCall)
	}
	l.mu.Unlock()
	l.changed()
}

// Close cancels the attempt or ends the session, and waits until it is gone.
func (l *Link) Close() {
	l.mu.Lock()
	l.current, l.failure = nil, nil
	var closing []*connection
	for connection := range l.alive {
		connection.cancel()
		closing = append(closing, connection)
	}
	l.mu.Unlock()
	l.changed()
	for _, connection := range closing {
		<-connection.gone
	}
}

// ClearFailure makes the Link disconnected, if it still stands at this failure.
func (l *Link) ClearFailure(failure *wire.Failure) {
	l.mu.Lock()
	if l.failure == failure {
		l.failure = nil
	}
	l.mu.Unlock()
	l.changed()
}

// State returns where the Link stands.
func (l *Link) State() State {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.failure != nil:
		return State{Status: Failed, Failure: l.failure, Connection: l.latest}
	case l.current == nil:
		return State{Status: Disconnected, Connection: l.latest}
	case closed(l.current.opened):
		return State{Status: Connected, Info: l.current.session.Info(), Connection: l.latest}
	}
	return State{Status: Connecting, Connection: l.latest}
}
