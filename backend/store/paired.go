package store

import (
	"context"
	"database/sql"

	"patchbay/backend/wire"
)

// AddPaired records, all or none, that calls of someone else's are under way, and gives each its id.
// Their texts must be masked.
func (c *Calls) AddPaired(calls []*wire.Paired) error {
	if len(calls) == 0 {
		return nil
	}
	owner := c.owner()
	return c.write(func(tx *sql.Tx) error {
		insert, err := tx.PrepareContext(context.Background(),
			"INSERT INTO calls (server, source, method, name, outcome, started_at, owner, as_task, meta, arguments) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
		if err != nil {
			return err
		}
		for _, call := range calls {
			result, err := insert.ExecContext(context.Background(), call.Server, call.Source, call.Method, call.Name, wire.Running,
				call.StartedAt.UnixMicro(), owner, call.AsTask, call.Meta, call.Arguments)
			if err == nil {
				call.ID, err = result.LastInsertId()
			}
			if err != nil {
				return err
			}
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
	return j.flush(func(tx *sql.Tx) error {
		for _, call := range calls {
			if err := (ending{call.Call, call.Reply}).write(tx); err != nil {
				return err
			}
		}
		return nil
	})
}
