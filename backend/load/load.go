// Package load makes one call many times and measures it, in memory that does
// not grow with the number of calls.
package load

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// The limits of a Plan.
const (
	MostCalls      = 1_000_000_000
	MostConcurrent = 1000
)

// silentRounds is how often each place may go unanswered, with no answer in
// between, before the server is taken to be stuck.
const silentRounds = 2

// Plan says how hard to press.
type Plan struct {
	Calls       int `json:"calls"`
	Concurrency int `json:"concurrency"`
}

// Check refuses a plan that cannot be run.
func (p Plan) Check() error {
	switch {
	case p.Calls < 1 || p.Calls > MostCalls:
		return fmt.Errorf("the number of calls must be from 1 to %d", MostCalls)
	case p.Concurrency < 1 || p.Concurrency > MostConcurrent:
		return fmt.Errorf("the concurrency must be from 1 to %d", MostConcurrent)
	}
	return nil
}

// Caller makes the call with a number, counted from 1, and returns nil if it succeeded.
type Caller func(ctx context.Context, number int64) *Fault

// Run makes the meter's plan of calls, each as soon as a place is free, and
// returns why it ended early, if it did. Calls that ctx cuts short are not counted.
func (m *Meter) Run(ctx context.Context, call Caller) error {
	m.begin()
	defer m.end()
	starting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var started, silent atomic.Int64
	var workers sync.WaitGroup
	for range m.plan.Concurrency {
		workers.Go(func() {
			// A context of its own, so that calls do not contend for their parent's lock.
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			for starting.Err() == nil {
				number := started.Add(1)
				if number > int64(m.plan.Calls) {
					return
				}
				sent := time.Now()
				fault := call(ctx, number)
				if fault != nil && ctx.Err() != nil {
					return
				}
				m.add(time.Since(sent), fault)
				if fault == nil || fault.Silence == nil {
					silent.Store(0)
				} else if fault.Fatal || silent.Add(1) > silentRounds*int64(m.plan.Concurrency) {
					stop(fault.Silence)
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(starting)
}
