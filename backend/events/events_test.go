package events_test

import (
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"patchbay/backend/events"
)

// follow listens, runs before, and only then passes events on. It returns where the batches arrive.
func follow(t *testing.T, bus *events.Bus, before func()) <-chan events.Batch {
	batches := make(chan events.Batch, 2000)
	passOn := bus.Listen()
	before()
	go passOn(t.Context(), func(batch events.Batch) { batches <- batch })
	return batches
}

func TestEqualEventsAreMergedAndOthersKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var bus events.Bus
		bus.Changed(events.Auth) // nobody listens yet
		batch := <-follow(t, &bus, func() {
			for range 100 {
				bus.Changed(events.Servers, events.Calls)
				bus.ChangedFor(events.Calls, 7)
			}
		})
		got := map[events.Event]int{}
		for _, event := range batch.Events {
			got[event]++
		}
		want := map[events.Event]int{{Topic: events.Servers}: 1, {Topic: events.Calls}: 1, {Topic: events.Calls, CallID: 7}: 1}
		if !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestALoneEventGoesAtOnceAndAFloodInFewBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var bus events.Bus
		batches := follow(t, &bus, func() { bus.Changed(events.Servers) })
		synctest.Wait()
		if len(batches) != 1 {
			t.Fatal("the lone event waits")
		}
		last := (<-batches).Seq

		const flood = 1000
		for id := range int64(flood) {
			bus.ChangedFor(events.Frames, id+1)
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Second)
		if len(batches) > 50 {
			t.Errorf("a second's flood made %d batches", len(batches))
		}
		delivered := 0
		for len(batches) > 0 {
			batch := <-batches
			if batch.Seq != last+1 {
				t.Errorf("batch %d follows %d", batch.Seq, last)
			}
			last = batch.Seq
			delivered += len(batch.Events)
		}
		if delivered != flood {
			t.Errorf("%d of %d events came", delivered, flood)
		}
	})
}

func TestALongRunOfNewsOfServersIsSlowedButNotLostAndHoldsUpNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var bus events.Bus
		batches := follow(t, &bus, func() {})
		heard := map[events.Topic]int{}
		hearFor := func(wait time.Duration) {
			time.Sleep(wait)
			synctest.Wait()
			for len(batches) > 0 {
				for _, event := range (<-batches).Events {
					heard[event.Topic]++
				}
			}
		}
		for range 100 {
			bus.Changed(events.Servers, events.Calls)
			hearFor(70 * time.Millisecond)
		}
		if heard[events.Servers] > 60 || heard[events.Calls] != 100 {
			t.Errorf("heard %v", heard)
		}
		for range 5 {
			clear(heard)
			bus.Changed(events.Servers)
			if hearFor(0); heard[events.Servers] == 0 {
				if hearFor(150 * time.Millisecond); heard[events.Servers] != 1 {
					t.Errorf("what was held back came %d times", heard[events.Servers])
				}
				return
			}
		}
		t.Error("nothing was held back")
	})
}
