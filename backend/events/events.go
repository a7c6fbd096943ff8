// Package events tells the window what to read again.
package events

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Topic names a kind of thing that has changed.
type Topic string

// The topics.
const (
	Servers   Topic = "servers"
	Calls     Topic = "calls"
	Frames    Topic = "frames"
	Auth      Topic = "auth"
	Flows     Topic = "flows"
	Runs      Topic = "runs" // of flows
	Questions Topic = "questions"
	Load      Topic = "load"
	Project   Topic = "project"
	Fuzz      Topic = "fuzz"
	Models    Topic = "models"
	Chats     Topic = "chats"
)

const serversInterval = 150 * time.Millisecond

// Event says what to read again. It carries no data, so events can be merged
// and their order does not matter.
type Event struct {
	Topic  Topic `json:"topic"`
	CallID int64 `json:"callId"` // zero for any
}

// Batch is the events since the last one.
type Batch struct {
	Seq    int64   `json:"seq"`
	Events []Event `json:"events"`
}

// Bus collects events for one listener. Its zero value is ready, and it is safe for concurrent use.
type Bus struct {
	mu      sync.Mutex
	pending map[Event]bool // nil while nobody listens
	wake    chan struct{}
}

// Changed says that anything of these topics may have changed.
func (b *Bus) Changed(topics ...Topic) {
	for _, topic := range topics {
		b.ChangedFor(topic, 0)
	}
}

// ChangedFor says that something of one call has changed. It never blocks.
func (b *Bus) ChangedFor(topic Topic, callID int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pending == nil {
		return
	}
	b.pending[Event{topic, callID}] = true
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

func (b *Bus) swap(next map[Event]bool) []Event {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := slices.Collect(maps.Keys(b.pending))
	b.pending = next
	return taken
}

// Listen starts collecting. The function that it returns passes on what is
// collected until ctx ends. A lone event goes at once; a flood is merged.
func (b *Bus) Listen() func(ctx context.Context, deliver func(Batch)) {
	b.wake = make(chan struct{}, 1)
	b.swap(map[Event]bool{})
	return b.passOn
}

func (b *Bus) passOn(ctx context.Context, deliver func(Batch)) {
	defer b.swap(nil)
	const burst = 8 // one whole call
	pace := rate.NewLimiter(rate.Every(30*time.Millisecond), burst)
	// News of any server has the window read all of them again, so a long run of it goes slower still.
	const serversBurst = 12 // one whole connection
	serversPace := rate.NewLimiter(rate.Every(serversInterval), serversBurst)
	var serversDue <-chan time.Time
	for seq := int64(1); ; {
		select {
		case <-ctx.Done():
			return
		case <-serversDue:
			b.Changed(Servers)
			continue
		case <-b.wake:
		}
		if pace.Wait(ctx) != nil {
			return
		}
		batch := b.swap(map[Event]bool{})
		if at := slices.Index(batch, Event{Topic: Servers}); at >= 0 {
			serversDue = nil
			if !serversPace.Allow() {
				batch = slices.Delete(batch, at, at+1)
				serversDue = time.After(time.Duration((1 - serversPace.Tokens()) * float64(serversInterval)))
			}
		}
		if len(batch) > 0 {
			deliver(Batch{Seq: seq, Events: batch})
			seq++
		}
	}
}
