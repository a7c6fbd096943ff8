package rerun

import (
	"context"
	"slices"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/watch"
	"patchbay/backend/xslices"
)

// pause is what a Watch keeps while its server is disconnected, so that a change made meanwhile counts. It is never changed.
type pause struct {
	plan   watch.Plan
	stamps watch.Stamps
	missed []string // the changes that are counted, and still owed a restart
}

// ServedChanges is the served of SourceChanges for a run that is about to begin, and so to end a pause.
func (w *Watch) ServedChanges(ref servers.Ref) int {
	w.catchUp(ref)
	return w.current(ref).served
}

// catchUp counts what has changed during a pause.
func (w *Watch) catchUp(ref servers.Ref) {
	before := w.snapshot(ref).pause
	if before == nil {
		return
	}
	settings := w.settings(ref)
	if !settings.On {
		return
	}
	stamps := before.plan.Stamps()
	changed := stamps.Since(before.stamps)
	if changed == nil {
		return
	}
	w.update(ref, func(server *watched) {
		if server.pause != before {
			return
		}
		server.pause = &pause{before.plan, stamps, xslices.Unique(slices.Concat(before.missed, changed))}
		if server.changes++; settings.Build == "" {
			server.served = server.changes
		}
	})
}

// resume serves the changes of a pause to the session that is opening. It returns those that need a restart.
func (w *Watch) resume(ctx context.Context, ref servers.Ref, watcher *watch.Watcher, builds bool, missed []string) []string {
	if builds {
		w.show(ref, func(state *State) { state.Phase, state.Changed = Building, missed })
		for w.pool.State(ref).Status == session.Connecting { // a restart would fail the user's Connect
			if !platform.Pause(ctx, 20*time.Millisecond) {
				break
			}
		}
		return missed
	}
	// The session has the new code already, and the call that opened it must not be cancelled.
	w.show(ref, func(state *State) { state.Changed = missed })
	return w.restart(ctx, ref, watcher, nil, missed)
}
