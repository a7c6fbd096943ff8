package rerun

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"patchbay/backend/config"
	"patchbay/backend/events"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
)

// Phase is what Watch is doing for a server.
type Phase string

// The phases.
const (
	Off        Phase = "" // nothing is watched, as when the server is disconnected
	Waiting    Phase = "waiting"
	Building   Phase = "building"
	Restarting Phase = "restarting"
)

// State is where the watching of a server stands.
type State struct {
	Server   string       `json:"server"`
	Version  string       `json:"version"` // changes with the definition of a flow's own server
	Settings config.Watch `json:"settings"`
	Phase    Phase        `json:"phase"`
	Changed  []string     `json:"changed"` // what set off the latest restart
	Closed   string       `json:"closed"`  // the server's address, while nothing listens there
	Missing  []string     `json:"missing"` // the watched paths that do not exist now
	Output   []string     `json:"output"`  // the files last taken for the server's own, until the next restart
	// Disconnected tells a server whose session was ended from one that has had none yet.
	Disconnected bool `json:"disconnected"`
	// Restarts counts those after which the server was up: what is followed runs again when it grows.
	Restarts     int           `json:"restarts"`
	Failure      *wire.Failure `json:"failure,omitempty"` // of the build, or of watching
	StartFailure *wire.Failure `json:"startFailure,omitempty"`
}

// watched is what Watch holds for one server, under its lock.
type watched struct {
	state      State
	unsaved    config.Watch // the settings of a flow's own server, for this run
	paths      []string     // those that are watched
	stop       func()       // waits; nil while nothing is watched
	version    servers.ID   // of the server that it restarts
	hadSession bool
}

func (w *Watch) snapshot(ref servers.Ref) watched {
	w.mu.Lock()
	defer w.mu.Unlock()
	return *cmp.Or(w.watched[ref.String()], &watched{})
}

func (w *Watch) update(ref servers.Ref, change func(*watched)) {
	w.mu.Lock()
	server := cmp.Or(w.watched[ref.String()], &watched{})
	w.watched[ref.String()] = server
	change(server)
	w.mu.Unlock()
	w.data.Events.Changed(events.Servers)
}

func (w *Watch) show(ref servers.Ref, change func(*State)) {
	w.update(ref, func(server *watched) { change(&server.state) })
}

// States returns that of every server that is saved, or that a flow has brought.
func (w *Watch) States() ([]State, error) {
	saved, err := w.data.Store.Servers.All()
	var states []State
	for _, server := range saved {
		states = append(states, w.state(servers.SavedAs(server.Definition.Name)))
	}
	for _, ref := range w.servers.BroughtByFlows() {
		if !w.servers.IsSaved(ref.String()) {
			states = append(states, w.state(ref))
		}
	}
	return states, err
}

func (w *Watch) state(ref servers.Ref) State {
	server, connection := w.snapshot(ref), w.pool.State(ref)
	state := server.state
	if server.version != ref.ID { // what is watched is no longer what its flow defines
		state = State{Restarts: state.Restarts}
	}
	state.Version = ref.Version
	state.Server, state.Settings, state.StartFailure = ref.String(), w.settings(ref), connection.Failure
	state.Disconnected = server.hadSession && state.Phase == Off && connection.Status == session.Disconnected
	if state.Phase != Off {
		state.Missing = watch.Missing(server.paths)
	}
	for _, list := range []*[]string{&state.Changed, &state.Missing, &state.Output, &state.Settings.Paths} {
		*list = append([]string{}, *list...) // never nil, which would reach the page as null
	}
	return state
}

// Connecting starts the server's Watch, if it is on.
func (w *Watch) Connecting(ref servers.Ref) {
	if w.options.WatchesOnConnect {
		w.start(ref)
	}
}

// Disconnecting stops it. The end of another version of the server is no reason to.
func (w *Watch) Disconnecting(ref servers.Ref) {
	if server := w.snapshot(ref); server.stop != nil && server.version == ref.ID {
		w.stop(ref)
	}
}

// stop waits for a build or a restart to end.
func (w *Watch) stop(ref servers.Ref) {
	stop := func() {}
	w.update(ref, func(server *watched) {
		if server.stop != nil {
			stop, server.stop = server.stop, nil
		}
	})
	stop()
	w.show(ref, func(state *State) { *state = State{Restarts: state.Restarts} })
}

// start is for a server with a session. It watches nothing if Watch is off for it, or already at work.
func (w *Watch) start(ref servers.Ref) {
	settings := w.settings(ref)
	var started sync.WaitGroup
	w.update(ref, func(server *watched) {
		server.hadSession = true
		if !settings.On || server.stop != nil {
			return
		}
		started.Add(1)
		server.version = ref.ID
		server.stop = watch.InBackground(context.Background(), func(ctx context.Context) {
			watcher, err := w.newWatcher(ctx, ref, settings)
			started.Done()
			if err == nil {
				defer watcher.Close()
				w.restartOnChanges(ctx, ref, watcher, settings.Build != "")
			} else if ctx.Err() == nil {
				w.show(ref, func(state *State) { state.Failure = wire.AsFailure(err, wire.StageSettings) })
			}
		})
	})
	started.Wait() // or a save just after the start would be missed
}

func (w *Watch) newWatcher(ctx context.Context, ref servers.Ref, settings config.Watch) (*watch.Watcher, error) {
	plan, err := w.nonEmptyPlan(ctx, ref, settings)
	if err != nil {
		return nil, err
	}
	w.update(ref, func(server *watched) { server.paths = plan.Paths })
	return watch.Start(plan, &w.work, func(address string, open bool) {
		if open {
			address = ""
		}
		w.show(ref, func(state *State) { state.Closed = address })
	})
}

func (w *Watch) restartOnChanges(ctx context.Context, ref servers.Ref, watcher *watch.Watcher, builds bool) {
	w.show(ref, func(state *State) { state.Phase = Waiting })
	watcher.OnOutput = func(paths []string) {
		w.show(ref, func(state *State) { state.Output = paths })
	}
	for changed := watcher.Next(ctx); changed != nil; {
		if w.servers.IsStale(ref) { // its flow's next run ends it
			changed = watcher.Next(ctx)
			continue
		}
		w.show(ref, func(state *State) {
			state.Phase, state.Changed, state.Output = Restarting, changed, nil
			if builds {
				state.Phase = Building
			}
		})
		if err := w.build(ctx, watcher, ref); err != nil {
			w.show(ref, func(state *State) { state.Phase, state.Failure = Waiting, wire.AsFailure(err, wire.StageBuild) })
			changed = watcher.Next(ctx)
			continue
		}
		w.show(ref, func(state *State) { state.Phase, state.Failure = Restarting, nil })
		var err error
		reconnect := func(ctx context.Context) { err = w.reconnect(ctx, ref) }
		changed = w.restartAndRun(ctx, watcher, []servers.Ref{ref}, changed, reconnect, func(ctx context.Context) {
			// A server that cannot list its tools has new code all the same, so its old results no longer hold.
			up := err == nil || ctx.Err() == nil && w.pool.State(ref).Status == session.Connected
			w.show(ref, func(state *State) {
				state.Phase = Waiting
				if up {
					state.Restarts++
				}
			})
		})
	}
}

// reconnect tries a remote server several times: a port can open, or a reloader return, a moment before its server answers.
func (w *Watch) reconnect(ctx context.Context, ref servers.Ref) error {
	for tries := 1; ; tries++ {
		_, err := w.pool.List(ctx, ref, registry.Tool)
		failure, failed := errors.AsType[*wire.Failure](err)
		if !failed || !w.isRemote(ref) || failure.Stage == wire.StageAuth || tries == 10 || !platform.Pause(ctx, reloading/2) {
			return err
		}
	}
}
