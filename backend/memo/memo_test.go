package memo_test

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"patchbay/backend/memo"
)

// loads asks for a key, and reports whether its value had to be loaded.
func loads(cache *memo.Cache, key any, bytes int) (loaded bool) {
	time.Sleep(time.Millisecond) // so that no two uses are at the same time
	_, _ = memo.Get(cache, key, func() (any, int, error) {
		loaded = true
		return key, bytes, nil
	})
	return loaded
}

func TestAValueIsLoadedOnceForAllWhoAsk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache memo.Cache
		var count atomic.Int32
		var askers sync.WaitGroup
		slow := func() (string, int, error) {
			count.Add(1)
			for range 1000 {
				runtime.Gosched() // the others arrive meanwhile
			}
			return "value", 1, nil
		}
		for range 20 {
			askers.Go(func() {
				if value, err := memo.Get(&cache, "key", slow); value != "value" || err != nil {
					t.Errorf("got %q, %v", value, err)
				}
			})
		}
		askers.Wait()
		if count.Load() != 1 {
			t.Errorf("loaded %d times", count.Load())
		}
	})
}

func TestAFailedLoadIsTriedAgain(t *testing.T) {
	var cache memo.Cache
	defer cache.Clear()
	broken := errors.New("broken")
	_, err := memo.Get(&cache, "key", func() (any, int, error) { return nil, 0, broken })
	if !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
	if !loads(&cache, "key", 1) {
		t.Error("the failure was kept")
	}
}

func TestTheLeastRecentlyUsedMakesRoom(t *testing.T) {
	for name, limit := range map[string]struct{ fit, bytes int }{"bytes": {3, 256 << 20}, "items": {256, 1}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var cache memo.Cache
				for key := range limit.fit {
					loads(&cache, key, limit.bytes)
				}
				loads(&cache, 0, limit.bytes)
				loads(&cache, "one more", limit.bytes)
				if loads(&cache, 0, limit.bytes) || loads(&cache, 2, limit.bytes) {
					t.Error("a more recent value went")
				}
				if !loads(&cache, 1, limit.bytes) {
					t.Error("the least recent value stayed")
				}
			})
		})
	}
}

func TestAValueStaysOnlyWhileItIsLookedAt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache memo.Cache
		const overTheLimit = 1 << 30
		loads(&cache, "key", overTheLimit)
		for range 3 {
			time.Sleep(15 * time.Second)
			if loads(&cache, "key", overTheLimit) {
				t.Fatal("it went while in use")
			}
		}
		time.Sleep(time.Minute)
		if !loads(&cache, "key", overTheLimit) {
			t.Error("it stayed while idle")
		}
	})
}
