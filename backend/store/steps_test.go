package store

import (
	"errors"
	"testing"
)

func TestAPruneOfManyStepsSparesWhatItShould(t *testing.T) {
	s, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	const calls, pinned = 2*rowsInStep + 100, 41
	if err := errors.Join(
		s.exec(`WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < ?)
			INSERT INTO calls (server, source, method, name, outcome, started_at, as_task, indexed, pinned, arguments)
			SELECT 'a', 'cli', 'ping', '', 'ok', 1, 0, 1, id % 100 = 0, '' FROM n`, calls),
		s.exec("INSERT INTO call_words (rowid, words) SELECT id, 'word' || id FROM calls"),
		s.exec("INSERT INTO frames SELECT id, 'a', id, 1, '', 'note', '', '', 0, '', '', 0, NULL, '' FROM calls"),
	); err != nil {
		t.Fatal(err)
	}
	s.Rest() // which must leave it usable
	if deleted, err := s.Prune(Pruning{}); err != nil || deleted != calls-pinned {
		t.Fatalf("deleted %d: %v", deleted, err)
	}
	for _, table := range []string{"calls", "frames", "call_vocabulary"} {
		if left, err := column[int](row(s.reader, "SELECT count(*) FROM "+table)); err != nil || left != pinned {
			t.Errorf("%s has %d rows: %v", table, left, err)
		}
	}
}
