package core

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"patchbay/backend/config"
	"patchbay/backend/mask"
	"patchbay/backend/oauth"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// peer is what this process holds for one server.
type peer struct {
	core       *Core
	name       string
	link       *session.Link
	masks      *mask.Server
	closing    sync.WaitGroup // clients that auth has replaced
	inspection inspection
	rereads    rereads
	arrivals   session.Queue // calls that wait to be recorded

	mu       sync.Mutex
	unsaved  *config.Server // given in full on the command line
	extra    config.Server  // laid over the definition for this run
	kept     config.Hidden  // values that could not be sealed, for this run
	openedAs *store.Server  // what the session was opened with
	auth     *oauth.Client
	target   string
	record   func(*wire.Frame)                // to the latest connection's log, until it is told of its end
	lists    map[registry.Kind]*registry.List // from the session
	listings int
	cached   cachedLists
	watching watching
	updates  map[string]int // of each resource that is followed
	news     chan struct{}  // closed at the next update or change of state
}

// peer returns the entry in the pool for a name, which need not be saved.
func (c *Core) peer(name string) *peer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.peers[name] == nil {
		p := &peer{core: c, name: name, masks: c.masks.Server(name), updates: map[string]int{}, news: make(chan struct{})}
		p.link = session.NewLink(p.prepare, p.changed)
		c.peers[name] = p
	}
	return c.peers[name]
}

func (c *Core) allPeers() []*peer {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.peers))
}

// knownPeer is peer for a server that can be connected to.
func (c *Core) knownPeer(name string) (*peer, error) {
	p := c.peer(name)
	if p.unsavedServer() != nil {
		return p, nil
	}
	_, err := c.saved(name)
	return p, err
}

func (p *peer) unsavedServer() *config.Server {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unsaved
}

// unrecorded reports whether the server is saved with recording turned off.
func (p *peer) unrecorded() bool {
	if unsaved := p.unsavedServer(); unsaved != nil {
		return unsaved.NoHistory
	}
	saved, _ := p.core.saved(p.name) // connecting reports it
	return saved.Definition.NoHistory
}

// resolved returns the server as it is to be reached, and the saved form that
// it came from, if any.
func (p *peer) resolved(ctx context.Context) (config.Server, *store.Server, error) {
	server, saved, err := p.definition(ctx)
	if err != nil {
		return server, saved, wire.AsFailure(err, wire.StageSecrets)
	}
	public, _ := server.Hide()
	p.mu.Lock()
	p.target = public.Target()
	p.mu.Unlock()
	if server, err = p.resolve(server); err != nil {
		return server, saved, wire.AsFailure(err, wire.StageSettings)
	}
	return server, saved, nil
}

// definition returns the server with its hidden values in place, and the saved
// form that it came from, if any.
func (p *peer) definition(ctx context.Context) (config.Server, *store.Server, error) {
	p.mu.Lock()
	unsaved, extra := p.unsaved, p.extra
	p.mu.Unlock()
	if unsaved != nil {
		return unsaved.Overlay(extra), nil, nil
	}
	saved, err := p.core.saved(p.name)
	if err != nil {
		return config.Server{}, nil, err
	}
	// What this run replaces need not be opened.
	server, err := p.restore(ctx, saved, saved.Definition.Overlay(extra))
	return server, &saved, err
}

// resolve fills in references, and has every secret masked.
func (p *peer) resolve(server config.Server) (config.Server, error) {
	server, referenced, err := server.Resolve(p.core.environment.Lookup, textfile.Read)
	if _, gaps := errors.AsType[config.MissingInputs](err); gaps {
		return server, wire.AsFailure(err, wire.StageSettings).WithHint("Enter it in the server's settings, or give it with --input NAME=VALUE.")
	} else if err != nil {
		return server, wire.AsFailure(err, wire.StageSettings).WithHint("Supply what is missing, or edit the server. A variable can have a default: ${NAME:-value}.")
	}
	p.masks.Configure(slices.Concat(server.Secrets(), referenced), serverMarks(server))
	if err := cmp.Or(server.Check(), server.CheckCleartext(referenced)); err != nil {
		return server, err
	}
	if isDemo(server) {
		server.Command = ownProgram()
	}
	return server, nil
}

func ownProgram() string {
	path, _ := os.Executable() // starting reports a missing one
	return path
}

// outcome is explain for the result of an action, which may have gone well or
// been cancelled.
func (p *peer) outcome(err error, stage wire.Stage) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return p.explain(err, stage)
}

// explain turns an error of this server into what may be shown and stored.
func (p *peer) explain(err error, stage wire.Stage) *wire.Failure {
	failure := wire.AsFailure(err, stage)
	p.mu.Lock()
	failure.Target = p.target
	p.mu.Unlock()
	p.core.catchUp()
	return failure.Masked(p.masks.Log().Mask)
}
