package session

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func expect(t *testing.T, expired *atomic.Bool, after time.Duration, want bool) {
	t.Helper()
	time.Sleep(after)
	synctest.Wait()
	if expired.Load() != want {
		t.Fatalf("expired is %v", !want)
	}
}

func TestProgressResetsTheClockUpToTheOverallLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var expired atomic.Bool
		clock := startClock(time.Minute, func() { expired.Store(true) })
		for range overallLimit/(30*time.Second) - 1 {
			expect(t, &expired, 30*time.Second, false)
			clock.reset()
		}
		expect(t, &expired, 30*time.Second, true)
	})
}

func TestTheClockStopsWhileAnyQuestionIsOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var expired atomic.Bool
		clock := startClock(time.Minute, func() { expired.Store(true) })
		first, second := clock.pause(), clock.pause()
		first()
		clock.reset()
		expect(t, &expired, 2*overallLimit, false)
		second()
		expect(t, &expired, 59*time.Second, false)
		expect(t, &expired, time.Second, true)
	})
}

func TestAWaitThatTheServerAsksForIsAddedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var expired atomic.Bool
		clock := startClock(time.Minute, func() { expired.Store(true) })
		clock.extend(time.Hour)
		expect(t, &expired, time.Hour, false)
		clock.reset()
		expect(t, &expired, time.Hour, false)
		clock.extend(0)
		expect(t, &expired, time.Minute, true)
	})
}
