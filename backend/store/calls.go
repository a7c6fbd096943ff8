package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"patchbay/backend/wire"
)

// Call is a stored call and where its answer is.
type Call struct {
	wire.Call
	ReplyFrame int64 // zero when there was no reply
	ReplyPath  string
	Setting    string // what told its server from others of that name
}

const callColumns = "id, server, environment, source, method, name, outcome, started_at, duration, size, pinned, flaws, reply_path = '" + wire.LoadReportPath + "', " + declined + ", " + argumentsUnknown

// declined holds for a call whose sampling request the user turned down.
const declined = "CASE WHEN calls.outcome = 'cancelled' THEN coalesce(instr(calls.failure, '\"code\":\"" + string(wire.Declined) + "\"'), 0) > 0 ELSE FALSE END"

// argumentsUnknown holds for a call that has not got as far as storing its arguments, which
// takes a connection to its server. Only its request in the log tells it from one that has none.
const argumentsUnknown = `CASE WHEN calls.outcome IN ('queued', 'running', 'interrupted') AND calls.arguments = '' AND calls.meta = ''
	THEN NOT EXISTS (SELECT 1 FROM frames WHERE call_id = calls.id AND call_id != 0 AND direction = 'out' AND frames.method = calls.method)
	ELSE FALSE END`

func scanCall(source scanner, more ...any) (call wire.Call, err error) {
	var started, duration int64
	var flaws []byte
	err = source.Scan(append([]any{&call.ID, &call.Server, &call.Environment, &call.Source, &call.Method, &call.Name, &call.Outcome, &started, &duration, &call.Size, &call.Pinned, &flaws, &call.HasLoadReport, &call.Declined, &call.ArgumentsUnknown}, more...)...)
	if err == nil && flaws != nil {
		err = json.Unmarshal(flaws, &call.Flaws)
	}
	call.StartedAt, call.Duration = time.UnixMicro(started), time.Duration(duration)*time.Microsecond
	return call, found(err)
}

// Add records a call that has been asked for, and returns its id. Its
// arguments follow with SetArguments, once it is known what to mask in them.
func (c *Calls) Add(call wire.Call, setting string) (int64, error) {
	return insert(c.writer,
		"INSERT INTO calls (server, environment, source, method, name, outcome, started_at, owner, as_task, setting, arguments) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '')",
		call.Server, call.Environment, call.Source, call.Method, call.Name, call.Outcome, call.StartedAt.UnixMicro(), c.owner(), call.AsTask, setting)
}

// SetArguments records the arguments and meta that the user entered for a call, the secrets behind their masks, and
// its outcome so far: Running if it is about to be sent. An empty name leaves that of Add, which spares its index a write.
func (c *Calls) SetArguments(call wire.Call, secrets ...Secret) error {
	set := func(db querier) error {
		const update = "UPDATE calls SET arguments = ?2, meta = ?3, outcome = ?4"
		if call.Name == "" {
			return execIn(db, update+" WHERE id = ?1", call.ID, call.Arguments, call.Meta, call.Outcome)
		}
		return execIn(db, update+", name = ?5 WHERE id = ?1", call.ID, call.Arguments, call.Meta, call.Outcome, call.Name)
	}
	if len(secrets) == 0 {
		return set(c.writer) // a transaction by itself, and a cheaper one
	}
	return c.write(func(tx transaction) error {
		if err := c.keepSecrets(tx, call.ID, secrets); err != nil {
			return err
		}
		return set(tx)
	})
}

func finishCall(tx transaction, call Call) error {
	var failure sql.NullString
	if call.Failure != nil {
		encoded, err := json.Marshal(call.Failure)
		if err != nil {
			return err
		}
		failure = sql.NullString{String: string(encoded), Valid: true}
	}
	return execIn(tx, "UPDATE calls SET outcome = ?, duration = ?, size = ?, reply_frame = ?, reply_path = ?, failure = ?, flaws = ?, owner = NULL WHERE id = ?",
		call.Outcome, call.Duration.Microseconds(), call.Size, call.ReplyFrame, call.ReplyPath, failure, flawsColumn(call.Flaws), call.ID)
}

// SetFlaws records those of a finished call whose reply was judged after it was stored.
func (c *Calls) SetFlaws(id int64, flaws []wire.Flaw) error {
	return c.write(func(tx transaction) error {
		return errors.Join(execIn(tx, "UPDATE calls SET flaws = ? WHERE id = ?", flawsColumn(flaws), id), revise(tx))
	})
}

func flawsColumn(flaws []wire.Flaw) sql.NullString {
	encoded, _ := json.Marshal(flaws) // strings always encode
	return sql.NullString{String: string(encoded), Valid: len(flaws) > 0}
}

// Get returns one call.
func (c *Calls) Get(id int64) (call Call, err error) {
	var failure []byte
	var entered wire.Call
	call.Call, err = scanCall(row(c.reader, "SELECT "+callColumns+", reply_frame, reply_path, setting, failure, as_task, meta, arguments FROM calls WHERE id = ?", id),
		&call.ReplyFrame, &call.ReplyPath, &call.Setting, &failure, &entered.AsTask, &entered.Meta, &entered.Arguments)
	call.AsTask, call.Meta, call.Arguments = entered.AsTask, entered.Meta, entered.Arguments
	if err == nil && failure != nil {
		err = json.Unmarshal(failure, &call.Failure)
	}
	return call, orMissing(err, "there is no call %d in the history", id)
}

// conditions builds a WHERE clause.
type conditions struct {
	sql  string
	args []any
}

func (c *conditions) addIf(applies bool, condition string, args ...any) {
	if !applies {
		return
	}
	if c.sql == "" {
		c.sql = " WHERE " + condition
	} else {
		c.sql += " AND " + condition
	}
	c.args = append(c.args, args...)
}
