package store

import (
	"context"
	"database/sql"
	"sync"
)

// writer is the connection that writes, and knows when it is idle.
type writer struct {
	database
	// Shared by all that may wait for another process, and held alone by a glance.
	inUse *sync.RWMutex
}

func (w writer) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	w.inUse.RLock()
	defer w.inUse.RUnlock()
	return w.database.ExecContext(ctx, query, args...)
}

// QueryRowContext has done its waiting when it returns, since the driver steps to the first row.
func (w writer) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	w.inUse.RLock()
	defer w.inUse.RUnlock()
	return w.database.QueryRowContext(ctx, query, args...)
}

// glance returns a connection for a tiny read between the writes of a call. That is the writer's if it
// is idle, since each write empties the others' caches. Like any read, it never waits for a write.
func (f *folder) glance() (db database, done func()) {
	if f.writer.inUse.TryLock() {
		return f.writer.database, f.writer.inUse.Unlock
	}
	return f.reader, func() {}
}
