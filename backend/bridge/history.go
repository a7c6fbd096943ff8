package bridge

import (
	"patchbay/backend/store"
)

// PinCalls marks calls as ones that pruning spares, or unmarks them.
func (a *API) PinCalls(ids []int64, pinned bool) error {
	return a.core.History.Pin(ids, pinned)
}

// Prunable counts the calls that Prune would delete.
func (a *API) Prunable(pruning store.Pruning) (int, error) {
	return a.core.History.Prunable(pruning)
}

// Prune deletes history for good, and returns how many calls went.
func (a *API) Prune(pruning store.Pruning) (int, error) {
	return a.core.History.Prune(pruning)
}

// HistorySize returns the bytes that the store takes on disk.
func (a *API) HistorySize() (int64, error) {
	return a.core.History.Size()
}

// HistoryRevision changes whenever finished calls are pinned, unpinned, masked anew, deleted or added from a recording.
func (a *API) HistoryRevision() (string, error) {
	return a.core.History.Revision()
}

// RecordedServers names the servers that have a history, saved or not.
func (a *API) RecordedServers() ([]string, error) {
	return a.core.History.RecordedServers()
}
