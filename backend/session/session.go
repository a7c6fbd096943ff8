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

	"github.com/tidwall/gjson"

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
	// Cookie receives each cookie that the server sets, before any frame that may hold it.
	Cookie func(name, value string)
	// SkipDiscover is set for a server that `server/discover` has harmed before.
	SkipDiscover bool
	// ListAll fetches every list on connecting, and not when first asked.
	ListAll       bool
	Subscriptions *Subscriptions // set by the Link
	streamChanged func()         // likewise

	// Record receives every frame, in order.
	Record func(*wire.Frame)
	// Ask opens a question without blocking. The function that it returns waits
	// for the answer, or returns the cause of the context's end.
	Ask func(context.Context, Question) (wait func() (Answer, error))
	// Listed receives each list before those who wait for it do, and Cache after.
	Listed, Cache func(*registry.List)
	// Updated receives the URI of a resource that the server says has changed.
	Updated func(uri string)
	// Instructed, if set, receives the server's instructions after a handshake that went well.
	Instructed func(string)
	// Opened reports how the handshake went.
	Opened func(discoverHarms bool)
}

// Info is what a server says of itself in the handshake.
type Info struct {
	Protocol     string
	Transport    config.Transport // the one that worked
	Server       gjson.Result     // its name, title and version
	Capabilities gjson.Result
	Instructions string
}

// CapabilityNames lists what the server declares, as "tools" and "tools.listChanged".
func (i Info) CapabilityNames() (names []string) {
	if !i.Capabilities.IsObject() {
		return nil
	}
	for name, settings := range i.Capabilities.ForEach {
		if name.Str != "extensions" && name.Str != "experimental" {
			names = append(names, name.Str)
		}
		for option, value := range settings.ForEach {
			if option.Str != "" && (value.Type == gjson.True || value.IsObject()) {
				names = append(names, name.Str+"."+option.Str)
			}
		}
	}
	return names
}

// Session is one connection. It is not reopened; a Link makes a new one.
// It is safe for concurrent use.
type Session struct {
	users atomic.Int32 // those that a Link is serving

	setup      Setup
	rpc        *endpoint
	calls      *callSet
	lists      *catalog
	subscriber *subscriber
	answerer   *answerer
	listening  <-chan struct{} // closed once the GET stream has had its chance to open; nil where there is none

	mu    sync.Mutex
	trial *trial
}

func newSession(setup Setup) *Session {
	s := &Session{setup: setup, calls: &callSet{claims: map[*call]wire.Claim{}}}
	s.rpc = &endpoint{
		server: setup.Server, life: transport.NewLifetime(), dialed: make(chan struct{}), onFrame: setup.Record,
		pending:     pendingRequests{byID: map[string]*exchange{}},
		receiverFor: func(owner *call, request *exchange) transport.Receiver { return receiver{s, owner, request} },
	}
	s.rpc.agreed.Store(&Info{})
	s.lists = &catalog{
		rpc: s.rpc, listed: setup.Listed, cache: setup.Cache, listens: setup.ListAll,
		latest: map[registry.Kind]*fetch{}, refreshing: map[registry.Kind]bool{},
	}
	s.subscriber = &subscriber{rpc: s.rpc, setup: &s.setup, lists: s.lists}
	s.answerer = &answerer{rpc: s.rpc, calls: s.calls, ask: setup.Ask, open: map[string]*openQuestion{}}
	return s
}

// Info returns what the handshake told of the server.
func (s *Session) Info() Info { return s.rpc.info() }

// Ended reports whether the session has died or been closed.
func (s *Session) Ended() bool { return s.rpc.life.Err() != nil }

// close returns when nothing of the session is left.
func (s *Session) close() {
	s.rpc.life.Close(ErrClosed)
	if s.rpc.conn != nil {
		s.rpc.conn.Close()
	}
	s.lists.caching.Wait()
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// offer sends a value unless the channel is full.
func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}
