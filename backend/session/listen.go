package session

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

const listenMethod = "subscriptions/listen"

// listener is one run of `subscriptions/listen`, reopened until it is replaced.
type listener struct {
	stop     context.CancelFunc
	idle     bool              // it follows nothing, so no request was sent
	answered chan gjson.Result // the filter that the server took, or else its error
}

// listen replaces the session's 2026-07-28 subscription by one for all that it
// now follows.
func (s *Session) listen() *listener {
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
func (s *Session) listFilter() (filter []string) {
	for _, capability := range []string{"tools", "resources", "prompts"} {
		if s.Info().Capabilities.Get(capability + ".listChanged").Bool() {
			filter = append(filter, capability+"ListChanged", "true")
		}
	}
	return filter
}

func (s *Session) announcesChanges() bool {
	return s.listFilter() != nil || s.Info().Capabilities.Get("resources.subscribe").Bool()
}

func (s *Session) listenFor(filter []string) *listener {
	ctx, stop := context.WithCancel(s.life)
	next := &listener{stop: stop, idle: filter == nil, answered: make(chan gjson.Result, 1)}
	s.mu.Lock()
	previous := s.listener
	s.listener = next
	s.mu.Unlock()
	if previous != nil {
		previous.stop()
	}
	if filter != nil {
		s.spawn(func() { s.keepListening(ctx, next, wire.Object("notifications", wire.Object(filter...))) })
	}
	return next
}

func (s *Session) keepListening(ctx context.Context, current *listener, params string) {
	const first, longest = 250 * time.Millisecond, 30 * time.Second
	for wait := first; ; wait = min(2*wait, longest) {
		opened := time.Now()
		reply, err := s.request(ctx, nil, listenMethod, params)
		if ctx.Err() == nil {
			s.setHearing(false)
		}
		if err == nil && reply.IsError {
			warning := wire.Text("", wire.Warning, "The server refused "+listenMethod+", so its changes will not show: "+wire.DescribeError(reply.Value))
			if reply.Code() == wire.CodeMethodNotFound && s.announcesChanges() {
				warning.Blame(wire.UnservedCapability, listenMethod)
			}
			s.record(nil, warning)
			current.answer(reply.Value)
			return
		}
		if time.Since(opened) > longest {
			wait = first
		}
		s.mu.Lock()
		s.interrupted = ctx.Err() == nil
		s.mu.Unlock()
		if !platform.Pause(ctx, wait) {
			return
		}
		s.log(nil, wire.Note, "The subscription ended; opening it again")
	}
}

func (l *listener) answer(value gjson.Result) {
	select {
	case l.answered <- value:
	default:
	}
}

// acknowledged takes the server's word that a subscription is open.
func (s *Session) acknowledged(params gjson.Result) {
	s.mu.Lock()
	current, missed := s.listener, s.interrupted
	s.interrupted = false
	s.mu.Unlock()
	s.setHearing(true)
	if current != nil {
		current.answer(params.Get("notifications"))
	}
	// Whatever changed while it was closed went unannounced.
	for _, how := range listings {
		if missed {
			s.listChanged("notifications/" + how.capability + "/list_changed")
		}
	}
}

// endSubscription handles a server that closes a subscription by cancelling it.
func (s *Session) endSubscription(id string) {
	s.mu.Lock()
	request := s.pending[id]
	s.mu.Unlock()
	if request != nil && request.method == listenMethod {
		request.settle(nil, errWithdrawn)
	}
}
