package session

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// Subscriptions is the resources that the user follows. It outlives sessions,
// and each new one subscribes again.
type Subscriptions struct {
	mu   sync.Mutex
	uris []string
}

// URIs returns them in the order that they were subscribed to.
func (s *Subscriptions) URIs() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.uris)
}

// Set adds or removes one.
func (s *Subscriptions) Set(uri string, on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uris = slices.DeleteFunc(s.uris, func(other string) bool { return other == uri })
	if on {
		s.uris = append(s.uris, uri)
	}
}

// HearsUpdates reports whether an update of a resource could arrive now. Over HTTP a session
// outlasts its server, and only its stream tells.
func (l *Link) HearsUpdates(uri string) bool {
	s := l.Current()
	if s == nil {
		return false
	}
	_, unconfirmed := s.subscriber.unconfirmed.Load(uri)
	return !unconfirmed && !s.subscriber.streamClosed.Load()
}

const listenMethod = "subscriptions/listen"

// subscriber keeps the server sending the changes that the session follows.
type subscriber struct {
	rpc   *endpoint
	setup *Setup
	lists *catalog

	listener     atomic.Pointer[listener]
	interrupted  atomic.Bool // the subscription has been closed since it was last acknowledged
	streamClosed atomic.Bool // the stream that carries the server's announcements is closed
	unconfirmed  sync.Map    // by URI, the subscriptions of an earlier session that the server has yet to accept
}

// listener is one run of `subscriptions/listen`, reopened until it is replaced.
type listener struct {
	stop     context.CancelFunc
	idle     bool              // it follows nothing, so no request was sent
	answered chan gjson.Result // the filter that the server took, or else its error
}

func (s *subscriber) setStreamOpen(isOpen bool) {
	if !s.streamClosed.CompareAndSwap(isOpen, !isOpen) {
		return
	}
	if isOpen {
		// Whatever changed meanwhile went unannounced.
		for _, uri := range s.setup.Subscriptions.URIs() {
			s.setup.Updated(uri)
		}
	}
	s.setup.streamChanged()
}

// set starts or stops following a resource.
func (s *subscriber) set(current *call, uri string, on bool) (*wire.Reply, error) {
	s.setup.Subscriptions.Set(uri, on)
	s.unconfirmed.Delete(uri)
	reply, err := s.subscribe(current.ctx, current, uri, on)
	if err != nil || reply.Outcome() != wire.OK {
		s.setup.Subscriptions.Set(uri, false)
	}
	return reply, err
}

// subscribe returns no reply in 2026, where one long request carries them all.
func (s *subscriber) subscribe(ctx context.Context, owner *call, uri string, on bool) (*wire.Reply, error) {
	if !s.rpc.modern() {
		return s.rpc.request(ctx, owner, map[bool]string{true: wire.Subscribe, false: wire.Unsubscribe}[on], wire.Object("uri", wire.Quote(uri)))
	}
	listening := s.listen()
	if !on {
		return nil, nil
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case answer := <-listening.answered:
		if answer.Get("code").Exists() {
			return nil, wire.Failf(wire.StageCall, "the server refused %s: %s", listenMethod, wire.DescribeError(answer))
		}
		if !slices.ContainsFunc(answer.Get("resourceSubscriptions").Array(), func(taken gjson.Result) bool { return taken.Str == uri }) {
			return nil, wire.Failf(wire.StageCall, "the server's acknowledgement of %s leaves this resource out", listenMethod).
				WithHint("It may not declare resources.subscribe.")
		}
		s.rpc.log(owner, wire.Note, "The server acknowledged "+listenMethod+" for "+answer.Raw)
		return nil, nil
	}
}

// resubscribe gives a new session the subscriptions of the last. Each counts as
// updated once it is taken up, since it may have changed between the two.
func (s *subscriber) resubscribe() {
	if s.rpc.modern() {
		if len(s.setup.Subscriptions.URIs()) > 0 {
			s.setStreamOpen(false) // until the server acknowledges them
		}
		s.listen()
		return
	}
	for _, uri := range s.setup.Subscriptions.URIs() {
		s.unconfirmed.Store(uri, true)
		s.rpc.life.Go(func() {
			reply, err := s.subscribe(s.rpc.life, nil, uri, true)
			switch {
			case err != nil: // the next session tries again
			case reply.Outcome() == wire.OK:
				s.unconfirmed.Delete(uri)
				s.setup.Updated(uri)
			default:
				s.setup.Subscriptions.Set(uri, false)
				s.rpc.log(nil, wire.Warning, "The server refused to send updates of "+uri+" again: "+wire.DescribeError(reply.Value))
			}
		})
	}
}

// listen replaces the session's 2026-07-28 subscription by one for all that it
// now follows.
func (s *subscriber) listen() *listener {
	var filter, uris []string
	if s.setup.ListAll { // a one-off command has no use for changes to lists
		filter = s.listFilter()
	}
	for _, uri := range s.setup.Subscriptions.URIs() {
		uris = append(uris, wire.Quote(uri))
	}
	if uris != nil {
		filter = append(filter, "resourceSubscriptions", wire.Array(uris))
	}
	return s.listenFor(filter)
}

// listFilter asks for the changes of every list that declares them.
func (s *subscriber) listFilter() (filter []string) {
	for _, capability := range []string{"tools", "resources", "prompts"} {
		if s.rpc.info().Capabilities.Get(capability + ".listChanged").Bool() {
			filter = append(filter, capability+"ListChanged", "true")
		}
	}
	return filter
}

func (s *subscriber) announcesChanges() bool {
	return s.listFilter() != nil || s.rpc.info().Capabilities.Get("resources.subscribe").Bool()
}

func (s *subscriber) listenFor(filter []string) *listener {
	ctx, stop := context.WithCancel(s.rpc.life)
	next := &listener{stop: stop, idle: filter == nil, answered: make(chan gjson.Result, 1)}
	if previous := s.listener.Swap(next); previous != nil {
		previous.stop()
	}
	if filter != nil {
		s.rpc.life.Go(func() { s.keepListening(ctx, next, wire.Object("notifications", wire.Object(filter...))) })
	}
	return next
}

func (s *subscriber) keepListening(ctx context.Context, current *listener, params string) {
	const first, longest = 250 * time.Millisecond, 30 * time.Second
	for wait := first; ; wait = min(2*wait, longest) {
		opened := time.Now()
		reply, err := s.rpc.request(ctx, nil, listenMethod, params)
		if ctx.Err() == nil {
			s.setStreamOpen(false)
		}
		if err == nil && reply.IsError {
			warning := wire.Text("", wire.Warning, "The server refused "+listenMethod+", so its changes will not show: "+wire.DescribeError(reply.Value))
			if reply.Code() == wire.CodeMethodNotFound && s.announcesChanges() {
				warning.Blame(wire.UnservedCapability, listenMethod)
			}
			s.rpc.record(nil, warning)
			offer(current.answered, reply.Value)
			return
		}
		if time.Since(opened) > longest {
			wait = first
		}
		s.interrupted.Store(ctx.Err() == nil)
		if !platform.Pause(ctx, wait) {
			return
		}
		s.rpc.log(nil, wire.Note, "The subscription ended; opening it again")
	}
}

// acknowledged takes the server's word that a subscription is open.
func (s *subscriber) acknowledged(params gjson.Result) {
	current := s.listener.Load()
	missed := s.interrupted.Swap(false)
	s.setStreamOpen(true)
	if current != nil {
		offer(current.answered, params.Get("notifications"))
	}
	// Whatever changed while it was closed went unannounced.
	for _, how := range listings {
		if missed {
			s.lists.changed("notifications/" + how.capability + "/list_changed")
		}
	}
}
