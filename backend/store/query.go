package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"patchbay/backend/reject"
)

// querier is a database or a transaction. Queries here are short and are not
// cancelled: a cancelled call must still be recorded.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

type scanner interface{ Scan(targets ...any) error }

// transaction is the writer's connection between BEGIN and COMMIT. A sql.Tx would
// compile both anew, and start a goroutine to watch a context that never ends.
type transaction struct{ querier }

func (f *folder) write(change func(tx transaction) error) error {
	f.writer.inUse.RLock()
	defer f.writer.inUse.RUnlock()
	conn, err := f.writer.Conn(context.Background())
	if err != nil {
		return explain(f.dir, err)
	}
	err = execIn(conn, "BEGIN IMMEDIATE")
	if err == nil {
		err = change(transaction{conn})
	}
	if err == nil {
		err = execIn(conn, "COMMIT")
	}
	if err != nil {
		_ = execIn(conn, "ROLLBACK") // some errors leave nothing to undo
	}
	_ = conn.Close() // it only goes back to the pool
	return explain(f.dir, err)
}

func (f *folder) exec(query string, args ...any) error { return execIn(f.writer, query, args...) }

func execIn(db querier, query string, args ...any) error {
	_, err := db.ExecContext(context.Background(), query, args...)
	return explainIn(db, err)
}

// insert returns the id of the new row. RETURNING would make a table for it.
func insert(db querier, query string, args ...any) (int64, error) {
	result, err := db.ExecContext(context.Background(), query, args...)
	if err != nil {
		return 0, explainIn(db, err)
	}
	return result.LastInsertId()
}

type oneRow struct {
	db  querier
	row *sql.Row
}

func (r oneRow) Scan(targets ...any) error { return explainIn(r.db, r.row.Scan(targets...)) }

func row(db querier, query string, args ...any) scanner {
	return oneRow{db, db.QueryRowContext(context.Background(), query, args...)}
}

// all returns every row of a query, never nil.
func all[T any](db querier, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(context.Background(), query, args...)
	if err != nil {
		return nil, explainIn(db, err)
	}
	defer func() { _ = rows.Close() }()
	found := []T{}
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		found = append(found, item)
	}
	return found, explainIn(db, rows.Err())
}

func column[T any](source scanner) (value T, err error) {
	err = source.Scan(&value)
	return value, err
}

// idList returns ids as an argument for json_each.
func idList(ids []int64) string {
	encoded, _ := json.Marshal(append([]int64{}, ids...)) // numbers always encode, but nil would be null
	return string(encoded)
}

func found(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return reject.ErrNotFound
	}
	return err
}

// orMissing gives a missing row's error the words for the user.
func orMissing(err error, format string, args ...any) error {
	if errors.Is(err, reject.ErrNotFound) {
		return reject.NotFound(format, args...)
	}
	return err
}
