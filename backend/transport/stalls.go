package transport

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// stallPatience is how long a POST may get no response before a ping is sent, and the ping before the GET stream is closed.
	stallPatience = 750 * time.Millisecond
	// promptly is how soon after that an answer counts as its effect. The stream opens again only later.
	promptly = defaultRetry * 4 / 5
	// mostStalls is how often that must happen before the stream is given up: once may be a slow tool that ended just then.
	mostStalls = 2
)

// stalls finds out a server that serves one request at a time, and so no POST while its GET stream is open.
type stalls struct {
	suspected chan struct{}
	current   atomic.Pointer[heldGet] // nil between GETs, and from the moment that we hang up
	cleared   atomic.Bool             // the server has answered a POST beside one
	givenUp   atomic.Bool
}

// heldGet is one GET that is under way.
type heldGet struct {
	cancel context.CancelFunc
	open   atomic.Bool // it has had its response
	pinged bool        // a ping has got past it
}

// hold returns the context for a GET, which lasts until hangUp.
func (s *stalls) hold(ctx context.Context) (context.Context, *heldGet) {
	get := &heldGet{}
	ctx, get.cancel = context.WithCancel(ctx)
	s.current.Store(get)
	if s.givenUp.Load() {
		s.hangUp(get)
	}
	return ctx, get
}

func (s *stalls) hangUp(get *heldGet) {
	s.current.CompareAndSwap(get, nil)
	get.cancel()
}

// watch times a POST until ended is called. It keeps raising suspicion, since a later GET may overtake the POST.
func (s *stalls) watch() (ended func(responded bool)) {
	if s.cleared.Load() || s.givenUp.Load() {
		return func(bool) {}
	}
	get, started := s.current.Load(), time.Now()
	beside := get != nil && get.open.Load()
	var over atomic.Bool
	var remind func()
	remind = func() {
		if over.Load() {
			return
		}
		select {
		case s.suspected <- struct{}{}:
		default:
		}
		time.AfterFunc(stallPatience, remind)
	}
	first := time.AfterFunc(stallPatience, remind)
	return func(responded bool) {
		over.Store(true)
		first.Stop()
		if responded && beside && s.current.Load() == get && time.Since(started) < stallPatience {
			s.cleared.Store(true)
		}
	}
}

// freeStalledPosts closes the GET stream when neither a POST nor a ping gets past it.
func (c *Streamable) freeStalledPosts(ping func()) {
	for count := 0; count < mostStalls; {
		select {
		case <-c.stalls.suspected:
		case <-c.life.Done():
			return
		}
		get := c.stalls.current.Load()
		if get == nil || c.stalls.cleared.Load() {
			continue
		}
		answered := make(chan struct{})
		if !c.life.Go(func() { ping(); close(answered) }) {
			return
		}
		if closesWithin(answered, stallPatience) {
			// A GET with no response may not have reached the server before the first ping.
			if get.pinged {
				c.stalls.cleared.Store(true)
			}
			get.pinged = true
			continue
		}
		note(c.receiver, "Closing the GET stream for a moment, since the server answers no POST beside it, not even a ping")
		c.stalls.hangUp(get)
		if closesWithin(answered, promptly) {
			count++
		}
	}
	c.stalls.givenUp.Store(true)
	if get := c.stalls.current.Load(); get != nil {
		c.stalls.hangUp(get)
	}
	warn(c.receiver, "The server answers no POST while its GET stream is open, so that stays closed. It should serve requests side by side, or answer the GET with 405.")
}

func closesWithin(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
