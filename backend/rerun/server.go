package rerun

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"patchbay/backend/config"
	"patchbay/backend/events"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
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
	Output   []string     `json:"output"`  // the files taken for the server's own since the last restart
	Held     []string     `json:"held"`    // the changed files that wait for calls or connections under way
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
	plan       watch.Plan   // what is watched
	pause      *pause       // nil unless the watching has stopped with the session
	missed     []string     // the changes of a pause that are yet to be built
	stop       func()       // waits; nil while nothing is watched
	version    servers.ID   // of the server that it restarts
	hadSession bool
	changes    int // counts the changes to its sources that were seen
	served     int // how many of them a call made now would meet
}

// SourceChanges counts the changes seen to a server's sources, and those of them that a call made
// now would meet. The second lags while a build is under way or has failed.
func (w *Watch) SourceChanges(ref servers.Ref) (seen, served int) {
	server := w.current(ref)
	return server.changes, server.served
}

// isUnbuilt reports whether the last build has failed, or was stopped.
func (s State) isUnbuilt() bool { return s.Failure != nil && s.Failure.Stage == wire.StageBuild }

// forget drops what a Watch that has stopped knew. What is built from then on goes unseen.
func (s *watched) forget() {
	s.state, s.served = State{Restarts: s.state.Restarts}, s.changes
}

// current is snapshot without a failed build that has outlived its Watch, as when its server was removed.
func (w *Watch) current(ref servers.Ref) watched {
	server := w.snapshot(ref)
	if server.state.isUnbuilt() && !w.settings(ref).On {
		server.forget()
	}
	return server
}

func (w *Watch) snapshot(ref servers.Ref) watched {
	w.mu.Lock()
	defer w.mu.Unlock()
	return *w.entry(ref)
}

// entry is for a caller that holds mu.
func (w *Watch) entry(ref servers.Ref) *watched { return cmp.Or(w.watched[watchKey(ref)], &watched{}) }

func (w *Watch) update(ref servers.Ref, change func(*watched)) {
	w.mu.Lock()
	server := w.entry(ref)
	w.watched[watchKey(ref)] = server
	change(server)
	w.mu.Unlock()
	w.data.Events.Changed(events.Servers)
}

func (w *Watch) show(ref servers.Ref, change func(*State)) {
	w.update(ref, func(server *watched) { change(&server.state) })
}

// States returns that of every server that is saved, is the project's, or that a flow has brought.
func (w *Watch) States() ([]State, error) {
	saved, err := w.data.Store.Servers.All()
	var states []State
	for _, server := range saved {
		states = append(states, w.state(servers.SavedAs(server.Definition.Name)))
	}
	for _, ref := range append(w.servers.BroughtByFlows(), w.servers.Project().Refs()...) {
		if !w.servers.IsSaved(ref.String()) {
			states = append(states, w.state(ref))
		}
	}
	return states, err
}

func (w *Watch) state(ref servers.Ref) State {
	server, connection := w.current(ref), w.pool.State(ref)
	state := server.state
	if server.version != ref.ID { // what is watched is no longer what its flow defines
		state = State{Restarts: state.Restarts}
	}
	state.Version = ref.Version
	state.Server, state.Settings, state.StartFailure = ref.String(), w.settings(ref), connection.Failure
	state.Disconnected = server.hadSession && state.Phase == Off && connection.Status == session.Disconnected
	if state.Phase != Off {
		state.Missing = watch.Missing(server.plan.Paths)
	}
	for _, list := range []*[]string{&state.Changed, &state.Missing, &state.Output, &state.Held, &state.Settings.Paths} {
		*list = append([]string{}, *list...) // never nil, which would reach the page as null
	}
	return state
}

// unserved returns the changes that were to restart the server, and have not.
func (s State) unserved() []string {
	if s.Phase == Building || s.Phase == Restarting || s.Failure != nil {
		return slices.Concat(s.Changed, s.Held)
	}
	return s.Held
}

// stop waits for a build or a restart to end. It returns the changes that are left unserved.
// A failed build is kept, since the next session runs the old code too.
func (w *Watch) stop(ref servers.Ref) (unserved []string) {
	stop := func() {}
	w.update(ref, func(server *watched) {
		unserved = server.state.unserved()
		if server.stop != nil {
			stop, server.stop = server.stop, nil
		}
	})
	stop()
	w.update(ref, func(server *watched) {
		if last := server.state; last.isUnbuilt() {
			server.state = State{Restarts: last.Restarts, Changed: last.Changed, Failure: last.Failure}
		} else {
			server.forget()
		}
	})
	return unserved
}

// start is for a server with a session. It watches nothing if Watch is off for it, or already at work.
// It begins by building what a pause has missed, or else with a restart for the changes that are unserved.
func (w *Watch) start(ref servers.Ref, unserved []string) {
	w.catchUp(ref)
	settings := w.settings(ref)
	var started sync.WaitGroup
	w.update(ref, func(server *watched) {
		server.hadSession, server.pause = true, nil
		if len(server.missed) > 0 {
			unserved = nil // the session has yet to open
		}
		if !settings.On || settings.Build == "" {
			server.missed = nil
		}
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
				w.restartOnChanges(ctx, ref, watcher, settings.Build != "", unserved)
			} else if ctx.Err() == nil {
				w.update(ref, func(server *watched) { server.release(wire.AsFailure(err, wire.StageSettings)) })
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
	w.update(ref, func(server *watched) { server.plan = plan })
	return watch.Start(plan, &w.work, func(address string, open bool) {
		if open {
			address = ""
		}
		w.show(ref, func(state *State) { state.Closed = address })
	})
}

func (w *Watch) restartOnChanges(ctx context.Context, ref servers.Ref, watcher *watch.Watcher, builds bool, changed []string) {
	w.show(ref, func(state *State) { state.Phase = Waiting })
	watcher.OnOutput = func(paths []string) {
		w.show(ref, func(state *State) { state.Output = withOutput(state.Output, paths) })
	}
	watcher.OnHeld = func(paths []string) {
		w.show(ref, func(state *State) { state.Held = paths })
	}
	if missed := w.snapshot(ref).missed; len(missed) > 0 {
		w.buildMissed(ctx, ref, watcher, missed)
	}
	if changed == nil {
		changed = watcher.Next(ctx)
	}
	for changed != nil {
		if w.servers.IsStale(ref) { // its flow's next run ends it
			changed = watcher.Next(ctx)
			continue
		}
		w.update(ref, func(server *watched) {
			server.changes++
			server.state.Phase, server.state.Changed, server.state.Output = Restarting, changed, nil
			if builds {
				server.state.Phase = Building
			}
		})
		if err := w.build(ctx, watcher, ref); err != nil {
			if ctx.Err() != nil {
				err = wire.Failf(wire.StageBuild, "the build was stopped before it ended").WithHint("Save a file to build again.")
			}
			w.show(ref, func(state *State) { state.Phase, state.Failure = Waiting, wire.AsFailure(err, wire.StageBuild) })
			changed = watcher.Next(ctx)
			continue
		}
		changed = w.restart(ctx, ref, watcher, changed)
	}
}

// restart ends the server's session and opens another. It returns the next change.
func (w *Watch) restart(ctx context.Context, ref servers.Ref, watcher *watch.Watcher, changed []string) []string {
	w.show(ref, func(state *State) { state.Phase, state.Failure = Restarting, nil })
	var err error
	reconnect := func(ctx context.Context) {
		w.update(ref, func(server *watched) { server.served = server.changes })
		err = w.reconnect(ctx, ref)
	}
	return w.restartAndRun(ctx, watcher, []servers.Ref{ref}, changed, reconnect, func(ctx context.Context) {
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

// withOutput keeps the earlier files, since a user's save may be among them.
func withOutput(earlier, paths []string) []string {
	const most = 100 // a tool may give each file a new name
	all := xslices.Unique(slices.Concat(earlier, paths))
	return all[:min(len(all), most)]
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

// watchKey is the same for each version of a server.
func watchKey(ref servers.Ref) string { return ref.String() + "\n" + ref.Environment }
