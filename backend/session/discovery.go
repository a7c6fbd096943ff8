package session

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const (
	mostPages = 10_000
	// refreshPause keeps a server that announces a change on every listing from
	// being listed in a tight loop.
	refreshPause = 200 * time.Millisecond
)

// listing is how the protocol lists one kind.
type listing struct{ method, member, capability string }

var listings = map[registry.Kind]listing{
	registry.Tool: {"tools/list", "tools", "tools"},
}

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
		s.setup.Cache(fetched.list)
	})
	if !started {
		fetched.err = context.Cause(s.life)
		close(fetched.done)
	}
	return fetched
}

func (s *Session) fetchPages(kind registry.Kind) (*registry.List, error) {
	how := listings[kind]
	declared := s.Info().Capabilities.Get(how.capability).Exists()
	var entries []gjson.Result
	var warnings []string
	var err error
	seen := map[string]bool{}
	// Tools are tried regardless: forgetting to declare them is a common slip.
	for cursor := ""; declared || kind == registry.Tool; {
		var page gjson.Result
		if page, err = s.fetchPage(how, cursor, declared); err != nil {
			err = wire.AsFailure(err, wire.StageDiscovery)
			break
		}
		entries = append(entries, page.Get(how.member).Array()...)
		next := page.Get("nextCursor")
		if cursor = next.Raw; next.Type == gjson.Null {
			break
		}
		if seen[cursor] {
			warnings = append(warnings, fmt.Sprintf("%s repeated the cursor %s, so paging stopped there.", how.method, wire.Clip(cursor, 80)))
			break
		}
		if seen[cursor] = true; len(seen) == mostPages {
			err = wire.Failf(wire.StageDiscovery, "%s has more than the limit of 10,000 pages", how.method)
			break
		}
	}
	if !declared && len(entries) > 0 {
		warnings = append(warnings, fmt.Sprintf("The server lists %s but does not declare that capability, so most hosts will not ask for them.", how.capability))
	}
	list := registry.Parse(kind, entries)
	if list.Warnings, list.Partial = warnings, err != nil; err != nil && s.life.Err() == nil {
		list.Warnings = append(list.Warnings, "The list is incomplete: "+err.Error()+".")
	}
	for _, warning := range list.Warnings {
		s.log(nil, wire.Warning, warning)
	}
	return list, err
}

func (s *Session) fetchPage(how listing, cursor string, declared bool) (gjson.Result, error) {
	limit := s.setup.Server.CallTimeout()
	ctx, cancel := context.WithTimeoutCause(s.life, limit, timedOut(wire.StageDiscovery, how.method, limit))
	defer cancel()
	reply, err := s.request(ctx, nil, how.method, wire.Object("cursor", cursor))
	switch {
	case err != nil:
		return gjson.Result{}, err
	case reply.IsError && !declared:
		return gjson.Result{}, nil
	case reply.IsError:
		return gjson.Result{}, wire.Failf(wire.StageDiscovery, "the server answered %s with an error: %s", how.method, wire.DescribeError(reply.Value))
	case !reply.Value.Get(how.member).IsArray() && declared:
		return gjson.Result{}, wire.Failf(wire.StageDiscovery, "the server's reply to %s has no %q array", how.method, how.member)
	}
	return reply.Value, nil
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
		alive := pause(s.life, refreshPause)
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
