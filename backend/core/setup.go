package core

import (
	"context"
	"os"

	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// asideSetup is for a connection that shares only secrets and sign-in with the
// server's session. It records nothing, and cancels every question. It also
// returns the saved form of the server, if there is one.
func (p *peer) asideSetup(ctx context.Context) (session.Setup, *store.Server, error) {
	server, saved, err := p.resolved(ctx)
	if err != nil {
		return session.Setup{}, saved, err
	}
	if p.core.options.Desktop && p.unapproved(saved) {
		return session.Setup{}, saved, wire.AsFailure(ErrUnapproved, wire.StageSettings).WithHint("Read the command, and run it only if you trust where it came from.")
	}
	auth, err := p.authFor(server)
	if err != nil {
		return session.Setup{}, saved, wire.AsFailure(err, wire.StageSettings)
	}
	return session.Setup{
		Server: server, Authorize: auth.Authorize, Paths: p.core.paths(), SkipProbe: saved != nil && saved.ProbeHarms,
		Ask: func(_ context.Context, question session.Question) func() (session.Answer, error) {
			return func() (session.Answer, error) { return session.Dismissal(question.Method, Cancel), nil }
		},
		Record: func(*wire.Frame) {}, Updated: func(string) {}, Listed: func(*registry.List) {}, Cache: func(*registry.List) {}, Opened: func(bool) {},
	}, saved, nil
}

// prepare is for the server's own session, which is recorded, watched and may ask.
func (p *peer) prepare(ctx context.Context) (session.Setup, error) {
	go p.core.catchUp() // while the server starts
	observe := p.inspection.begin(p)
	setup, saved, err := p.asideSetup(ctx)
	p.mu.Lock()
	p.openedAs, p.lists = saved, map[registry.Kind]*registry.List{}
	p.listings++
	p.mu.Unlock()
	if err != nil {
		return setup, err
	}
	c := p.core
	if c.options.Desktop {
		p.startWatching()
	}
	log, unrecorded := c.journal.NewLog(p.name), setup.Server.NoHistory
	setup.ListAll, setup.Ask, setup.Updated, setup.Listed, setup.Cache = c.options.Desktop, p.ask, p.updated, p.listed, p.cache
	setup.Record = func(frame *wire.Frame) { observe(frame); p.recordFrame(log, frame, unrecorded) }
	p.mu.Lock()
	p.record = setup.Record
	p.mu.Unlock()
	setup.Opened = func(probeHarms bool) {
		if saved != nil && saved.ProbeHarms != probeHarms {
			_ = c.store.SetProbeHarms(p.name, probeHarms) // at worst we probe again
		}
	}
	return setup, nil
}

// paths says where a child's PATH comes from. A command line has the user's
// PATH already, so it spares itself the login shell's start-up where it can.
func (c *Core) paths() []func() string {
	if c.options.Desktop {
		return []func() string{c.environment.LoginPath}
	}
	return []func() string{func() string { return os.Getenv("PATH") }, c.environment.LoginPath}
}

func (p *peer) recordFrame(log *store.Log, frame *wire.Frame, unrecorded bool) {
	c := p.core
	if c.options.OnFrame != nil {
		c.options.OnFrame(*frame)
	}
	if frame.CallID != 0 && frame.Direction == wire.In && frame.Kind == wire.Notification {
		c.notified(frame)
	}
	masker := p.frameMasker(frame)
	if c.options.NoHistory || unrecorded || frame.CallID < 0 {
		masker.Learn(frame) // a report, or another server's record, may repeat it
		return
	}
	log.Record(frame, masker.RecordFrame(frame))
}

func (p *peer) frameMasker(frame *wire.Frame) *mask.Masker {
	if frame.CallID != 0 {
		if running := p.core.running(frame.CallID); running != nil {
			return running.masker
		}
	}
	return p.looseMasker(frame)
}
