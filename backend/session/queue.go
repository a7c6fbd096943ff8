package session

import (
	"context"
	"slices"
	"sync"
)

// Queue lets calls run one at a time, in the order that they joined. It
// outlives sessions, so the order holds across a reconnect.
type Queue struct {
	mu      sync.Mutex
	waiting []*Turn // the first is running
}

// Turn is a place in a Queue.
type Turn struct {
	queue *Queue
	ready chan struct{}
}

// Join takes the last place.
func (q *Queue) Join() *Turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	turn := &Turn{queue: q, ready: make(chan struct{})}
	q.waiting = append(q.waiting, turn)
	if len(q.waiting) == 1 {
		close(turn.ready)
	}
	return turn
}

// Wait blocks until all who joined earlier have left. A nil Turn never waits.
func (t *Turn) Wait(ctx context.Context) error {
	if t != nil {
		select {
		case <-t.ready:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// Leave gives up the place, whether or not its turn has come. It may be
// called again.
func (t *Turn) Leave() {
	if t == nil {
		return
	}
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	place := slices.Index(q.waiting, t)
	if place < 0 {
		return
	}
	q.waiting = slices.Delete(q.waiting, place, place+1)
	if place == 0 && len(q.waiting) > 0 {
		close(q.waiting[0].ready)
	}
}
