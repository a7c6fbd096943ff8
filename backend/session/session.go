// Package session speaks MCP to one server: the handshake, discovery, calls,
// and the questions that a server asks back.
//
// Messages are built and read as text. A server's mistake is recorded and ends
// at most the one request that it concerns.
package session

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"patchbay/backend/config"
	"patchbay/backend/registry"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// ErrClosed is why calls end when their session is closed on purpose.
var ErrClosed = errors.New("the connection was closed")

// Setup is all that one connection needs.
type Setup struct {
	Server    config.Server        // with references resolved and secrets in place
	Paths     []func() string      // each gives a PATH; the first with the command is the child's
	Authorize transport.Authorizer // for HTTP
	// SkipProbe is set for a server that `server/discover` has harmed before.
	SkipProbe bool
	// ListAll fetches every list on connecting, and not when first asked.
	ListAll        bool
	Subscriptions  *Subscriptions // set by the Link
	hearingChanged func()         // likewise

	// Record receives every frame, in order.
	Record func(*wire.Frame)
	// Ask opens a question without blocking. The function that it returns waits
	// for the answer, or returns the cause of the context's end.
	Ask func(context.Context, Question) (wait func() (Answer, error))
	// Listed receives each list before those who wait for it do, and Cache after.
	Listed, Cache func(*registry.List)
	// Updated receives the URI of a resource that the server says has changed.
	Updated func(uri string)
	// Opened reports how the handshake went.
	Opened func(probeHarms bool)
}

// Session is one connection. It is not reopened; a Link makes a new one.
type Session struct {
	setup     Setup
	conn      transport.Conn
	dialed    chan struct{}   // closed once conn is set, or never will be
	listening <-chan struct{} // closed once the GET stream has had its chance to open; nil where there is none
	info      atomic.Pointer[Info]
	deaf      atomic.Bool // the stream that carries the server's announcements is closed
	untaken   sync.Map    // by URI, the subscriptions of an earlier session that the server has yet to accept
	lists     map[registry.Kind]*lister

	life context.Context // its cause says why the session ended
	end  context.CancelCauseFunc

	mu          sync.Mutex
	workers     sync.WaitGroup
	caching     sync.WaitGroup // apart from workers, so that the server may exit meanwhile
	lastID      int64
	pending     map[string]*exchange // by the text of the request's id
	calls       map[*call]struct{}
	questions   map[string]*openQuestion // by the id of the server's request
	ownTasks    []*ownTask
	listener    *listener
	interrupted bool // the subscription has been closed since it was last acknowledged
	warned      map[string]bool
	closeOnce   sync.Once
	trial       *trial
}

func newSession(setup Setup) *Session {
	s := &Session{
		setup: setup, dialed: make(chan struct{}), lists: map[registry.Kind]*lister{}, pending: map[string]*exchange{},
		calls: map[*call]struct{}{}, questions: map[string]*openQuestion{}, warned: map[string]bool{},
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.info.Store(&Info{})
	for _, kind := range registry.Kinds {
		s.lists[kind] = &lister{}
	}
	return s
}

// Info returns what the handshake told of the server.
func (s *Session) Info() Info { return *s.info.Load() }

// modern reports whether the session speaks 2026-07-28 or later.
func (s *Session) modern() bool { return s.speaks(wire.Revision20260728) }

func (s *Session) speaks(revision string) bool { return s.Info().Protocol >= revision }

// spawn runs work unless the session has ended; close waits for it.
func (s *Session) spawn(work func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return false
	}
	s.workers.Go(work)
	return true
}

// close returns when nothing of the session is left.
func (s *Session) close() {
	s.closeOnce.Do(func() {
		s.mu.Lock()
		s.end(ErrClosed)
		s.mu.Unlock()
		s.workers.Wait()
		if s.conn != nil {
			s.conn.Close()
		}
		s.caching.Wait()
	})
}

// during returns a context that ends with ctx or with the session.
func (s *Session) during(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.life, func() { cancel(context.Cause(s.life)) })
	return ctx, func(cause error) { stop(); cancel(cause) }
}

// log records text of our own, for a call or, with none, for the server.
func (s *Session) log(owner *call, kind wire.Kind, text string) {
	s.record(owner, wire.Text("", kind, text))
}

func (s *Session) record(owner *call, frame *wire.Frame) {
	if owner != nil {
		frame.CallID = owner.id
	}
	s.setup.Record(frame)
}

// warnOnce keeps a mistake that a server repeats from doubling the log.
func (s *Session) warnOnce(owner *call, text string) { s.blame(owner, "", "", text) }

// blame is warnOnce for a breach of the protocol, which a request of method showed.
func (s *Session) blame(owner *call, kind wire.FaultKind, method, text string) {
	s.mu.Lock()
	repeated := s.warned[text]
	s.warned[text] = true
	s.mu.Unlock()
	if !repeated {
		s.record(owner, wire.Text("", wire.Warning, text).Blame(kind, method))
	}
}
