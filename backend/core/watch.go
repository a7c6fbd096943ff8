package core

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
)

// reloading is how long a server that keeps its port gets to load changed files.
const reloading = time.Second

// WatchState is where the watching of a server stands.
type WatchState struct {
	Server   string       `json:"server"`
	Settings config.Watch `json:"settings"`
	// Phase is empty while nothing is watched, as when the server is disconnected.
	Phase   string   `json:"phase" ts_type:"'' | 'waiting' | 'building' | 'restarting'"`
	Changed []string `json:"changed"` // what set off the latest restart
	Closed  string   `json:"closed"`  // the server's address, while nothing listens there
	Missing []string `json:"missing"` // the watched paths that do not exist now
	Output  []string `json:"output"`  // the files last taken for the server's own, until the next restart
	// Disconnected tells a server whose session was ended from one that has had none yet.
	Disconnected bool `json:"disconnected"`
	// Restarts counts those after which the server was up: what is followed runs again when it grows.
	Restarts     int           `json:"restarts"`
	Failure      *wire.Failure `json:"failure,omitempty"` // of the build, or of watching
	StartFailure *wire.Failure `json:"startFailure,omitempty"`
}

// watching is a peer's part, under its lock.
type watching struct {
	state   WatchState
	unsaved config.Watch // the settings of a flow's own server, for this run
	paths   []string     // those that are watched
	stop    func()       // waits; nil while nothing is watched

	hadSession bool
}

// Watches returns the state of every server that is saved or watched.
func (c *Core) Watches() ([]WatchState, error) {
	saved, err := c.store.Servers()
	for _, server := range saved {
		c.peer(server.Definition.Name)
	}
	var states []WatchState
	for _, p := range c.allPeers() {
		settings := p.watchSettings()
		p.mu.Lock()
		state, paths := p.watching.state, p.watching.paths
		hadSession := p.watching.hadSession
		p.mu.Unlock()
		state.Disconnected = hadSession && state.Phase == "" && p.link.State().Status == session.Disconnected
		state.Missing = []string{}
		if state.Phase != "" {
			state.Missing = append(state.Missing, watch.Missing(paths)...)
		}
		state.Server, state.Settings, state.Changed = p.name, settings, append([]string{}, state.Changed...)
		state.Output = append([]string{}, state.Output...)
		state.Settings.Paths = append([]string{}, settings.Paths...)
		if failure := p.link.State().Failure; failure != nil {
			state.StartFailure = p.explain(failure, wire.StageHandshake)
		}
		states = append(states, state)
	}
	return states, err
}

// ErrNothingToWatch means that a server's sources could not be guessed.
var ErrNothingToWatch = notFound("no sources of this server were found: name the files or folders to watch")

// SetWatch saves what restarts a server. It takes effect at once if the server
// is connected, and otherwise when it next is.
func (c *Core) SetWatch(ctx context.Context, name string, settings config.Watch) error {
	p, err := c.knownPeer(name)
	if err != nil {
		return err
	}
	settings.Build = strings.TrimSpace(settings.Build)
	settings.Paths = slices.DeleteFunc(settings.Paths, func(path string) bool { return strings.TrimSpace(path) == "" })
	if err := settings.Check(); err != nil {
		return invalid("%w", err)
	}
	if settings.On {
		if err := p.checkWatch(ctx, settings); err != nil {
			return err
		}
	}
	p.mu.Lock()
	unsaved := p.unsaved != nil
	p.watching.unsaved = settings
	p.mu.Unlock()
	if !unsaved {
		if err := c.store.SaveWatch(name, settings); err != nil {
			return err
		}
	}
	p.stopWatching()
	if p.link.State().Status != session.Disconnected {
		p.startWatching()
	}
	return nil
}

// StartWatcher starts a watcher that passes over the pages which this core's own work writes.
func (c *Core) StartWatcher(plan watch.Plan, onPort func(address string, open bool)) (*watch.Watcher, error) {
	return watch.Start(plan, &c.work, onPort)
}

// BeginWork marks what Watch should not take for the user's doing, until end is called.
func (c *Core) BeginWork() (end func()) { return c.work.Begin() }

func (c *Core) startsAServer() bool {
	return slices.ContainsFunc(c.allPeers(), func(p *peer) bool { return p.link.State().Status == session.Connecting })
}

// startWatching is for a server with a session. It watches nothing if Watch is off for it, or already at work.
func (p *peer) startWatching() {
	settings := p.watchSettings()
	p.mu.Lock()
	p.watching.hadSession = true
	if !settings.On || p.watching.stop != nil {
		p.mu.Unlock()
		return
	}
	started := make(chan struct{})
	p.watching.stop = watch.InBackground(context.Background(), func(ctx context.Context) {
		watcher, err := p.newWatcher(ctx, settings)
		close(started)
		if err == nil {
			defer watcher.Close()
			p.restartOnChanges(ctx, watcher, settings.Build != "")
		} else if ctx.Err() == nil {
			p.watched(func(state *WatchState) { state.Failure = wire.AsFailure(err, wire.StageSettings) })
		}
	})
	p.mu.Unlock()
	<-started // or a save just after the start would be missed
}

func (p *peer) newWatcher(ctx context.Context, settings config.Watch) (*watch.Watcher, error) {
	plan, err := p.plannedWatch(ctx, settings)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	p.watching.paths = plan.Paths
	p.mu.Unlock()
	return p.core.StartWatcher(plan, func(address string, open bool) {
		p.watched(func(state *WatchState) {
			if state.Closed = address; open {
				state.Closed = ""
			}
		})
	})
}

func (p *peer) stopWatching() {
	p.mu.Lock()
	stop := p.watching.stop
	p.watching.stop = nil
	p.mu.Unlock()
	if stop != nil {
		stop()
	}
	p.watched(func(state *WatchState) { *state = WatchState{Restarts: state.Restarts} })
}

func (p *peer) watched(change func(*WatchState)) {
	p.mu.Lock()
	change(&p.watching.state)
	p.mu.Unlock()
	p.core.events.publish(ServersChanged, 0)
}

func (p *peer) restartOnChanges(ctx context.Context, watcher *watch.Watcher, builds bool) {
	p.watched(func(state *WatchState) { state.Phase = "waiting" })
	watcher.OnOutput = func(paths []string) {
		p.watched(func(state *WatchState) { state.Output = paths })
	}
	interrupt := func() {}
	for {
		changed := watcher.Next(ctx)
		// A server that hangs on starting must still recover on the next save.
		if interrupt(); changed == nil {
			return
		}
		p.watched(func(state *WatchState) {
			state.Output = nil
			if state.Phase, state.Changed = "restarting", changed; builds {
				state.Phase = "building"
			}
		})
		if err := watcher.Build(ctx); err != nil {
			p.watched(func(state *WatchState) {
				state.Phase, state.Failure = "waiting", wire.AsFailure(err, wire.StageBuild).Masked(p.masks.Mask)
			})
			continue
		}
		p.watched(func(state *WatchState) { state.Phase, state.Failure = "restarting", nil })
		interrupt = watch.InBackground(ctx, func(ctx context.Context) {
			end := p.core.BeginWork()
			err := p.restart(ctx, watcher, changed)
			end()
			// A server that cannot list its tools has new code all the same, so its old results no longer hold.
			up := err == nil || ctx.Err() == nil && p.link.State().Status == session.Connected
			p.watched(func(state *WatchState) {
				state.Phase = "waiting"
				if up {
					state.Restarts++
				}
			})
		})
	}
}

func (p *peer) restart(ctx context.Context, watcher *watch.Watcher, changed []string) error {
	remote := p.reloadsItself(ctx, changed)
	p.hangUp()
	watcher.DropBytecode()
	// A port can open, or a reloader return, a moment before its server answers.
	for tries := 1; ; tries++ {
		_, err := p.core.List(ctx, p.name, registry.Tool)
		failure, failed := errors.AsType[*wire.Failure](err)
		if !remote || !failed || failure.Stage == wire.StageAuth || tries == 10 || !platform.Pause(ctx, reloading/2) {
			return err
		}
	}
}

// reloadsItself reports whether the server is not ours to start, and if so
// gives it time to take up changed files.
func (p *peer) reloadsItself(ctx context.Context, changed []string) bool {
	server, _, err := p.definition(ctx)
	remote := err == nil && server.Transport != config.Stdio
	if remote && slices.ContainsFunc(changed, watch.IsFile) {
		platform.Pause(ctx, reloading)
	}
	return remote
}
