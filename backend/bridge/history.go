package bridge

import "patchbay/backend/core"

// PinCalls marks calls as ones that pruning spares, or unmarks them.
func (a *API) PinCalls(ids []int64, pinned bool) error {
	return a.core.Pin(ids, pinned)
}

// Prunable counts the calls that Prune would delete.
func (a *API) Prunable(pruning core.Pruning) (int, error) {
	return a.core.Prunable(pruning)
}

// Prune deletes history for good, and returns how many calls went.
func (a *API) Prune(pruning core.Pruning) (int, error) {
	return a.core.Prune(pruning)
}

// HistorySize returns the bytes that the store takes on disk.
func (a *API) HistorySize() (int64, error) {
	return a.core.HistorySize()
}

// HistoryRevision changes whenever finished calls are pinned, unpinned, masked anew, deleted or added from a recording.
func (a *API) HistoryRevision() (string, error) {
	return a.core.HistoryRevision()
}

// RecordedServers names the servers that have a history, saved or not.
func (a *API) RecordedServers() ([]string, error) {
	return a.core.RecordedServers()
}
