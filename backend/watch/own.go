package watch

import (
	"os"
	"sync"
	"time"
)

// mostDoubts is how often in a row a page of the user's may change during the
// work before it is taken for the work's own.
const mostDoubts = 3

// Work tracks the builds, starts and calls that are under way. The system does
// not say who wrote a file, so the time of the write has to.
type Work struct {
	Also func() bool // reports work that has no Begin; may be nil

	mu           sync.Mutex
	running      int
	began, ended time.Time // of the latest stretch
}

// Begin marks work until end is called, which waits a moment for its last writes.
func (w *Work) Begin() (end func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running == 0 {
		w.began = time.Now()
	}
	w.running++
	return func() {
		ended := time.Now()
		time.Sleep(settling)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.running--
		w.ended = ended
	}
}

// mayHaveWritten reports whether a file that has just changed did so during work.
func (w *Work) mayHaveWritten(path string) bool {
	if w.Also != nil && w.Also() {
		return true
	}
	info, err := os.Stat(path) // news of a write can come after the work has ended
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.running > 0 || err == nil && info.ModTime().After(w.began.Add(-settling)) && info.ModTime().Before(w.ended)
}

// authors tells the pages that the user edits from those that the work writes.
// It holds how many more changes during work are put down to the user.
type authors map[string]int

// byUser judges a change. One with no work under way is always the user's, and
// one during work only if the user was the first to change that page.
func (a authors) byUser(page string, duringWork bool) bool {
	doubts, known := a[page]
	if duringWork {
		a[page] = max(doubts-1, 0)
		return doubts > 0
	}
	if !known || doubts > 0 {
		a[page] = mostDoubts
	}
	return true
}
