package store

import (
	"slices"
	"time"
)

// rowsInStep keeps a transaction of a long job to tens of milliseconds.
const rowsInStep = 2000

// inSteps repeats a transaction until it is done, and lets other writers in between.
func (f *folder) inSteps(step func(tx transaction) (done bool, err error)) error {
	for done := false; ; {
		began := time.Now()
		err := f.write(func(tx transaction) (err error) {
			done, err = step(tx)
			return err
		})
		if done || err != nil {
			return err
		}
		giveWay(began)
	}
}

// giveWay follows a step. Writers of other processes poll for the lock, and would starve without a gap.
func giveWay(began time.Time) { time.Sleep(min(time.Since(began)/3, 100*time.Millisecond)) }

// deleteInSteps deletes the rows that match now. Each goes in one transaction with
// what first deletes, which is given a subquery of their ids and its arguments.
func (f *folder) deleteInSteps(table string, where conditions, first func(tx transaction, ids string, args []any) error) (deleted int, err error) {
	matching, err := all(f.reader, column[int64], "SELECT id FROM "+table+where.sql+" ORDER BY id", where.args...)
	if err != nil || len(matching) == 0 {
		return 0, err
	}
	// The conditions are asked again, since a call may be pinned meanwhile.
	where.addIf(true, "id BETWEEN ? AND ?")
	ids := "(SELECT id FROM " + table + where.sql + ")"
	for step := rowsInStep; len(matching) > 0; {
		began, count := time.Now(), min(len(matching), step)
		args := slices.Concat(where.args, []any{matching[0], matching[count-1]})
		var gone []int
		remove := func(tx transaction) (err error) {
			if err := first(tx, ids, args); err != nil {
				return err
			}
			gone, err = all(tx, column[int], "DELETE FROM "+table+" WHERE id IN "+ids+" RETURNING 1", args...)
			return err
		}
		switch err := f.withRoom(func() error { return f.write(remove) }); {
		case MayBeFull(err) && count > 1:
			step = count / 2 // fewer rows need less of the WAL
		case err != nil:
			return deleted, err
		default:
			deleted += len(gone)
			matching = matching[count:]
		}
		giveWay(began)
	}
	return deleted, nil
}

// mergeIndex makes one segment of the search index. Until then it only hides deleted words.
func (f *folder) mergeIndex() error {
	const pagesInStep = 200
	pages := -pagesInStep // negative starts a merge of all segments, and positive goes on with it
	return f.inSteps(func(tx transaction) (done bool, err error) {
		before, err := totalChanges(tx)
		if err != nil {
			return false, err
		}
		if err := execIn(tx, "INSERT INTO call_words (call_words, rank) VALUES ('merge', ?)", pages); err != nil {
			return false, err
		}
		pages = pagesInStep
		if after, err := totalChanges(tx); err != nil || after-before > 1 {
			return false, err
		}
		// This leaves nothing to chance, and has little left to do.
		return true, execIn(tx, "INSERT INTO call_words (call_words) VALUES ('optimize')")
	})
}

func totalChanges(tx transaction) (int64, error) {
	return column[int64](row(tx, "SELECT total_changes()"))
}
