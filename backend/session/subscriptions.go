package session

import (
	"context"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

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
	if s.uris = slices.DeleteFunc(s.uris, func(other string) bool { return other == uri }); on {
		s.uris = append(s.uris, uri)
	}
}

// HearsUpdates reports whether an update of a resource could arrive now. Over HTTP a session
// outlasts its server, and only its stream tells.
func (l *Link) HearsUpdates(uri string) bool {
	s := l.Open()
	if s == nil {
		return false
	}
	_, untaken := s.untaken.Load(uri)
	return !untaken && !s.deaf.Load()
}

func (s *Session) setHearing(hearing bool) {
	if !s.deaf.CompareAndSwap(hearing, !hearing) {
		return
	}
	if hearing {
		// Whatever changed meanwhile went unannounced.
		for _, uri := range s.setup.Subscriptions.URIs() {
			s.setup.Updated(uri)
		}
	}
	s.setup.hearingChanged()
}

// setSubscription starts or stops following a resource.
func (s *Session) setSubscription(current *call, uri string, on bool) (*wire.Reply, error) {
	s.setup.Subscriptions.Set(uri, on)
	s.untaken.Delete(uri)
	reply, err := s.subscribe(current.ctx, current, uri, on)
	if err != nil || reply.Outcome() != wire.OK {
		s.setup.Subscriptions.Set(uri, false)
	}
	return reply, err
}

// subscribe returns no reply in 2026, where one long request carries them all.
func (s *Session) subscribe(ctx context.Context, owner *call, uri string, on bool) (*wire.Reply, error) {
	if !s.modern() {
		return s.request(ctx, owner, map[bool]string{true: wire.Subscribe, false: wire.Unsubscribe}[on], wire.Object("uri", wire.Quote(uri)))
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
		s.log(owner, wire.Note, "The server acknowledged "+listenMethod+" for "+answer.Raw)
		return nil, nil
	}
}

// resubscribe gives a new session the subscriptions of the last. Each counts as
// updated once it is taken up, since it may have changed between the two.
func (s *Session) resubscribe() {
	if s.modern() {
		if len(s.setup.Subscriptions.URIs()) > 0 {
			s.setHearing(false) // until the server acknowledges them
		}
		s.listen()
		return
	}
	for _, uri := range s.setup.Subscriptions.URIs() {
		s.untaken.Store(uri, true)
		s.spawn(func() {
			reply, err := s.subscribe(s.life, nil, uri, true)
			switch {
			case err != nil: // the next session tries again
			case reply.Outcome() == wire.OK:
				s.untaken.Delete(uri)
				s.setup.Updated(uri)
			default:
				s.setup.Subscriptions.Set(uri, false)
				s.log(nil, wire.Warning, "The server refused to send updates of "+uri+" again: "+wire.DescribeError(reply.Value))
			}
		})
	}
}
