package store

import (
	"patchbay/backend/wire"
)

// AddPaired records, all or none, that calls of someone else's are under way, and gives each its id.
// Their texts must be masked.
func (c *Calls) AddPaired(calls []*wire.Paired) error {
	if len(calls) == 0 {
		return nil
	}
	owner := c.owner()
	return c.write(func(tx transaction) error {
		for _, call := range calls {
			id, err := insert(tx, "INSERT INTO calls (server, source, method, name, outcome, started_at, owner, as_task, meta, arguments) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
				call.Server, call.Source, call.Method, call.Name, wire.Running, call.StartedAt.UnixMicro(), owner, call.AsTask, call.Meta, call.Arguments)
			if err != nil {
				return err
			}
			call.ID = id
		}
		if calls[0].Source == wire.FromRecording {
			return revise(tx) // they may belong anywhere in a list that is on screen
		}
		return nil
	})
}

// FinishPaired is Finish for any number of those calls.
func (j *Journal) FinishPaired(calls []*wire.Paired) error {
	if len(calls) == 0 {
		return j.Flush()
	}
	return j.flush(func(tx transaction) error {
		for _, call := range calls {
			if err := (ending{call.Call, call.Reply}).write(tx); err != nil {
				return err
			}
		}
		return nil
	})
}
