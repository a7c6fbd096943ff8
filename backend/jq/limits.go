package jq

import (
	"context"
	"errors"
	"fmt"
	"runtime/metrics"
	"time"
)

// ErrStopped ends a filter that has run out of time or memory.
var ErrStopped = errors.New("jq: stopped")

type limits struct {
	time time.Duration
	// output and memory are in bytes.
	output int
	memory uint64
}

var defaultLimits = limits{time: 10 * time.Second, output: 256 << 20, memory: 1 << 30}

// enforce returns a context that ends, with the reason as its cause, once the
// time is up or the heap has grown too far. A half-typed filter such as
// [repeat(.)] would otherwise take the machine's memory before its deadline.
func (l limits) enforce(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	ceiling := heapBytes() + l.memory
	const interval = 20 * time.Millisecond
	end := time.Now().Add(l.time)
	// Most filters are done before the first look, and so cost no goroutine.
	watch := time.AfterFunc(min(interval, l.time), func() {
		for poll := time.Tick(interval); ctx.Err() == nil; <-poll {
			if !time.Now().Before(end) {
				cancel(fmt.Errorf("%w after %s", ErrStopped, l.time))
			} else if heapBytes() > ceiling {
				cancel(fmt.Errorf("%w at %d MiB of memory", ErrStopped, l.memory>>20))
			}
		}
	})
	return ctx, func() {
		watch.Stop()
		cancel(nil)
	}
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
