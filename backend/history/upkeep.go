package history

import (
	"context"
	"errors"
	"time"

	"patchbay/backend/events"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Pin marks calls as ones that pruning spares, or unmarks them.
func (h *History) Pin(ids []int64, pinned bool) error {
	err := h.data.Store.Calls.Pin(ids, pinned)
	if errors.Is(err, reject.ErrNotFound) {
		return reject.NotFound("%v in the history", err)
	}
	h.data.Events.Changed(events.Calls)
	return err
}

// Prunable counts the calls that Prune would delete.
func (h *History) Prunable(pruning store.Pruning) (int, error) { return h.data.Store.Prunable(pruning) }

// Prune deletes history for good, and returns how many calls went.
func (h *History) Prune(pruning store.Pruning) (int, error) {
	_ = h.data.Journal.Flush() // pruning is also the cure for a full disk
	deleted, err := h.data.Store.Prune(pruning)
	h.pool.ForgetDeleted()
	return deleted, err
}

// Size returns the bytes that the store takes on disk.
func (h *History) Size() (int64, error) { return h.data.Store.Size() }

// Index brings the search index up to date, while this process makes no
// call. A search finds the same without it, only more slowly, so it reports nothing.
func (h *History) Index(ctx context.Context) { h.indexUpTo(ctx, wire.MaxFrameBytes) }

func (h *History) indexUpTo(ctx context.Context, largest int) {
	for ctx.Err() == nil && h.pool.Idle() {
		began := time.Now()
		if progressed, err := h.data.Store.Calls.Index(largest); !progressed || err != nil {
			return
		}
		// SQLite's writers poll for the lock, and would starve without a gap.
		platform.Pause(ctx, time.Since(began)/2)
	}
}

// KeepIndexed indexes the calls of every process until ctx ends. A huge answer
// waits for the first search: indexing it holds the write lock for seconds, and
// SQLite keeps the memory that it took.
func (h *History) KeepIndexed(ctx context.Context) {
	const huge = 16 << 20
	for platform.Pause(ctx, 2*time.Second) {
		h.indexUpTo(ctx, huge)
		if h.searched.Swap(false) {
			h.Index(ctx)
		}
	}
}
