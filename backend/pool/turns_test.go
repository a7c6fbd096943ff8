package pool

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStartWaitsForATurnButNotForAServerThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		starts := make(turns, 1)
		waits := func(want time.Duration) (end func()) {
			t.Helper()
			began := time.Now()
			end, err := starts.take(t.Context())
			if waited := time.Since(began); err != nil || waited != want {
				t.Fatalf("waited %v, want %v: %v", waited, want, err)
			}
			return end
		}
		time.AfterFunc(longestTurn/4, waits(0))
		endLate := waits(longestTurn / 4)
		waits(longestTurn)
		endLate() // must not end the turn that has followed it

		disconnected, cancel := context.WithCancel(t.Context())
		time.AfterFunc(longestTurn/2, cancel)
		if _, err := starts.take(disconnected); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		waits(longestTurn / 2)()
	})
}
