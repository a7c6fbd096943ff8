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
	hangUp    atomic.Pointer[context.CancelFunc] // ends the GET under way, if any
	open      atomic.Bool                        // that GET has had its response
	cleared   atomic.Bool                        // the server has answered a POST beside it
	givenUp   atomic.Bool
}

// hold returns the context for a GET, which lasts until release.
func (s *stalls) hold(ctx context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	s.hangUp.Store(&cancel)
	return ctx, func() {
		s.hangUp.Store(nil)
		s.open.Store(false)
		cancel()
	}
}

// watch times a POST until ended is called.
func (s *stalls) watch() (ended func(responded bool)) {
	if s.cleared.Load() {
		return func(bool) {}
	}
	beside := s.open.Load()
	timer := time.AfterFunc(stallPatience, func() {
		select {
		case s.suspected <- struct{}{}:
		default:
		}
	})
	return func(responded bool) {
		if timer.Stop() && responded && beside && s.open.Load() {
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
		hangUp := c.stalls.hangUp.Load()
		if hangUp == nil || c.stalls.cleared.Load() {
			continue
		}
		answered := make(chan struct{})
		if !c.life.Go(func() { ping(); close(answered) }) {
			return
		}
		if closesWithin(answered, stallPatience) {
			c.stalls.cleared.Store(true)
			return
		}
		note(c.receiver, "Closing the GET stream for a moment, since the server answers no POST beside it, not even a ping")
		(*hangUp)()
		if closesWithin(answered, promptly) {
			count++
		}
	}
	c.stalls.givenUp.Store(true)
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
