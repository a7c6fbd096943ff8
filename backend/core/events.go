package core

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"patchbay/backend/platform"
)

// Topic names a kind of thing that has changed.
type Topic string

// The topics.
const (
	ServersChanged   Topic = "servers"
	CallsChanged     Topic = "calls"
	FramesChanged    Topic = "frames"
	AuthChanged      Topic = "auth"
	FlowsChanged     Topic = "flows"
	RunsChanged      Topic = "runs" // of flows
	QuestionsChanged Topic = "questions"
	LoadChanged      Topic = "load"
)

// Event says what to read again. It carries no data, so events can be merged
// and their order does not matter.
type Event struct {
	Topic  Topic `json:"topic" ts_type:"'servers' | 'calls' | 'frames' | 'questions' | 'auth' | 'flows' | 'runs' | 'load'"`
	CallID int64 `json:"callId"` // zero for any
}

// Batch is the events since the last one.
type Batch struct {
	Seq    int64   `json:"seq"`
	Events []Event `json:"events"`
}

// sharedStorePoll is how soon another process's work shows.
const sharedStorePoll = 200 * time.Millisecond

type events struct {
	mu      sync.Mutex
	pending map[Event]bool // nil while nobody watches
	wake    chan struct{}
}

func (e *events) publish(topic Topic, callID int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pending == nil {
		return
	}
	e.pending[Event{topic, callID}] = true
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

func (e *events) swap(next map[Event]bool) []Event {
	e.mu.Lock()
	defer e.mu.Unlock()
	taken := slices.Collect(maps.Keys(e.pending))
	e.pending = next
	return taken
}

// Watch passes changes to deliver until ctx ends, those of other processes
// too. A lone event goes at once; a flood is merged. There is one watcher at most,
// and it keeps the search index up to date.
func (c *Core) Watch(ctx context.Context, deliver func(Batch)) {
	c.events.swap(map[Event]bool{})
	defer c.events.swap(nil)
	// These may wait for the store, and events must not wait with them.
	var background sync.WaitGroup
	defer background.Wait()
	background.Go(func() { c.keepIndexed(ctx) })
	background.Go(func() { c.followOthers(ctx) })
	const burst = 8 // one whole call
	pace := rate.NewLimiter(rate.Every(30*time.Millisecond), burst)
	for seq := int64(1); ; {
		select {
		case <-ctx.Done():
			return
		case <-c.events.wake:
			if pace.Wait(ctx) != nil {
				return
			}
			if batch := c.events.swap(map[Event]bool{}); len(batch) > 0 {
				deliver(Batch{Seq: seq, Events: batch})
				seq++
			}
		}
	}
}

func (c *Core) followOthers(ctx context.Context) {
	version := int64(-1) // so the first poll covers all since Open
	revision, _ := c.store.Revision()
	for platform.Pause(ctx, sharedStorePoll) {
		version, revision = c.noticeOthers(version, revision)
	}
}

// noticeOthers publishes what other processes have done since a version of
// the store and a revision of its history. An error is left for the next poll.
func (c *Core) noticeOthers(since int64, seen string) (version int64, revision string) {
	if interrupted, _ := c.store.MarkInterrupted(); interrupted {
		c.events.publish(CallsChanged, 0)
	}
	version, err := c.store.Version()
	if err != nil || version == since {
		return since, seen
	}
	if revision, _ = c.store.Revision(); revision != seen {
		c.bodies.clear()
	}
	c.dropOutdatedSessions()
	for _, topic := range []Topic{ServersChanged, CallsChanged, FramesChanged, AuthChanged} {
		c.events.publish(topic, 0)
	}
	return version, revision
}
