package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// database is a pool of connections that knows its folder, to name it in errors.
type database struct {
	*sql.DB
	dir string
}

// fault is a failure of the disk or the database, with the way forward.
type fault struct {
	message string
	cause   error
}

func (f fault) Error() string { return f.message }
func (f fault) Unwrap() error { return f.cause }

// explain says what to do about an error, if it is the data folder's own.
func explain(dir string, err error) error {
	if _, explained := errors.AsType[fault](err); err == nil || explained {
		return err
	}
	say := func(what, remedy string) error {
		return fault{fmt.Sprintf(what, dir) + fmt.Sprintf(" (%v). ", firstCause(err)) + remedy, err}
	}
	const elsewhere = ", or set PATCHBAY_HOME to another folder."
	const makeRoom = "Free some space, as with `patchbay history prune`"
	switch code := sqliteCode(err); {
	case code == sqlite3.SQLITE_FULL, errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return say("the disk of the data folder %s is full", makeRoom+elsewhere)
	case code == sqlite3.SQLITE_IOERR: // also a full disk, when the WAL's index cannot grow
		return say("the disk of the data folder %s is full or failing", makeRoom+elsewhere)
	case code == sqlite3.SQLITE_READONLY, code == sqlite3.SQLITE_CANTOPEN, errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return say("the data folder %s cannot be written", "Make it and its files writable"+elsewhere)
	case code == sqlite3.SQLITE_CORRUPT, code == sqlite3.SQLITE_NOTADB:
		return say("the database in %s is damaged", "Nothing was deleted. Restore the folder from a backup, or move it away to start afresh.")
	case code == sqlite3.SQLITE_BUSY:
		return say("another process has kept the database in %s locked for "+busyTimeout.String(), "Try again when it is done.")
	}
	return err
}

// MayBeFull reports whether an error can come from a full disk.
func MayBeFull(err error) bool {
	code := sqliteCode(err)
	return code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR
}

// firstCause leaves out the errors that followed from the first in its transaction.
func firstCause(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure
	}
	return err
}

// explainIn is explain for a query. That of a transaction is left to write.
func explainIn(db querier, err error) error {
	switch pool := db.(type) {
	case database:
		return explain(pool.dir, err)
	case writer:
		return explain(pool.dir, err)
	}
	return err
}

// sqliteCode returns the primary result code in an error, or 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}
