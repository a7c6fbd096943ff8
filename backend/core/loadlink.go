package core

import (
	"context"

	"patchbay/backend/load"
	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// LoadTest is one run on a connection of its own, which shares only the
// server's secrets and sign-in with its ordinary session.
type LoadTest struct {
	peer   *peer
	link   *session.Link
	meter  *load.Meter
	masker *mask.Masker // its call's, once it is started
}

// NewLoadTest readies a run. It connects when Tools or Start needs it to.
func (c *Core) NewLoadTest(server string, plan load.Plan) (*LoadTest, error) {
	if err := plan.Check(); err != nil {
		return nil, invalid("%w", err)
	}
	p, err := c.knownPeer(server)
	if err != nil {
		return nil, err
	}
	test := &LoadTest{peer: p, meter: load.NewMeter(plan)}
	test.link = session.NewLink(test.prepare, func() {})
	return test, nil
}

// Tools connects, and returns the server's tools or nil if it will not list them.
func (t *LoadTest) Tools(ctx context.Context) (tools *registry.List, err error) {
	err = t.peer.withLink(ctx, t.link, func(s *session.Session) error {
		tools, _ = s.List(ctx, registry.Tool)
		return nil
	})
	return tools, t.peer.outcome(err, wire.StageHandshake)
}

// Report returns what has been measured so far.
func (t *LoadTest) Report() load.Report { return t.meter.Report() }

// Close ends the connection. A run that was started does so itself.
func (t *LoadTest) Close() { t.link.Close() }

func (t *LoadTest) prepare(ctx context.Context) (session.Setup, error) {
	setup, _, err := t.peer.asideSetup(ctx)
	cancel := setup.Ask
	setup.Ask = func(ctx context.Context, question session.Question) func() (session.Answer, error) {
		t.meter.Asked()
		return cancel(ctx, question)
	}
	setup.Record = func(frame *wire.Frame) {
		if onFrame := t.peer.core.options.OnFrame; frame.Kind == wire.Stderr && onFrame != nil {
			onFrame(*frame)
		}
	}
	return setup, err
}
