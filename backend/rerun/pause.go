package rerun

import (
	"context"
	"slices"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/servers"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// pause is how a server's files stood when it was disconnected. It is never changed.
//
// A change made during a pause outdates earlier results, and is built before the next session opens.
// It restarts nothing, so it cancels no call, and nothing that is followed runs again.
type pause struct {
	plan    watch.Plan
	stamps  watch.Stamps
	exiting bool // the process may still write
}

// Connecting starts the server's Watch, if it is on, and waits for the build that a pause has left it owing.
func (w *Watch) Connecting(ctx context.Context, ref servers.Ref) {
	if !w.options.WatchesOnConnect {
		return
	}
	w.start(ref, nil)
	for len(w.snapshot(ref).missed) > 0 {
		if !platform.Pause(ctx, 20*time.Millisecond) {
			return
		}
	}
}

// Disconnecting pauses it. The end of another version of the server is no reason to.
func (w *Watch) Disconnecting(ref servers.Ref) {
	before := w.snapshot(ref)
	if before.stop == nil || before.version != ref.ID {
		return
	}
	w.stop(ref)
	paused := &pause{plan: before.plan, stamps: before.plan.Stamps(), exiting: true}
	w.update(ref, func(server *watched) {
		server.pause = paused
		server.miss(before.state.Held)
	})
}

// Disconnected passes over what the server wrote as it exited.
func (w *Watch) Disconnected(ref servers.Ref) {
	w.Disconnecting(ref) // a session may have begun meanwhile
	before := w.snapshot(ref).pause
	if before == nil || !before.exiting {
		return
	}
	after := &pause{plan: before.plan, stamps: before.plan.Stamps().WithCodeOf(before.stamps)}
	w.update(ref, func(server *watched) {
		if server.pause == before {
			server.pause = after
		}
	})
}

// Renamed gives a disconnected server's pause, and its failed build, to its new name.
func (w *Watch) Renamed(from, to servers.Ref) {
	w.mu.Lock()
	defer w.mu.Unlock()
	moved, replaced := w.entry(from), w.entry(to)
	if moved.stop != nil || replaced.stop != nil {
		return
	}
	// Restarts stays with the name, since the window reruns when that of a name grows.
	left := &watched{state: State{Restarts: moved.state.Restarts}}
	moved.version, moved.state.Restarts = to.ID, replaced.state.Restarts
	w.watched[watchKey(from)], w.watched[watchKey(to)] = left, moved
}

// ServedChanges is the served of SourceChanges for a run that is about to begin, and so to end a pause.
func (w *Watch) ServedChanges(ref servers.Ref) int {
	w.catchUp(ref)
	return w.current(ref).served
}

// catchUp counts what has changed during a pause.
func (w *Watch) catchUp(ref servers.Ref) {
	before := w.snapshot(ref).pause
	if before == nil || !w.settings(ref).On {
		return
	}
	after := &pause{plan: before.plan, stamps: before.plan.Stamps()}
	changed := after.stamps.Since(before.stamps)
	w.update(ref, func(server *watched) {
		if server.pause == before {
			server.pause = after
			server.miss(changed)
		}
	})
}

// miss counts changes as served, since the next session waits for their build.
func (s *watched) miss(changed []string) {
	if len(changed) == 0 {
		return
	}
	s.missed = xslices.Unique(slices.Concat(s.missed, changed))
	s.changes++
	s.served = s.changes
}

// release lets the waiting session open. After a failure, that runs the old code.
func (s *watched) release(failure *wire.Failure) {
	if failure != nil && len(s.missed) > 0 {
		s.changes++
	}
	s.missed, s.state.Failure = nil, failure
}

// buildMissed builds for the session that waits. If it is stopped, the build is still owed.
func (w *Watch) buildMissed(ctx context.Context, ref servers.Ref, watcher *watch.Watcher, missed []string) {
	w.show(ref, func(state *State) { state.Phase, state.Changed = Building, missed })
	var failure *wire.Failure
	if err := w.build(ctx, watcher, ref); err != nil {
		failure = wire.AsFailure(err, wire.StageBuild)
	} else if w.isRemote(ref) {
		platform.Pause(ctx, reloading)
	}
	if ctx.Err() != nil {
		return
	}
	w.update(ref, func(server *watched) {
		server.state.Phase = Waiting
		server.release(failure)
	})
}
