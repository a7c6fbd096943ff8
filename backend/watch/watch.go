// Package watch says when a server should be started again: after its files
// have changed and been built, or after its port has closed and opened.
package watch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"patchbay/backend/wire"
)

const (
	// settling is the silence that ends one save, which may be many writes.
	settling = 40 * time.Millisecond
	// aftermath is how long a rewrite with the same content is put down to the
	// restart itself, which would otherwise never end.
	aftermath  = 2 * time.Second
	mostBuilds = 5
)

// Plan is what to watch.
type Plan struct {
	Paths     []string // absolute files, folders and globs
	Addresses []string // host:port
	Builds    []Build
	Folder    string // where the server's relative paths start; empty if it has none
}

// Check reports why the plan cannot be watched.
func (p Plan) Check() error {
	w, err := Start(Plan{Paths: p.Paths, Builds: p.Builds}, &Work{}, nil)
	if err == nil {
		w.Close()
	}
	return err
}

// Watcher follows a Plan until it is closed.
type Watcher struct {
	// OnOutput, if set, hears of the changes that are passed over, since they may be the user's after all.
	OnOutput func(paths []string)
	// OnHeld, if set, hears which changes wait for the work to end, whenever that differs.
	OnHeld func(paths []string)

	plan    Plan
	work    *Work
	authors authors
	echoes  echoes
	stop    context.CancelFunc
	workers sync.WaitGroup
	digests map[string][sha256.Size]byte
	held    []string

	mu      sync.Mutex
	pending map[string]change // paths and addresses, with their latest change
	saved   map[string]bool   // all that were ever pending
	wake    chan struct{}
}

// change is what is known of the writes to one file since they were last taken.
type change struct {
	at        time.Time
	kind      kind
	inCall    bool // the last write came during a tool call
	whileIdle bool // one of the writes came with no work under way
	repeated  bool // the writes were more than one save

	follows time.Time // the end of the work that the last write came soon after, if any
}

// Start begins to watch. Changes gather until Next takes them. onPort hears at
// once when one of the plan's addresses closes, or opens again.
func Start(plan Plan, work *Work, onPort func(address string, open bool)) (*Watcher, error) {
	ctx, stop := context.WithCancel(context.Background())
	w := &Watcher{
		plan: plan, work: work, authors: authors{}, stop: stop, digests: map[string][sha256.Size]byte{},
		pending: map[string]change{}, saved: map[string]bool{}, wake: make(chan struct{}, 1),
	}
	if len(plan.Paths) > 0 {
		files, err := watchFiles(plan.Paths, len(plan.Builds) > 0, w.notePresent, w.note)
		if err != nil {
			stop()
			return nil, err
		}
		w.workers.Go(func() { files.run(ctx) })
	}
	for _, address := range plan.Addresses {
		w.workers.Go(func() {
			watchPort(ctx, address, func(open bool) {
				if onPort(address, open); open {
					w.note(address, namedFile)
				}
			})
		})
	}
	return w, nil
}

// Close returns when nothing is watched any more.
func (w *Watcher) Close() {
	w.stop()
	w.workers.Wait()
}

func (w *Watcher) notePresent(path string) {
	if isSource(path) {
		w.authors[path] = &authorship{}
	}
}

func (w *Watcher) note(subject string, of kind) {
	idle := !w.work.mayHaveWritten(subject)
	inCall := w.work.calls.covers(subject)
	follows := w.work.all.justEnded(echoTime)
	w.mu.Lock()
	defer w.mu.Unlock()
	before, isPending := w.pending[subject]
	w.pending[subject] = change{
		at: time.Now(), kind: of, inCall: inCall, follows: follows,
		whileIdle: idle || before.whileIdle,
		repeated:  before.repeated || isPending && time.Since(before.at) > settling,
	}
	w.saved[subject] = true
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// InBackground starts work, and returns the function that cancels it and waits.
func InBackground(ctx context.Context, work func(context.Context)) (interrupt func()) {
	ctx, cancel := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() { work(ctx) })
	return func() { cancel(); done.Wait() }
}

// Next waits for a change and returns the files or addresses that it touched,
// or nil when ctx ends.
func (w *Watcher) Next(ctx context.Context) []string {
	resumed := time.Now()
	for {
		var again <-chan time.Time
		if w.hasPending() {
			again = time.After(settling)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-again:
		case <-w.wake:
		}
		if changed := w.take(resumed.Add(aftermath)); len(changed) > 0 {
			return changed
		}
	}
}

func (w *Watcher) hasPending() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.pending) > 0
}

// IsFile tells a changed file from an address.
func IsFile(changed string) bool { return filepath.IsAbs(changed) }

// Build runs the builds, and again if a file was saved meanwhile.
func (w *Watcher) Build(ctx context.Context) error {
	var changed []string
	for range mostBuilds {
		for _, build := range w.plan.Builds {
			end := w.work.Begin()
			err := build.run(ctx)
			end()
			if err != nil {
				return err
			}
		}
		if len(w.plan.Builds) == 0 {
			return nil
		}
		if changed = w.take(time.Now().Add(aftermath)); len(changed) == 0 {
			return nil
		}
	}
	return wire.Failf(wire.StageBuild, "%s changed during each of %d builds", changed[0], mostBuilds).
		WithHint(fmt.Sprintf("If the build writes %s, watch only the paths of the sources.", filepath.Base(changed[0])))
}

// take returns what has changed once it has settled. Until the given time, a
// file counts only if its content is new.
func (w *Watcher) take(strictUntil time.Time) (changed []string) {
	const longest = time.Second // for a file that is written without pause
	for began, busy := time.Now(), true; busy && time.Since(began) < longest; {
		select {
		case <-w.wake:
		case <-time.After(settling):
			busy = false
		}
	}
	pending, held := w.takeRipe()
	if !slices.Equal(held, w.held) && w.OnHeld != nil {
		w.OnHeld(held)
	}
	w.held = held
	var output []string
	for _, subject := range slices.Sorted(maps.Keys(pending)) {
		latest := pending[subject]
		counts := !IsFile(subject) || w.forgetBelow(subject) || w.contentIsNew(subject) || latest.at.After(strictUntil)
		// A build may have read an edit that has been undone since.
		counts = counts || latest.repeated && w.authors.isUsers(subject)
		switch {
		case !counts:
		case !IsFile(subject) || !w.echoes.tooMany(latest) && w.authors.byUser(subject, latest):
			changed = append(changed, subject)
		default:
			output = append(output, subject)
		}
	}
	if output != nil && w.OnOutput != nil {
		w.OnOutput(output)
	}
	return changed
}

// takeRipe empties pending, but for the pages that wait for the work to end, so that no call is cancelled by its own report.
func (w *Watcher) takeRipe() (ripe map[string]change, held []string) {
	busy := w.work.isUnderWay()
	w.mu.Lock()
	defer w.mu.Unlock()
	ripe = map[string]change{}
	for subject, latest := range w.pending {
		if !busy || !w.authors.isDoubtfulPage(subject, latest) {
			ripe[subject] = latest
			delete(w.pending, subject)
		}
	}
	return ripe, slices.Sorted(maps.Keys(w.pending))
}

// forgetBelow makes the files of a folder that has gone count as new when they
// are back. It reports whether it knew of any.
func (w *Watcher) forgetBelow(folder string) bool {
	if exists(folder) {
		return false
	}
	known := len(w.digests)
	maps.DeleteFunc(w.digests, func(path string, _ [sha256.Size]byte) bool {
		return strings.HasPrefix(path, folder+string(filepath.Separator))
	})
	return len(w.digests) < known
}

func (w *Watcher) contentIsNew(path string) bool {
	hash := sha256.New()
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		hash.Write([]byte{1}) // or an empty file would equal one that is gone
		if file, err := os.Open(path); err == nil {
			_, _ = io.Copy(hash, file) // a part differs from the whole, which is enough
			_ = file.Close()
		}
	}
	before, known := w.digests[path]
	w.digests[path] = [sha256.Size]byte(hash.Sum(nil))
	return !known || before != w.digests[path]
}
