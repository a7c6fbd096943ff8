package pool

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"patchbay/backend/check"
	"patchbay/backend/events"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// State is where a server's connection stands.
type State struct {
	session.State        // with its failure masked
	LastProtocol  string // the last that was agreed, even if that session has ended
	Subscriptions []Subscription
	Calls         int  // running or queued, which Disconnect would cancel
	Stopped       bool // only a user may connect it again
	// Flaws are the mistakes of the latest connection outside its calls.
	Flaws []wire.Flaw
	// Observer has the mistakes in the frames of the latest connection.
	Observer *check.Observer
}

// State returns where a server's connection stands. It starts nothing.
func (p *Pool) State(ref servers.Ref) State {
	peer := p.peer(ref)
	state := State{State: peer.link.State(), Subscriptions: peer.subscriptions(), Calls: len(peer.calls()), Stopped: peer.link.Stopped() != nil}
	if state.Failure != nil {
		state.Failure = peer.explain(state.Failure, wire.StageHandshake)
	}
	peer.mu.Lock()
	defer peer.mu.Unlock()
	state.LastProtocol, state.Observer = cmp.Or(state.Info.Protocol, peer.protocol), peer.observer
	state.Flaws = peer.flaws
	return state
}

// AnyConnecting reports whether any server is starting.
func (p *Pool) AnyConnecting() bool {
	return slices.ContainsFunc(p.allPeers(), func(each *peer) bool { return each.link.State().Status == session.Connecting })
}

// Connect opens the server's session, or joins the attempt under way.
func (p *Pool) Connect(ctx context.Context, ref servers.Ref) error {
	return p.WithSession(ctx, ref, wire.StageHandshake, func(*session.Session) error { return nil })
}

// WithSession connects if need be, and runs use for what is no call of the history.
// use may run again after a sign-in. Its error is explained as of the stage.
func (p *Pool) WithSession(ctx context.Context, ref servers.Ref, stage wire.Stage, use func(*session.Session) error) error {
	peer, err := p.peerToUse(ref)
	if err != nil {
		return err
	}
	return peer.outcome(peer.withSession(ctx, peer.link, use), stage)
}

// OpenSession returns the server's session if it is connected, and else nil.
func (p *Pool) OpenSession(ref servers.Ref) *session.Session { return p.peer(ref).link.Current() }

// Disconnect cancels the server's calls, its subscriptions and any attempt to
// connect, and returns when its process is gone.
func (p *Pool) Disconnect(ref servers.Ref) { p.peer(ref).disconnect() }

// HangUp is Disconnect for a server that is to be back: a next session takes up its subscriptions, and Watch goes on.
func (p *Pool) HangUp(ref servers.Ref) { p.peer(ref).hangUp() }

// Restart hangs up and connects again.
func (p *Pool) Restart(ctx context.Context, ref servers.Ref) error {
	p.HangUp(ref)
	return p.Connect(ctx, ref)
}

// Leave is Disconnect for a process that is about to end. The store's last
// sync to disk then runs while the server exits, and not after it.
func (p *Pool) Leave(ref servers.Ref) {
	peer := p.peer(ref)
	peer.noteEnd()
	var gone sync.WaitGroup
	gone.Go(peer.disconnect)
	_ = p.data.Journal.Flush() // closing tries again, and reports it
	p.data.Store.Rest()
	gone.Wait()
}

func (p *peer) disconnect() {
	p.pool.Listener.Disconnecting(p.ref)
	p.hangUp()
	p.pool.Listener.Disconnected(p.ref)
	for _, uri := range p.link.Subscriptions.URIs() {
		p.link.Subscriptions.Set(uri, false)
	}
	p.data.Events.Changed(events.Servers)
}

// noteEnd says in the wire log, once, that we are ending an open session.
func (p *peer) noteEnd() {
	if p.link.State().Status != session.Connected {
		return
	}
	p.mu.Lock()
	record := p.record
	p.record = nil
	p.mu.Unlock()
	if record != nil {
		record(wire.Text("", wire.Note, "Disconnecting"))
	}
}

func (p *peer) hangUp() {
	running := p.calls()
	// The latest first, or each would start as the one before it leaves.
	for _, call := range slices.Backward(running) {
		call.cancel()
	}
	for _, call := range running {
		<-call.done
	}
	p.noteEnd()
	p.link.Close()
	if auth := p.currentAuth(); auth != nil {
		auth.Close()
	}
	p.closing.Wait()
	p.mu.Lock()
	p.lists, p.openedAs = nil, nil
	p.listing = p.pool.listings.Add(1)
	p.mu.Unlock()
	p.data.Events.Changed(events.Servers)
}

// calls returns the server's unfinished calls, oldest first.
func (p *peer) calls() []*Running {
	p.pool.mu.Lock()
	defer p.pool.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.pool.unfinished), func(call *Running) bool { return call.peer != p })
}
