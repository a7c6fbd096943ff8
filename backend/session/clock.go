package session

import (
	"context"
	"errors"
	"sync"
	"time"

	"patchbay/backend/wire"
)

// overallLimit ends a call that reports progress for ever.
const overallLimit = 12 * time.Hour

// overslept is how late a timer must fire to show that this process was not running.
const overslept = 100 * time.Millisecond

// clock times a server. It stops while a person is answering, and progress
// winds it up again.
type clock struct {
	mu       sync.Mutex
	timer    *time.Timer
	limit    time.Duration
	due      time.Time // when timer should fire
	deadline time.Time // no reset goes past it
	pauses   int
	pausedAt time.Time
	stopped  bool
}

func startClock(limit time.Duration, expire func()) *clock {
	c := &clock{limit: limit, due: time.Now().Add(limit), deadline: time.Now().Add(max(limit, overallLimit))}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer = time.AfterFunc(limit, func() {
		if c.runOut() {
			expire()
		}
	})
	return c
}

// within returns a context that a clock ends with cause.
func within(ctx context.Context, limit time.Duration, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	timing := startClock(limit, func() { cancel(cause) })
	return ctx, func() { timing.stop(); cancel(nil) }
}

// runOut reports whether the server's time is up. If this process was stopped,
// as by Ctrl-Z, a reply may be waiting unread, so the clock runs on for a while.
func (c *clock) runOut() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	late := time.Since(c.due)
	if late < overslept {
		return true
	}
	c.set(min(late, c.limit))
	return false
}

func (c *clock) reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wind()
}

func (c *clock) wind() { c.set(max(0, min(c.limit, time.Until(c.deadline)))) }

func (c *clock) set(left time.Duration) {
	if c.pauses == 0 && !c.stopped {
		c.due = time.Now().Add(left)
		c.timer.Reset(left)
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

// ErrTimedOut is the cause of a failure to answer in time.
var ErrTimedOut = errors.New("timed out")

func timedOut(stage wire.Stage, waitedFor string, limit time.Duration) *wire.Failure {
	setting := "call timeout (--timeout)"
	if stage == wire.StageHandshake {
		setting = "connect timeout (--connect-timeout)"
	}
	failure := wire.Failf(stage, "timed out after %s waiting for %s", limit, waitedFor)
	failure.Cause = ErrTimedOut
	return failure.WithHint("If the server is only slow, raise its " + setting + ". Otherwise see its log: it may be stuck or waiting for input.")
}
