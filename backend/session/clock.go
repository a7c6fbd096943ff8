package session

import (
	"sync"
	"time"

	"patchbay/backend/wire"
)

// overallLimit ends a call that reports progress for ever.
const overallLimit = 12 * time.Hour

// clock times a server. It stops while a person is answering, and progress
// winds it up again.
type clock struct {
	mu       sync.Mutex
	timer    *time.Timer
	limit    time.Duration
	deadline time.Time // no reset goes past it
	pauses   int
	pausedAt time.Time
	stopped  bool
}

func startClock(limit time.Duration, expire func()) *clock {
	return &clock{timer: time.AfterFunc(limit, expire), limit: limit, deadline: time.Now().Add(max(limit, overallLimit))}
}

func (c *clock) reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wind()
}

func (c *clock) wind() {
	if c.pauses == 0 && !c.stopped {
		c.timer.Reset(min(c.limit, time.Until(c.deadline)))
	}
}

func (c *clock) pause() (resume func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pauses++; c.pauses == 1 {
		c.pausedAt = time.Now()
		c.timer.Stop()
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.pauses--; c.pauses == 0 {
			c.deadline = c.deadline.Add(time.Since(c.pausedAt))
			c.wind()
		}
	}
}

func (c *clock) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
	c.timer.Stop()
}

func timedOut(stage wire.Stage, waitedFor string, limit time.Duration) *wire.Failure {
	return wire.Failf(stage, "timed out after %s waiting for %s", limit, waitedFor).
		WithHint("If the server is only slow, raise its timeout. Otherwise see its log: it may be stuck or waiting for input.")
}
