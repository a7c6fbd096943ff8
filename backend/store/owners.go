package store

import (
	"encoding/json"
	"os"
	"slices"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// An unfinished call names its process by id. Ids are used again, as after a
// reboot, so such processes also share a file lock: while nobody holds it, all
// of them are gone.
const ownersLock = "owners.lock"

// owner returns what an unfinished call of this process is marked with.
func (c *Calls) owner() int {
	_ = c.owning.RLock() // where there are no locks, the id alone serves
	return os.Getpid()
}

// MarkInterrupted ends the calls of processes that are gone, and reports
// whether there were any.
func (c *Calls) MarkInterrupted() (marked bool, err error) {
	gone, err := all(c.reader, column[int], "SELECT DISTINCT owner FROM calls WHERE owner IS NOT NULL")
	if len(gone) == 0 {
		return false, err
	}
	lock := c.fileLock(ownersLock)
	defer func() { _ = lock.Unlock() }()
	if alone, _ := lock.TryLock(); !alone {
		gone = slices.DeleteFunc(gone, platform.Alive)
	}
	// A call is stored as running before it is sent, so one that is still queued never was.
	unsent, _ := json.Marshal(wire.Failure{Stage: wire.StageCall, Code: wire.Unsent, Message: "Patchbay closed before this call was sent"}) // plain fields
	const interrupt = "UPDATE calls SET failure = iif(outcome = ?, ?, failure), outcome = ?, owner = NULL WHERE owner = ?"
	for _, owner := range gone {
		if err := c.exec(interrupt, wire.Queued, string(unsent), wire.Interrupted, owner); err != nil {
			return marked, err
		}
		marked = true
	}
	return marked, nil
}
