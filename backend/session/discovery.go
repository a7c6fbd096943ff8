package session

import (
	"context"
	"sync"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/registry"
)

const (
	// refreshPause keeps a server that announces a change on every listing from
	// being listed in a tight loop.
	refreshPause = 200 * time.Millisecond
)

// lister shares the fetching of one list among all who want it.
type lister struct {
	mu         sync.Mutex
	latest     *fetch
	refreshing bool
}

type fetch struct {
	done  chan struct{}
	list  *registry.List
	err   error
	stale bool // the server has announced a change since it began, or it failed
}

// List returns all the definitions of a kind, fetched once for each change.
// With an error it returns the pages that came before it.
func (s *Session) List(ctx context.Context, kind registry.Kind) (*registry.List, error) {
	const mostTries = 3
	for try := 1; ; try++ {
		fetched := s.fetchOnce(kind)
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-fetched.done:
		}
		if fetched.err != nil || try == mostTries || !s.lists[kind].isStale(fetched) {
			return fetched.list, fetched.err
		}
	}
}

func (l *lister) isStale(fetched *fetch) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return fetched.stale
}

func (s *Session) fetchOnce(kind registry.Kind) *fetch {
	lister := s.lists[kind]
	lister.mu.Lock()
	defer lister.mu.Unlock()
	if latest := lister.latest; latest != nil && (!latest.stale || !closed(latest.done)) {
		return latest
	}
	fetched := &fetch{done: make(chan struct{})}
	lister.latest = fetched
	started := s.spawn(func() {
		fetched.list, fetched.err = s.fetchPages(kind)
		if fetched.err != nil {
			lister.mu.Lock()
			fetched.stale = true
			lister.mu.Unlock()
		}
		if s.life.Err() == nil {
			s.setup.Listed(fetched.list)
		}
		close(fetched.done)
		s.caching.Go(func() { s.setup.Cache(fetched.list) })
	})
	if !started {
		fetched.err = context.Cause(s.life)
		close(fetched.done)
	}
	return fetched
}

// listChanged refreshes the lists that a notification concerns, if anyone has
// asked for them.
func (s *Session) listChanged(method string) {
	for kind, how := range listings {
		if method != "notifications/"+how.capability+"/list_changed" {
			continue
		}
		lister := s.lists[kind]
		lister.mu.Lock()
		if lister.latest != nil {
			lister.latest.stale = true
			if !lister.refreshing {
				lister.refreshing = s.spawn(func() { s.refresh(kind) })
			}
		}
		lister.mu.Unlock()
	}
}

func (s *Session) refresh(kind registry.Kind) {
	lister := s.lists[kind]
	for again := true; again; {
		<-s.fetchOnce(kind).done
		alive := platform.Pause(s.life, refreshPause)
		lister.mu.Lock()
		latest := lister.latest
		again = alive && latest.stale && (!closed(latest.done) || latest.err == nil)
		lister.refreshing = again
		lister.mu.Unlock()
	}
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
