package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Pruning picks the history to delete; an empty field matches all. Calls that
// have yet to end always stay.
type Pruning struct {
	Server string `json:"server"`
	Until  int64  `json:"until"`  // what is older than this, in Unix milliseconds
	Pinned bool   `json:"pinned"` // pinned calls go too
}

func (p Pruning) calls() conditions {
	where := Filter{Server: p.Server, Until: p.Until}.conditions()
	where.addIf(true, "owner IS NULL")
	where.addIf(!p.Pinned, "NOT pinned")
	return where
}

// Prunable counts the calls that Prune would delete.
func (s *Store) Prunable(pruning Pruning) (int, error) {
	where := pruning.calls()
	return column[int](row(s.reader, "SELECT count(*) FROM calls"+where.sql, where.args...))
}

// Prune deletes calls, their frames, and the frames outside calls of the same
// servers and age. It leaves no trace of them in the data folder.
func (s *Store) Prune(pruning Pruning) (deleted int, err error) {
	FreeReserve(s.dir)
	defer s.keepReserve()
	if deleted, err = s.deleteInSteps("calls", pruning.calls(), deleteCallParts); err != nil {
		return deleted, err
	}
	if err := s.pruneLooseFrames(pruning); err != nil {
		return deleted, err
	}
	if err := s.withRoom(s.Scrub); err != nil {
		return deleted, fmt.Errorf("the calls were deleted, but traces of them may remain on disk; prune again: %w", err)
	}
	return deleted, nil
}

// DeleteCalls deletes those of some finished calls that are not pinned. Their room is used again, not scrubbed.
func (s *Store) DeleteCalls(ids []int64) error {
	where := Pruning{}.calls()
	where.addIf(true, "id IN (SELECT value FROM json_each(?))", idList(ids))
	if _, err := s.deleteInSteps("calls", where, deleteCallParts); err != nil {
		return err
	}
	return s.write(s.sweepBodies)
}

func deleteCallParts(tx transaction, ids string, args []any) error {
	// A full disk ends the transaction, so nothing may follow an error.
	if err := execIn(tx, "DELETE FROM frames WHERE call_id != 0 AND call_id IN "+ids, args...); err != nil {
		return err
	}
	if err := execIn(tx, "DELETE FROM call_words WHERE rowid IN "+ids, args...); err != nil {
		return err
	}
	if err := deleteAppStates(tx, ids, args); err != nil {
		return err
	}
	return revise(tx)
}

// pruneLooseFrames spares the handshake and lists of a server whose calls stay, since their recording needs them.
func (s *Store) pruneLooseFrames(pruning Pruning) error {
	spared, err := s.Frames.introductionsInUse()
	if err != nil {
		return err
	}
	var loose conditions
	loose.addIf(true, "call_id = 0")
	loose.addIf(pruning.Server != "", "server = ?", pruning.Server)
	loose.addIf(pruning.Until != 0, "at < ?", pruning.Until*1000)
	loose.addIf(true, "id NOT IN (SELECT value FROM json_each(?))", idList(spared))
	_, err = s.deleteInSteps("frames", loose, func(transaction, string, []any) error { return nil })
	return err
}

// Scrub removes from the disk what has been deleted or replaced.
func (s *Store) Scrub() error {
	// Files go first, since the rest needs room.
	return errors.Join(s.write(s.sweepBodies), s.mergeIndex(), s.compact())
}

func (s *Store) sweepBodies(tx transaction) error {
	files, err := os.ReadDir(filepath.Join(s.dir, bodiesDir))
	for _, file := range files {
		used, failure := column[bool](row(tx, "SELECT EXISTS (SELECT 1 FROM frames WHERE file = ?)", file.Name()))
		if failure == nil && !used {
			failure = os.Remove(s.bodyPath(file.Name()))
		}
		err = errors.Join(err, failure)
	}
	return err
}

// compact rewrites the database from its live rows, and empties its WAL.
func (s *Store) compact() error {
	if err := s.exec("VACUUM"); err != nil {
		return err
	}
	return s.emptyWAL()
}

func (f *folder) emptyWAL() error {
	var busy, pages, moved int
	err := row(f.writer, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved)
	if err == nil && busy != 0 {
		err = errors.New("another process is reading the database")
	}
	return err
}

// Size returns the bytes of the database and the large bodies.
func (s *Store) Size() (int64, error) {
	size, err := column[int64](row(s.reader, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))
	files, errFiles := os.ReadDir(filepath.Join(s.dir, bodiesDir))
	for _, file := range files {
		if info, err := file.Info(); err == nil { // else it was just removed
			size += info.Size()
		}
	}
	return size, errors.Join(err, errFiles)
}

// Pin marks calls as ones that pruning spares, or unmarks them: all or none.
func (c *Calls) Pin(ids []int64, pinned bool) error {
	return c.write(func(tx transaction) error {
		for _, id := range ids {
			if _, err := column[int](row(tx, "UPDATE calls SET pinned = ? WHERE id = ? RETURNING 1", pinned, id)); err != nil {
				return fmt.Errorf("call %d: %w", id, found(err))
			}
		}
		return revise(tx)
	})
}

// Revision changes whenever finished calls are pinned, unpinned, masked anew, deleted or added from a recording.
func (s *Store) Revision() (string, error) { return s.Setting("history revision") }

func revise(tx transaction) error {
	return execIn(tx, "INSERT INTO settings VALUES ('history revision', '1') ON CONFLICT (key) DO UPDATE SET value = value + 1")
}

// RecordedServers returns the name of each server that has calls or frames.
func (c *Calls) RecordedServers() ([]string, error) {
	// It steps from name to name in the indexes, where DISTINCT would read them whole.
	return all(c.reader, column[string], `WITH RECURSIVE
		called (name) AS (SELECT '' UNION ALL SELECT (SELECT min(server) FROM calls WHERE server > called.name) FROM called WHERE name IS NOT NULL),
		logged (name) AS (SELECT '' UNION ALL SELECT (SELECT min(server) FROM frames WHERE server > logged.name) FROM logged WHERE name IS NOT NULL)
		SELECT name FROM called WHERE name != '' UNION SELECT name FROM logged WHERE name != '' ORDER BY 1`)
}
