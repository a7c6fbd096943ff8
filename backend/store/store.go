// Package store keeps all that Patchbay remembers: one SQLite file that many
// processes use at once, and large bodies as files beside it.
package store

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

//go:embed schema.sql
var firstSchema string

//go:embed format2.sql
var secondFormat string

// migrations[n] takes the store from format n to format n+1.
var migrations = []string{firstSchema, secondFormat}

const busyTimeout = 10 * time.Second

// ErrNotFound means that the store has no such row.
var ErrNotFound = errors.New("not found")

// Store is an open data folder.
type Store struct {
	dir string
	// One connection writes, so our own writers queue in Go and its
	// data_version moves only for other processes.
	writer *sql.DB
	reader *sql.DB

	searched searched
}

// Open opens the store in dir, making it if need be. A store that is damaged
// or newer than this program is reported and left as it is.
func Open(dir string) (*Store, error) {
	path := filepath.Join(dir, "patchbay.db")
	if err := createPrivate(dir, path); err != nil {
		return nil, fmt.Errorf("cannot use the data folder %s: %w", dir, err)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	address.RawQuery = fmt.Sprintf("_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=synchronous(NORMAL)", busyTimeout.Milliseconds())
	writer, errWriter := sql.Open("sqlite", address.String())
	reader, errReader := sql.Open("sqlite", address.String())
	if err := errors.Join(errWriter, errReader); err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	reader.SetMaxOpenConns(4)
	s := &Store{dir: dir, writer: writer, reader: reader}
	// Switching to WAL does not wait for the busy timeout.
	err := s.migrate()
	for deadline := time.Now().Add(busyTimeout); hasCode(err, sqlite3.SQLITE_BUSY) && time.Now().Before(deadline); err = s.migrate() {
		time.Sleep(10 * time.Millisecond)
	}
	if hasCode(err, sqlite3.SQLITE_NOTADB) || hasCode(err, sqlite3.SQLITE_CORRUPT) {
		err = fmt.Errorf("it is damaged, and was left as it is; move it away to start afresh: %w", err)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), s.Close())
	}
	return s, nil
}

// createPrivate makes the database owner-only; SQLite gives its journal the
// same mode.
func createPrivate(dir, path string) error {
	if err := os.MkdirAll(filepath.Join(dir, bodiesDir), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Chmod(dir, 0o700))
}

func (s *Store) migrate() error {
	format, err := readFormat(s.writer)
	if err != nil || format == len(migrations) {
		return err
	}
	if err := s.exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		format, err := readFormat(tx) // another process may have been first
		if err != nil {
			return err
		}
		return execIn(tx, strings.Join(migrations[format:], "\n")+fmt.Sprintf("\nPRAGMA user_version = %d;", len(migrations)))
	})
}

func readFormat(db querier) (format int, err error) {
	if err = row(db, "PRAGMA user_version").Scan(&format); err == nil && (format > len(migrations) || format < 0) {
		err = fmt.Errorf("it has format %d and this Patchbay reads up to %d, so it was left as it is; upgrade Patchbay", format, len(migrations))
	}
	return format, err
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// Rest does the work of Close ahead of it. The next use opens the database again.
func (s *Store) Rest() {
	for _, db := range []*sql.DB{s.reader, s.writer} {
		db.SetMaxIdleConns(0)
		db.SetMaxIdleConns(1)
	}
}

// Version changes whenever another process has written.
func (s *Store) Version() (version int64, err error) {
	err = row(s.writer, "PRAGMA data_version").Scan(&version)
	return version, err
}

func hasCode(err error, code int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == code
}

// querier is a database or a transaction. Queries here are short and are not
// cancelled: a cancelled call must still be recorded.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

type scanner interface{ Scan(targets ...any) error }

func (s *Store) write(change func(tx *sql.Tx) error) error {
	tx, err := s.writer.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

func (s *Store) exec(query string, args ...any) error { return execIn(s.writer, query, args...) }

func execIn(db querier, query string, args ...any) error {
	_, err := db.ExecContext(context.Background(), query, args...)
	return err
}

func row(db querier, query string, args ...any) *sql.Row {
	return db.QueryRowContext(context.Background(), query, args...)
}

// all returns every row of a query, never nil.
func all[T any](db querier, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(context.Background(), query, args...)
	if err != nil {
		return nil, err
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
	return found, rows.Err()
}

func column[T any](source scanner) (value T, err error) {
	err = source.Scan(&value)
	return value, err
}

func found(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}
