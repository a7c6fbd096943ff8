package session

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// refreshPause keeps a server that announces a change on every listing from
// being listed in a tight loop.
const refreshPause = 200 * time.Millisecond

// catalog fetches the server's lists, once for each change and for all who want them.
type catalog struct {
	rpc           *endpoint
	listed, cache func(*registry.List)
	listens       bool           // the session asks to be told of changes
	caching       sync.WaitGroup // apart from the session's workers, so that the server may exit meanwhile

	mu         sync.Mutex
	latest     map[registry.Kind]*fetch
	refreshing map[registry.Kind]bool
}

type fetch struct {
	done    chan struct{}
	list    *registry.List
	err     error
	stale   atomic.Bool // the server has announced a change since it began, or it failed
	expiry  expiry
	doubted bool // guarded by the catalog's lock
	// standIn says that list is the one before, which had only expired, since this fetch failed.
	standIn bool
}

// List returns all the definitions of a kind, fetched once for each change and again when their ttlMs has passed.
// With an error it returns the list that has expired, or else the pages that came before it.
func (s *Session) List(ctx context.Context, kind registry.Kind) (*registry.List, error) {
	const mostTries = 3
	for try := 1; ; try++ {
		fetched := s.lists.fetchOnce(kind)
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-fetched.done:
		}
		if fetched.err != nil || try == mostTries || !fetched.stale.Load() {
			return fetched.list, fetched.err
		}
	}
}

func (c *catalog) fetchOnce(kind registry.Kind) *fetch {
	c.mu.Lock()
	defer c.mu.Unlock()
	var expired *registry.List
	switch latest := c.latest[kind]; {
	case latest == nil:
	case !closed(latest.done):
		return latest
	case latest.stale.Load() && !latest.standIn:
	case latest.standIn, latest.doubted, latest.expiry.passed():
		expired = latest.list
	default:
		return latest
	}
	fetched := &fetch{done: make(chan struct{})}
	c.latest[kind] = fetched
	started := c.rpc.life.Go(func() {
		fetched.list, fetched.err = c.fetchPages(kind, &fetched.expiry)
		if fetched.err != nil {
			fetched.stale.Store(true)
		}
		if expired != nil && (fetched.err != nil || sameList(expired, fetched.list)) {
			fetched.list, fetched.standIn = expired, fetched.err != nil
			close(fetched.done) // there is nothing new to show or to store
			return
		}
		if c.rpc.life.Err() == nil {
			c.listed(fetched.list)
		}
		close(fetched.done)
		c.caching.Go(func() { c.cache(fetched.list) })
	})
	if !started {
		fetched.err = context.Cause(c.rpc.life)
		close(fetched.done)
	}
	return fetched
}

// changed refreshes the lists that a notification concerns, if anyone has
// asked for them.
func (c *catalog) changed(method string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for kind, latest := range c.latest {
		if method != "notifications/"+listings[kind].capability+"/list_changed" {
			continue
		}
		latest.stale.Store(true)
		if !c.refreshing[kind] {
			c.refreshing[kind] = c.rpc.life.Go(func() { c.refresh(kind) })
		}
	}
}

func (c *catalog) refresh(kind registry.Kind) {
	for again := true; again; {
		<-c.fetchOnce(kind).done
		alive := platform.Pause(c.rpc.life, refreshPause)
		c.mu.Lock()
		latest := c.latest[kind]
		again = alive && latest.stale.Load() && (!closed(latest.done) || latest.err == nil)
		c.refreshing[kind] = again
		c.mu.Unlock()
	}
}

const mostPages = 10_000

// listing is how the protocol lists one kind.
type listing struct{ method, capability string }

var listings = map[registry.Kind]listing{
	registry.Tool:     {"tools/list", "tools"},
	registry.Resource: {"resources/list", "resources"},
	registry.Template: {"resources/templates/list", "resources"},
	registry.Prompt:   {"prompts/list", "prompts"},
	registry.Skill:    {wire.ListSkills, skillsCapability},
}

// Listing returns the kind that a method lists, and the member of its result
// that holds the entries.
func Listing(method string) (kind registry.Kind, member string, ok bool) {
	for kind, how := range listings {
		if how.method == method {
			return kind, kind.Member(), true
		}
	}
	return "", "", false
}

func (c *catalog) fetchPages(kind registry.Kind, expires *expiry) (*registry.List, error) {
	how, began := listings[kind], time.Now()
	c.rpc.warned.forget(how.method) // the new list stands in place of the old, flaws and all
	declared := c.rpc.info().Capabilities.Get(how.capability).Exists()
	var entries []gjson.Result
	var warnings []string
	var err error
	warn := func(fault wire.FaultKind, text string) {
		warnings = append(warnings, text)
		c.rpc.blame(nil, fault, how.method, text)
	}
	seen := map[string]bool{}
	// Tools are tried regardless: forgetting to declare them is a common slip.
	for cursor := ""; declared || kind == registry.Tool; {
		var page map[string]gjson.Result
		if page, err = c.fetchPage(kind, cursor, declared); err != nil {
			err = wire.AsFailure(err, wire.StageDiscovery)
			break
		}
		entries = append(entries, page[kind.Member()].Array()...)
		if page != nil && c.rpc.modern() {
			expires.addPage(page["ttlMs"])
		}
		next := page["nextCursor"]
		cursor = next.Raw
		if next.Type == gjson.Null {
			break
		}
		if seen[cursor] {
			warn(wire.CursorLoop, fmt.Sprintf("%s repeated the cursor %s, so paging stopped there.", how.method, wire.Clip(cursor, 80)))
			break
		}
		seen[cursor] = true
		if len(seen) == mostPages {
			err = wire.Failf(wire.StageDiscovery, "%s has more than the limit of 10,000 pages", how.method)
			break
		}
	}
	expires.settle(time.Since(began), c.listens && c.rpc.info().Capabilities.Get(how.capability+".listChanged").Bool())
	if !declared && len(entries) > 0 {
		warn(wire.UndeclaredCapability, fmt.Sprintf("The server lists %s but does not declare that capability, so most hosts will not ask for them.", how.capability))
	}
	switch {
	case err == nil || c.rpc.life.Err() != nil:
	case declared && len(seen) < mostPages && c.rpc.serversDoing(err):
		warn(wire.UnservedCapability, "The list is incomplete: "+err.Error()+".")
	default:
		warn("", "The list is incomplete: "+err.Error()+".")
	}
	list := registry.Parse(kind, entries)
	list.Warnings, list.Partial = warnings, err != nil
	if c.rpc.mirrors() {
		list.RejectBadHeaders()
	}
	return list, err
}

func (c *catalog) fetchPage(kind registry.Kind, cursor string, declared bool) (map[string]gjson.Result, error) {
	how := listings[kind]
	limit := c.rpc.server.CallTimeout()
	ctx, cancel := within(c.rpc.life, limit, timedOut(wire.StageDiscovery, how.method, limit))
	defer cancel()
	reply, err := c.rpc.request(ctx, nil, how.method, wire.Object("cursor", cursor))
	switch {
	case err != nil:
		return nil, err
	// No capability says whether a server with resources has templates.
	case reply.IsError && !declared, reply.Code() == wire.CodeMethodNotFound && kind == registry.Template:
		return nil, nil
	case reply.IsError:
		failure := wire.Failf(wire.StageDiscovery, "the server answered %s with an error: %s", how.method, wire.DescribeError(reply.Value))
		failure.Refused = true
		return nil, failure
	}
	page := reply.Value.Map()
	if declared && !page[kind.Member()].IsArray() {
		return nil, wire.Failf(wire.StageDiscovery, "the server's reply to %s has no %q array", how.method, kind.Member())
	}
	return page, nil
}

// ListMethod returns the method that lists a kind.
func ListMethod(kind registry.Kind) string { return listings[kind].method }
