// Package rerun builds and restarts servers when their sources change, and then runs something again.
package rerun

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/platform"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
)

// Pool is what this package asks of the pool.
type Pool interface {
	List(context.Context, servers.Ref, registry.Kind) (*registry.List, error)
	State(servers.Ref) pool.State
	Masks(servers.Ref) pool.Masks
	HangUp(servers.Ref)
	Paths() []func() string
	AnyConnecting() bool
}

// Options says how a face watches. The zero value suits a script.
type Options struct {
	// WatchesOnConnect starts the saved Watch of a server with its session.
	WatchesOnConnect bool
	// HasNoWorkingFolder says that the user did not choose the current folder, so no path starts there.
	HasNoWorkingFolder bool
}

// Watch restarts servers when their sources change. It is the pool's Listener, and is safe for concurrent use.
type Watch struct {
	options Options
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool
	work    watch.Work // what Patchbay does itself, and must not be taken for the user's doing

	mu      sync.Mutex
	watched map[string]*watched // by label
}

// New returns a Watch that watches nothing yet.
func New(options Options, data *datafolder.Folder, directory *servers.Directory, p Pool) *Watch {
	w := &Watch{options: options, data: data, servers: directory, pool: p, watched: map[string]*watched{}}
	w.work.Also = p.AnyConnecting
	return w
}

// CallingTool marks a tool call as our own work, until end is called.
func (w *Watch) CallingTool() (end func()) { return w.work.BeginCall() }

// reloading is how long a server that keeps its port gets to load changed files.
const reloading = time.Second

// build runs a watcher's builds. Its failure is masked for these servers.
func (w *Watch) build(ctx context.Context, watcher *watch.Watcher, refs ...servers.Ref) error {
	err := watcher.Build(ctx)
	failure, failed := errors.AsType[*wire.Failure](err)
	if !failed {
		return err
	}
	for _, ref := range refs {
		failure = failure.Masked(w.pool.Masks(ref).Mask)
	}
	return failure
}

// restartAndRun ends the sessions of some servers and calls run, until the next
// change cuts that short: a server that hangs on starting must still recover on
// the next save. It returns what has changed then, or nil once ctx has ended.
func (w *Watch) restartAndRun(ctx context.Context, watcher *watch.Watcher, refs []servers.Ref, changed []string, run, ended func(context.Context)) []string {
	interrupt := watch.InBackground(ctx, func(ctx context.Context) {
		defer ended(ctx)
		defer w.work.Begin()()
		for _, ref := range refs {
			if w.isRemote(ref) && slices.ContainsFunc(changed, watch.IsFile) {
				platform.Pause(ctx, reloading)
			}
			w.pool.HangUp(ref)
		}
		watcher.DropBytecode()
		run(ctx)
	})
	defer interrupt()
	return watcher.Next(ctx)
}

// isRemote reports whether the server is not ours to start.
func (w *Watch) isRemote(ref servers.Ref) bool {
	return w.servers.Masked(ref).Transport != config.Stdio
}

// usable returns each of the servers once, but for those that cannot be connected to.
func (w *Watch) usable(all []servers.Ref) (refs []servers.Ref) {
	for _, ref := range all {
		isSame := func(other servers.Ref) bool { return other.ID == ref.ID }
		if w.servers.Check(ref) == nil && !slices.ContainsFunc(refs, isSame) {
			refs = append(refs, ref)
		}
	}
	return refs
}
