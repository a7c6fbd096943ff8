package pool

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"

	"patchbay/backend/check"
	"patchbay/backend/datafolder"
	"patchbay/backend/oauth"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// peer is what this process holds for one server.
type peer struct {
	pool     *Pool
	data     *datafolder.Folder
	ref      servers.Ref
	link     *session.Link
	masks    Masks
	closing  sync.WaitGroup // sign-in clients that have been replaced
	rereads  rereads
	arrivals session.Queue // calls that wait to be recorded
	saving   sync.Mutex    // a list, with its earlier form
	checking sync.Mutex    // for a sign-out elsewhere
	released atomic.Bool
	leaving  atomic.Bool                       // it is to end once it is not in use
	hearer   atomic.Pointer[func(line string)] // of stderr
	logged   atomic.Int64                      // counts the frames of its log

	mu       sync.Mutex
	openedAs *store.Server // what the session was opened with
	auth     *oauth.Client
	target   string
	protocol string                           // the last that was agreed
	observer *check.Observer                  // of the latest connection
	flaws    []wire.Flaw                      // likewise
	record   func(*wire.Frame)                // to the latest connection's log, until it is told of its end
	lists    map[registry.Kind]*registry.List // from the session
	listing  int64                            // the pool's count at their last change
	relisted chan struct{}                    // closed at the next listing; nil while nobody waits
	cached   cachedLists
	updates  map[string]int // of each resource that is followed
	news     chan struct{}  // closed at the next update or change of state
}

func newPeer(pool *Pool, ref servers.Ref) *peer {
	p := &peer{pool: pool, data: pool.data, ref: ref, masks: pool.Masks(ref), updates: map[string]int{}, news: make(chan struct{})}
	p.observer = &check.Observer{Mask: p.masks.Mask}
	p.link = session.NewLink(p.prepare, p.changed)
	return p
}

// resolve returns the server as it is to be reached, and notes its target for any failure.
func (p *peer) resolve(ctx context.Context) (servers.Resolved, error) {
	resolved, err := p.pool.servers.Resolve(ctx, p.ref)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = cmp.Or(resolved.Shown, p.target)
	return resolved, err
}

// isOutdated reports whether the saved server is no longer what the session was opened with.
func (p *peer) isOutdated() bool {
	p.mu.Lock()
	opened := p.openedAs
	p.mu.Unlock()
	if opened == nil {
		return false
	}
	now, err := p.data.Store.Servers.Get(p.ref.Name)
	now.DiscoverHarms, now.Unapproved = opened.DiscoverHarms, opened.Unapproved
	return err == nil && !reflect.DeepEqual(now, *opened)
}

// Explain turns an error from a server into what may be shown and stored. A
// failure that names no stage is put at this one. Nil and a cancellation stay as they are.
func (p *Pool) Explain(ref servers.Ref, err error, stage wire.Stage) error {
	return p.peer(ref).outcome(err, stage)
}

func (p *peer) outcome(err error, stage wire.Stage) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return p.explain(err, stage)
}

func (p *peer) explain(err error, stage wire.Stage) *wire.Failure {
	p.mu.Lock()
	target := p.target
	p.mu.Unlock()
	return p.masks.Explain(err, stage, target)
}
