package rerun

import (
	"context"
	"errors"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/watch"
)

// ErrNothingToWatch means that a server's sources could not be guessed.
var ErrNothingToWatch = reject.NotFound("no sources of this server were found: name the files or folders to watch")

// Set saves what restarts a server. It takes effect at once if the server
// is connected, and otherwise when it next is.
func (w *Watch) Set(ctx context.Context, ref servers.Ref, settings config.Watch) error {
	if err := w.servers.Check(ref); err != nil {
		return err
	}
	settings.Build = strings.TrimSpace(settings.Build)
	settings.Paths = slices.DeleteFunc(settings.Paths, func(path string) bool { return strings.TrimSpace(path) == "" })
	if err := settings.Check(); err != nil {
		return reject.Invalid("%w", err)
	}
	if settings.On {
		if err := w.checkSettings(ctx, ref, settings); err != nil {
			return err
		}
	}
	keepsBuilding := w.settings(ref).On && settings.On && settings.Build != ""
	if ref.Origin != servers.Saved {
		w.update(ref, func(server *watched) { server.unsaved = settings })
	} else if err := w.data.Store.Servers.SaveWatch(ref.Name, settings); err != nil {
		return err
	}
	unserved := w.stop(ref)
	connected := w.pool.State(ref).Status != session.Disconnected
	if connected || !keepsBuilding { // a failed build is tried again, or no longer counts
		w.update(ref, (*watched).forget)
	}
	if !settings.On {
		w.update(ref, func(server *watched) { server.pause, server.missed = nil, nil })
	}
	if connected {
		w.start(ref, unserved)
	}
	return nil
}

// checkSettings reports why the settings would watch nothing, or less than they name.
func (w *Watch) checkSettings(ctx context.Context, ref servers.Ref, settings config.Watch) error {
	plan, err := w.nonEmptyPlan(ctx, ref, settings)
	if err != nil {
		return err
	}
	if err := plan.Check(); err != nil {
		return reject.Invalid("%w", err)
	}
	// A guess that is missing, such as the program itself, may be about to be built.
	if missing := watch.Missing(plan.Paths); len(missing) > 0 && len(settings.Paths) > 0 {
		return reject.NotFound("the path %s does not exist", missing[0])
	}
	return nil
}

// TurnOn turns Watch on for those of a flow's servers whose sources can be found.
func (w *Watch) TurnOn(ctx context.Context, refs []servers.Ref) error {
	watched := false
	for _, ref := range w.usable(refs) {
		settings := w.settings(ref)
		if settings.On { // saving it again would cut a build short, and hide why the last one failed
			watched = true
			continue
		}
		settings.On = true
		err := w.Set(ctx, ref, settings)
		if err != nil && !errors.Is(err, ErrNothingToWatch) {
			return err
		}
		watched = watched || err == nil
	}
	if !watched {
		return reject.NotFound("no sources of this flow's servers were found: name them in a saved server's Watch settings")
	}
	return nil
}

// settings returns those that are saved, or for an unsaved server those of this run.
func (w *Watch) settings(ref servers.Ref) config.Watch {
	if ref.Origin != servers.Saved {
		return w.snapshot(ref).unsaved
	}
	settings, _ := w.data.Store.Servers.Watch(ref.Name) // connecting reports what is wrong with the store
	return settings
}
