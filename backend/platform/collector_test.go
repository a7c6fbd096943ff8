package platform

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestALargeHeapIsCollectedAsUsual(t *testing.T) {
	awaitPercent := func(want uint64) {
		t.Helper()
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); runtime.GC() {
			if metrics.Read(sample); sample[0].Value.Uint64() == want {
				return
			}
		}
		t.Fatalf("the percentage is %d, want %d", sample[0].Value.Uint64(), want)
	}
	t.Setenv("GOGC", "")
	CollectLessWhileSmall()
	awaitPercent(400)
	large := make([]byte, 2*heapRoom)
	awaitPercent(usualPercent)
	runtime.KeepAlive(large)
	awaitPercent(400)
}
