package platform

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapRoom is how far a small heap may grow between two collections.
	heapRoom = 16 << 20
	// Go's own room is the size of the live heap, or this if it is more.
	leastHeap    = 4 << 20
	usualPercent = 100
)

// CollectLessWhileSmall spares a small heap most collections: a short command has none, and a run
// of many calls a fifth as many. A large heap is collected as usual, and GOGC has the last word.
func CollectLessWhileSmall() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets the room for a live heap of this size, and again after each collection.
func pace(live uint64) {
	debug.SetGCPercent(percentFor(live))
	runtime.AddCleanup(new(*byte), func(struct{}) { pace(liveHeap()) }, struct{}{})
}

func percentFor(live uint64) int {
	return int(max(usualPercent, usualPercent*heapRoom/max(live, leastHeap))) //nolint:gosec // 400 at most
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
