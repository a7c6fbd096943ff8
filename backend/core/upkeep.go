package core

import (
	"context"
	"errors"
	"slices"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Pruning picks the history to delete.
type Pruning = store.Pruning

// Pin marks calls as ones that pruning spares, or unmarks them.
func (c *Core) Pin(ids []int64, pinned bool) error {
	err := c.store.Pin(ids, pinned)
	if errors.Is(err, store.ErrNotFound) {
		return notFound("%v in the history", err)
	}
	c.events.publish(CallsChanged, 0)
	return err
}

// Prunable counts the calls that Prune would delete.
func (c *Core) Prunable(pruning Pruning) (int, error) { return c.store.Prunable(pruning) }

// Prune deletes history for good, and returns how many calls went.
func (c *Core) Prune(pruning Pruning) (int, error) {
	_ = c.journal.Flush() // pruning is also the cure for a full disk
	deleted, err := c.store.Prune(pruning)
	c.forgetDeleted()
	return deleted, err
}

// forgetDeleted follows the deletion of calls from the store.
func (c *Core) forgetDeleted() {
	c.dropKept(func(id int64) bool {
		_, err := c.store.Call(id)
		return id > 0 && errors.Is(err, store.ErrNotFound)
	})
	c.historyChanged()
}

// dropKept lets go of the finished calls whose copies in memory are out of date.
func (c *Core) dropKept(outdated func(id int64) bool) {
	c.mu.Lock()
	kept := slices.Clone(c.kept)
	c.mu.Unlock()
	gone := slices.DeleteFunc(kept, func(id int64) bool { return !outdated(id) }) // which may ask the store
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range gone {
		delete(c.calls, id)
	}
	c.kept = slices.DeleteFunc(c.kept, func(id int64) bool { return slices.Contains(gone, id) })
}

// historyChanged follows a change to calls that had finished.
func (c *Core) historyChanged() {
	c.bodies.clear()
	c.events.publish(CallsChanged, 0)
	c.events.publish(FramesChanged, 0)
}

// HistorySize returns the bytes that the store takes on disk.
func (c *Core) HistorySize() (int64, error) { return c.store.Size() }

// HistoryRevision changes whenever finished calls are pinned, unpinned, masked anew, deleted or added from a recording.
func (c *Core) HistoryRevision() (string, error) { return c.store.Revision() }

// RecordedServers names the servers that have a history, saved or not.
func (c *Core) RecordedServers() ([]string, error) { return c.store.RecordedServers() }

// CheckRecorded reports a name that is neither a saved server's nor in the history.
func (c *Core) CheckRecorded(server string) error {
	recorded, err := c.RecordedServers()
	if err != nil || server == demoName || slices.Contains(recorded, server) {
		return err
	}
	_, err = c.saved(server)
	return err
}

// IndexHistory brings the search index up to date, while this process makes no
// call. A search finds the same without it, only more slowly, so it reports nothing.
func (c *Core) IndexHistory(ctx context.Context) { c.indexUpTo(ctx, wire.MaxFrameBytes) }

func (c *Core) indexUpTo(ctx context.Context, largest int) {
	for ctx.Err() == nil && c.idle() {
		began := time.Now()
		if progressed, err := c.store.Index(largest); !progressed || err != nil {
			return
		}
		// SQLite's writers poll for the lock, and would starve without a gap.
		platform.Pause(ctx, time.Since(began)/2)
	}
}

func (c *Core) idle() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.unfinished) == 0
}

// keepIndexed indexes the calls of every process until ctx ends. A huge answer
// waits for the first search: indexing it holds the write lock for seconds, and
// SQLite keeps the memory that it took.
func (c *Core) keepIndexed(ctx context.Context) {
	const huge = 16 << 20
	for platform.Pause(ctx, 2*time.Second) {
		if c.indexUpTo(ctx, huge); c.searched.Swap(false) {
			c.IndexHistory(ctx)
		}
	}
}
