package pool

import (
	"context"
	"errors"

	"patchbay/backend/check"
	"patchbay/backend/config"
	"patchbay/backend/events"
	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// ErrUnapproved is why the window does not start an imported command unasked.
var ErrUnapproved = errors.New("this command came from a file, and you have not yet agreed to run it")

// SideConnection shares only secrets and sign-in with a server's session. It
// records nothing, and cancels every question.
type SideConnection struct {
	peer *peer
	link *session.Link
}

// SideConnection returns one that opens when it is first used, with a setup that adjust has changed. The caller closes it.
func (p *Pool) SideConnection(ref servers.Ref, adjust func(*session.Setup)) (*SideConnection, error) {
	peer, err := p.peerToUse(ref)
	if err != nil {
		return nil, err
	}
	prepare := func(ctx context.Context) (session.Setup, error) {
		setup, _, err := peer.silentSetup(ctx)
		adjust(&setup)
		return setup, err
	}
	return &SideConnection{peer, session.NewLink(prepare, func() {})}, nil
}

// Use runs use on its session, and again after a sign-in. Pass its error through Explain before showing it.
func (s *SideConnection) Use(ctx context.Context, use func(*session.Session) error) error {
	return s.peer.withSession(ctx, s.link, use)
}

// Close ends its session, and waits until that is gone.
func (s *SideConnection) Close() { s.link.Close() }

// silentSetup records nothing and asks nobody. It also returns the saved form of the server, if there is one.
func (p *peer) silentSetup(ctx context.Context) (session.Setup, *store.Server, error) {
	if p.released.Load() {
		return session.Setup{}, nil, session.ErrClosed
	}
	resolved, err := p.resolve(ctx)
	saved := resolved.Saved
	if err != nil {
		return session.Setup{}, saved, err
	}
	if p.pool.options.NeedsApproval && !p.pool.servers.Approved(p.ref, saved) {
		return session.Setup{}, saved, wire.AsFailure(ErrUnapproved, wire.StageSettings).WithHint("Read the command, and run it only if you trust where it came from.")
	}
	auth, err := p.authFor(resolved.Server)
	if err != nil {
		return session.Setup{}, saved, wire.AsFailure(err, wire.StageSettings)
	}
	return session.Setup{
		Server: resolved.Server, Authorize: auth.Authorize, Cookie: p.masks.LearnCookie, Paths: p.pool.Paths(), SkipDiscover: saved != nil && saved.DiscoverHarms,
		Ask: func(_ context.Context, question session.Question) func() (session.Answer, error) {
			return func() (session.Answer, error) { return session.Dismissal(question.Method, string(Cancel)), nil }
		},
		Record: func(*wire.Frame) {}, Updated: func(string) {}, Listed: func(*registry.List) {}, Cache: func(*registry.List) {}, Opened: func(bool) {},
	}, saved, nil
}

// prepare is for the server's own session, which is recorded, watched and may ask.
func (p *peer) prepare(ctx context.Context) (session.Setup, error) {
	observer := &check.Observer{Mask: p.masks.Mask}
	setup, saved, err := p.silentSetup(ctx)
	go p.pool.servers.CatchUp() // while the server starts; any sooner, the two would need a connection each
	p.mu.Lock()
	p.observer, p.flaws, p.openedAs = observer, nil, saved
	p.lists, p.listing = map[registry.Kind]*registry.List{}, p.pool.listings.Add(1)
	p.mu.Unlock()
	if err != nil {
		return setup, err
	}
	p.pool.Listener.Connecting(ctx, p.ref)
	if err := ctx.Err(); err != nil {
		return setup, err
	}
	endTurn := func() {}
	if setup.Server.Transport == config.Stdio {
		if endTurn, err = p.pool.starts.take(ctx); err != nil {
			return setup, err
		}
	}
	log, unrecorded := p.data.Journal.NewLog(p.ref.String()), setup.Server.NoHistory
	setup.ListAll = p.pool.options.ListsAll
	setup.Ask, setup.Updated, setup.Listed, setup.Cache = p.ask, p.updated, p.listed, p.cache
	if saved != nil {
		setup.Instructed = p.cacheInstructions
	}
	var complaint discoverComplaint
	var unfinished unfinishedLine
	setup.Record = func(frame *wire.Frame) {
		if frame.Kind == wire.Stderr && !unfinished.isNews(frame, p.logMasker) {
			if !frame.Unfinished { // it has been shown, and may now be stored
				p.storeFrame(log, frame, p.logMasker(frame), unrecorded)
			}
			return
		}
		if complaint.label(frame) {
			p.recordFrame(log, wire.Text("", wire.Note, "The next lines of stderr are about Patchbay's own server/discover, which older servers do not know. They are harmless."), unrecorded)
		}
		if observer.Observe(frame) {
			p.data.Events.Changed(events.Servers)
		}
		p.recordFrame(log, frame, unrecorded)
	}
	setup.Opened = func(discoverHarms bool) {
		endTurn()
		if warning := p.pool.servers.WarningOfUnhidden(); warning != nil {
			p.recordFrame(log, warning, unrecorded)
		}
		if saved != nil && saved.DiscoverHarms != discoverHarms {
			_ = p.data.Store.Servers.SetDiscoverHarms(p.ref.Name, discoverHarms) // at worst it is harmed once more
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.record = setup.Record
	return setup, nil
}

func (p *peer) recordFrame(log *store.Log, frame *wire.Frame, unrecorded bool) {
	options := &p.pool.options
	var masker *mask.Masker
	running := p.pool.Running(frame.CallID)
	if hear := p.hearer.Load(); hear != nil && frame.Kind == wire.Stderr && frame.Method == "" {
		(*hear)(frame.Body)
	}
	if frame.Fault.Kind != "" {
		p.noteFlaw(frame, running)
	}
	if frame.Direction == wire.Out && frame.Kind == wire.Request {
		p.forgetFlawsOfList(frame)
	}
	if running != nil {
		running.saw(frame)
		masker = running.Masker
	} else {
		masker = p.masks.OutsideCalls(frame)
	}
	if options.OnFrame != nil {
		shown := *frame
		if frame.Kind == wire.Warning || frame.Kind == wire.Stray { // nobody asked to see these, and they reach CI logs
			shown.Body = masker.Mask(frame.Body)
		}
		options.OnFrame(shown)
	}
	p.storeFrame(log, frame, masker, unrecorded)
}

func (p *peer) storeFrame(log *store.Log, frame *wire.Frame, masker *mask.Masker, unrecorded bool) {
	if p.pool.options.NoHistory || unrecorded || frame.CallID < 0 {
		masker.Learn(frame) // a report, or another server's record, may repeat it
		return
	}
	if isLog(frame) {
		p.logged.Add(1)
	}
	log.Record(frame, masker.RecordFrame(frame))
}
