// Package store keeps all that Patchbay remembers: one SQLite file that many
// processes use at once, and large bodies as files beside it.
package store

import (
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	sqlite3 "modernc.org/sqlite/lib"
)

//go:embed schema.sql
var firstSchema string

//go:embed format2.sql
var secondFormat string

//go:embed format3.sql
var thirdFormat string

//go:embed format4.sql
var fourthFormat string

//go:embed format5.sql
var fifthFormat string

//go:embed format6.sql
var sixthFormat string

//go:embed format7.sql
var seventhFormat string

// migrations[n] takes the store from format n to format n+1.
var migrations = []string{firstSchema, secondFormat, thirdFormat, fourthFormat, fifthFormat, sixthFormat, seventhFormat}

const (
	databaseFile = "patchbay.db"
	busyTimeout  = 10 * time.Second
)

// Store is an open data folder.
type Store struct {
	*folder
	Servers *Servers
	Calls   *Calls
	Frames  *Frames
	Secrets *Secrets
	Models  *Models
	Chats   *Chats
}

// Servers is the saved servers, with their lists, drafts and Watch settings.
type Servers struct {
	*folder
	decoded sync.Map // by name: each call reads its server again, and need not decode it
}

// Calls is the history of calls, and its search index.
type Calls struct {
	*folder
	frames *Frames
	owning *flock.Flock // shared, from our first call on
}

// Frames is what has crossed the wire, within calls and outside them.
type Frames struct {
	*folder
	searched searched
}

// Secrets is the sealed values, the keys that seal them, sign-ins, and the user's marks.
type Secrets struct{ *folder }

// folder is the connections and the files that all parts share.
type folder struct {
	dir string
	// One connection writes, so our own writers queue in Go and its
	// data_version moves only for other processes. It may be waiting for their
	// lock, so whatever only reads goes through reader, or glance.
	writer writer
	reader database
	// writerID marks the secrets that this process stored, and so knows.
	writerID int32

	unfinished sync.Map // the texts of lines that have not ended, by their frames' ids
	scrubIsDue atomic.Bool
}

// Open opens the store in dir, making it if need be. A store that is damaged
// or newer than this program is reported and left as it is.
func Open(dir string) (*Store, error) {
	path := filepath.Join(dir, databaseFile)
	if err := createPrivate(dir, path); err != nil {
		return nil, explain(dir, fmt.Errorf("cannot make the data folder: %w", err))
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	address.RawQuery = fmt.Sprintf("_pragma=busy_timeout(%d)&_pragma=synchronous(NORMAL)", busyTimeout.Milliseconds())
	writing, errWriter := openDatabase(address.String())
	reading, errReader := openDatabase(address.String())
	if err := errors.Join(errWriter, errReader); err != nil {
		return nil, err
	}
	writing.SetMaxOpenConns(1)
	reading.SetMaxOpenConns(4)
	shared := &folder{dir: dir, writer: writer{database{writing, dir}, &sync.RWMutex{}}, reader: database{reading, dir}, writerID: rand.Int32()}
	s := &Store{folder: shared, Servers: &Servers{folder: shared}, Frames: &Frames{folder: shared}, Secrets: &Secrets{shared}}
	s.Models, s.Chats = &Models{shared}, &Chats{shared}
	s.Calls = &Calls{folder: shared, frames: s.Frames, owning: shared.fileLock(ownersLock)}
	// Switching to WAL does not wait for the busy timeout.
	err := s.migrate()
	for deadline := time.Now().Add(busyTimeout); sqliteCode(err) == sqlite3.SQLITE_BUSY && time.Now().Before(deadline); err = s.migrate() {
		time.Sleep(10 * time.Millisecond)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.keepReserve()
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
	// A connection takes half a millisecond to open, so the writer's waits until there is something to write.
	format, err := s.readFormat(s.reader)
	if err != nil || format == len(migrations) {
		return err
	}
	if err := s.exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.write(func(tx transaction) error {
		format, err := s.readFormat(tx) // another process may have been first
		if err != nil {
			return err
		}
		return execIn(tx, strings.Join(migrations[format:], "\n")+fmt.Sprintf("\nPRAGMA user_version = %d;", len(migrations)))
	})
}

func (s *Store) readFormat(db querier) (format int, err error) {
	if err = row(db, "PRAGMA user_version").Scan(&format); err == nil && (format > len(migrations) || format < 0) {
		err = fmt.Errorf("the database in %s has format %d and this Patchbay reads up to %d, so it was left as it is: "+
			"upgrade Patchbay, or set PATCHBAY_HOME to another folder", s.dir, format, len(migrations))
	}
	return format, err
}

// Close closes the database.
func (s *Store) Close() error {
	if s.scrubIsDue.Swap(false) {
		_ = s.Scrub() // nothing is lost, and the next prune tries again
	}
	return errors.Join(s.reader.Close(), s.writer.Close(), s.Calls.owning.Unlock())
}

// Rest does the work of Close ahead of it. The next use opens the database again.
func (s *Store) Rest() {
	for _, db := range []database{s.reader, s.writer.database} {
		db.SetMaxIdleConns(0)
		db.SetMaxIdleConns(1)
	}
}

// Version changes whenever another process has written.
func (s *Store) Version() (version int64, err error) {
	err = row(s.writer, "PRAGMA data_version").Scan(&version)
	return version, err
}

// fileLock returns a lock that blocks no other work, and dies with its process.
func (f *folder) fileLock(name string) *flock.Flock {
	return flock.New(filepath.Join(f.dir, name), flock.SetPermissions(0o600))
}
