// Package loadtest makes one call many times, and records the run as one call.
package loadtest

import (
	"context"
	"time"

	"patchbay/backend/datafolder"
	"patchbay/backend/events"
	"patchbay/backend/load"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Start(context.Context, servers.Ref, pool.Request, pool.CallOptions) (*pool.Running, error)
	Call(id int64) (pool.Result, error)
	Running(id int64) *pool.Running
	SideConnection(servers.Ref, func(*session.Setup)) (*pool.SideConnection, error)
	Explain(servers.Ref, error, wire.Stage) error
}

// Tester starts load tests, and reads their reports. It is safe for concurrent use.
type Tester struct {
	data    *datafolder.Folder
	pool    Pool
	onFrame func(wire.Frame) // gets the server's stderr; may be nil
}

// New returns a Tester.
func New(data *datafolder.Folder, p Pool, onFrame func(wire.Frame)) *Tester {
	return &Tester{data: data, pool: p, onFrame: onFrame}
}

// Test is one run, on a connection of its own.
type Test struct {
	tester     *Tester
	ref        servers.Ref
	connection *pool.SideConnection
	meter      *load.Meter
	flaws      flaws
}

// Prepare readies a run. It connects when Tools or Start needs it to.
func (t *Tester) Prepare(ref servers.Ref, plan load.Plan) (*Test, error) {
	if err := plan.Check(); err != nil {
		return nil, reject.Invalid("%w", err)
	}
	test := &Test{tester: t, ref: ref, meter: load.NewMeter(plan)}
	var err error
	test.connection, err = t.pool.SideConnection(ref, test.adjust)
	return test, err
}

// Report returns the measurements of a load test, finished or not, and nil for any other call.
func (t *Tester) Report(id int64) (*load.Report, error) {
	if running := t.pool.Running(id); running != nil {
		if pressing, isLoad := running.Options.Sender.(sender); isLoad {
			return new(pressing.meter.Report()), nil
		}
	}
	call, err := t.pool.Call(id)
	return load.ReportOf(call.Reply), err
}

func (t *Test) adjust(setup *session.Setup) {
	cancel := setup.Ask
	setup.Ask = func(ctx context.Context, question session.Question) func() (session.Answer, error) {
		t.meter.Asked()
		return cancel(ctx, question)
	}
	setup.Record = func(frame *wire.Frame) {
		t.flaws.note(frame)
		if frame.Kind == wire.Stderr && t.tester.onFrame != nil {
			t.tester.onFrame(*frame)
		}
	}
}

// Tools connects, and returns the server's tools or nil if it will not list them.
func (t *Test) Tools(ctx context.Context) (tools *registry.List, err error) {
	err = t.connection.Use(ctx, func(s *session.Session) error {
		tools, _ = s.List(ctx, registry.Tool)
		return nil
	})
	return tools, t.tester.pool.Explain(t.ref, err, wire.StageHandshake)
}

// Start records the run as one call and returns. It takes no place in the
// server's queue. Cancelling that call ends it with what it has measured.
func (t *Test) Start(ctx context.Context, request pool.Request) (*pool.Running, error) {
	if request.Method != wire.CallTool || request.Composed() {
		return nil, reject.Invalid("a load test needs a tool")
	}
	options := pool.CallOptions{Source: wire.FromLoad, SkipsQueue: true, Via: t.connection, Sender: sender{t.meter, &t.flaws}}
	running, err := t.tester.pool.Start(ctx, t.ref, request, options)
	if err == nil {
		go t.publishProgress(running)
	}
	return running, err
}

func (t *Test) publishProgress(running *pool.Running) {
	ticks := time.NewTicker(250 * time.Millisecond)
	defer ticks.Stop()
	for {
		select {
		case <-ticks.C:
			t.tester.data.Events.ChangedFor(events.Load, running.ID)
		case <-running.Done():
			return
		}
	}
}

// Report returns what has been measured so far.
func (t *Test) Report() load.Report { return t.meter.Report() }

// Close ends the connection. A run that was started does so itself.
func (t *Test) Close() { t.connection.Close() }
