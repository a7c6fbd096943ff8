package store_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestManyOpenOneNewStoreAtOnce(t *testing.T) {
	dir := t.TempDir()
	var openers sync.WaitGroup
	for range 12 {
		openers.Go(func() {
			s, err := store.Open(dir)
			if err == nil {
				defer s.Close()
				_, err = s.Calls.Add(wire.Call{Server: "s", Outcome: wire.Queued}, "")
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	openers.Wait()
	s, err := store.Open(dir)
	check(t, err)
	defer s.Close()
	if calls, err := s.Calls.Matching(store.Filter{Limit: 50}); err != nil || len(calls) != 12 {
		t.Fatal(len(calls), err)
	}
}

func TestANewerOrDamagedStoreIsLeftAlone(t *testing.T) {
	spoil := map[string]func(path string){
		"upgrade": func(path string) {
			db, err := sql.Open("sqlite", path)
			check(t, err)
			_, err = db.Exec("PRAGMA user_version = 99")
			check(t, err)
			check(t, db.Close())
		},
		"damaged": func(path string) { check(t, os.WriteFile(path, bytes.Repeat([]byte("junk"), 2000), 0o600)) },
	}
	for want, prepare := range spoil {
		path := filepath.Join(t.TempDir(), "patchbay.db")
		prepare(path)
		before, _ := os.ReadFile(path)
		_, err := store.Open(filepath.Dir(path))
		after, _ := os.ReadFile(path)
		if err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(before, after) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestFramesOutsideCallsAreBoundedAndCounted(t *testing.T) {
	for _, flushEvery := range []int{700, 9000} {
		dir := t.TempDir()
		s, err := store.Open(dir)
		check(t, err)
		defer s.Close()
		journal := s.NewJournal(func(map[int64]bool) {})
		log := journal.NewLog("s")
		const total = 8000
		if flushEvery > total {
			check(t, journal.Close()) // no timer, so that all of it is one batch
		}
		for i := range total {
			text := fmt.Sprint("line ", i)
			if i == 300 {
				text = strings.Repeat("large", 100_000)
			}
			if log.Record(wire.Text(wire.In, wire.Stderr, text), nil); i%flushEvery == flushEvery-1 {
				check(t, journal.Flush())
			}
		}
		check(t, journal.Close())
		rows, count, err := s.Frames.Rows(store.FrameFilter{Server: "s", Count: total})
		check(t, err)
		got := fmt.Sprint(count, " ", rows[199].Summary, " | ", rows[200].Summary[:11], " | ", rows[201].Summary, " ", rows[count-1].Summary)
		if want := "2201 line 199 | 5800 frames | line 6000 line 7999"; got != want {
			t.Errorf("flushing every %d: got %s, want %s", flushEvery, got, want)
		}
		if files, _ := os.ReadDir(filepath.Join(dir, "bodies")); len(files) != 0 {
			t.Errorf("a dropped frame left its file")
		}
	}
}
