package store

import (
	"testing"
	"time"

	"patchbay/backend/wire"
)

// seed stores a million indexed calls, one every 30 s, by SQL alone.
func seed(b *testing.B, s *Store) {
	b.Helper()
	const rare = "id % 250000 = 7"
	for _, err := range []error{
		s.exec(`WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 1000000)
			INSERT INTO calls (server, source, method, name, outcome, started_at, as_task, indexed, pinned, arguments)
			SELECT iif(id % 2, 'odd', 'even'), 'tap', 'tools/call', 'find', iif(`+rare+`, 'failed', 'ok'), ? - (1000000 - id) * 30000000, 0, 1, id % 10000 = 0,
				'{"query":"kettle","order":"n' || id || '"}' FROM n`, time.Now().UnixMicro()),
		s.exec(`INSERT INTO call_words (rowid, words) SELECT id, 'find query kettle order n' || id || ' ' || iif(`+rare+`, 'samovar ' || ?, ?) || ' ' || iif(id % 2, ?, ?) || ' ' || ? FROM calls`,
			facet("outcome", "failed"), facet("outcome", "ok"), facet("server", "odd"), facet("server", "even"), facet("source", "tap")+" "+facet("name", "find")),
	} {
		if err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkMillionCalls(b *testing.B) {
	dir := b.TempDir()
	launch := func(b *testing.B) {
		for b.Loop() {
			s, err := Open(dir)
			if err != nil {
				b.Fatal(err)
			}
			_, _ = s.Calls.MarkInterrupted()
			_, _ = s.Calls.RecordedServers()
			_, _ = s.Size()
			_, _ = s.Calls.Matching(Filter{Limit: 1})
			_ = s.Close()
		}
	}
	open := func() *Store {
		s, err := Open(dir)
		if err != nil {
			b.Fatal(err)
		}
		return s
	}
	_ = open().Close()
	b.Run("launch with none", launch)
	s := open()
	seed(b, s)
	daysAgo := func(days int) int64 { return time.Now().AddDate(0, 0, -days).UnixMilli() }
	for _, query := range []struct {
		name   string
		filter Filter
		want   int
	}{
		{"page", Filter{}, 100},
		{"deep page", Filter{Server: "odd", Before: 5000}, 100},
		{"rare outcome", Filter{Outcome: wire.Failed}, 4},
		{"common word", Filter{Search: "kettle"}, 100},
		{"common prefix", Filter{Search: "ket"}, 100},
		{"rare word", Filter{Search: "samovar"}, 4},
		{"common word with filters", Filter{Search: "kettle", Server: "odd", Name: "find", Source: wire.FromTap}, 100},
		{"common word with rare outcome", Filter{Search: "kettle", Outcome: wire.Failed}, 4},
		{"common word long ago", Filter{Search: "kettle", Since: daysAgo(300), Until: daysAgo(299)}, 100},
		{"common word pinned", Filter{Search: "kettle", Pinned: true}, 100},
		{"prefix of a million words", Filter{Search: "n"}, 100},
		{"common words never adjacent", Filter{Search: `"order kettle"`}, 0},
	} {
		b.Run(query.name, func(b *testing.B) {
			query.filter.Limit = 100
			for b.Loop() {
				if calls, err := s.Calls.ByTime(query.filter); err != nil || len(calls) != query.want {
					b.Fatal(len(calls), err)
				}
			}
		})
	}
	_ = s.Close()
	b.Run("launch", launch)

	s = open()
	defer func() { _ = s.Close() }()
	began := time.Now()
	deleted, err := s.Prune(Pruning{Until: daysAgo(300)})
	if err != nil {
		b.Fatal(err)
	}
	b.Logf("pruning %d calls took %v", deleted, time.Since(began))
}
