package watch

import (
	"os"
	"sync"
	"time"
)

// Work tracks the builds, starts and calls that are under way. The system does
// not say who wrote a file, so the time of the write has to.
type Work struct {
	Also func() bool // reports work that has no Begin; may be nil

	all, calls stretch
}

// Begin marks work until end is called, which waits a moment for its last writes.
func (w *Work) Begin() (end func()) {
	w.all.begin()
	return func() {
		w.all.end()
		time.Sleep(settling)
	}
}

// BeginCall is Begin for a tool call. Its end does not wait.
func (w *Work) BeginCall() (end func()) {
	w.all.begin()
	w.calls.begin()
	return func() {
		w.calls.end()
		w.all.end()
	}
}

// mayHaveWritten reports whether a file that has just changed did so during work.
func (w *Work) mayHaveWritten(path string) bool {
	return w.isUnderWay() || w.all.covers(path)
}

func (w *Work) isUnderWay() bool { return w.Also != nil && w.Also() || w.all.isUnderWay() }

// stretch is the latest time in which something was under way without a break.
type stretch struct {
	mu           sync.Mutex
	running      int
	began, ended time.Time
	ending       []time.Time // when those ended that still count as running, for their last writes
}

// lock also brings the stretch up to date.
func (s *stretch) lock() {
	s.mu.Lock()
	for len(s.ending) > 0 && time.Since(s.ending[0]) >= settling {
		s.running--
		s.ended, s.ending = s.ending[0], s.ending[1:]
	}
}

func (s *stretch) begin() {
	s.lock()
	defer s.mu.Unlock()
	if s.running == 0 {
		s.began = time.Now()
	}
	s.running++
}

func (s *stretch) end() {
	s.lock()
	defer s.mu.Unlock()
	s.ending = append(s.ending, time.Now())
}

func (s *stretch) isUnderWay() bool {
	s.lock()
	defer s.mu.Unlock()
	return s.running > 0
}

// covers reports whether a file that has just changed did so within the stretch.
func (s *stretch) covers(path string) bool {
	info, err := os.Stat(path) // news of a write can come after the work has ended
	s.lock()
	defer s.mu.Unlock()
	return s.running > 0 || err == nil && info.ModTime().After(s.began.Add(-settling)) && info.ModTime().Before(s.ended)
}

// justEnded returns when the stretch ended, if that was within the given time; else zero.
func (s *stretch) justEnded(within time.Duration) time.Time {
	s.lock()
	defer s.mu.Unlock()
	if time.Since(s.ended) > within {
		return time.Time{}
	}
	return s.ended
}
