package core

import (
	"context"
	"slices"
	"sync"

	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// Connect opens the server's session, or joins the attempt under way.
func (c *Core) Connect(ctx context.Context, name string) error {
	p, err := c.knownPeer(name)
	if err != nil {
		return err
	}
	return p.outcome(p.withSession(ctx, func(*session.Session) error { return nil }), wire.StageHandshake)
}

// Disconnect cancels the server's calls and any attempt to connect, and
// returns when its process is gone.
func (c *Core) Disconnect(name string) {
	p := c.peer(name)
	p.stopWatching()
	p.hangUp()
	p.stopWatching() // which an attempt under way may have started
	for _, uri := range p.link.Subscriptions.URIs() {
		p.link.Subscriptions.Set(uri, false)
	}
	c.events.publish(ServersChanged, 0)
}

// CallsUnderWay counts the running and queued calls that Disconnect would cancel.
func (c *Core) CallsUnderWay(name string) int { return len(c.callsOf(c.peer(name))) }

// Leave is Disconnect for a process that is about to end. The store's last
// sync to disk then runs while the server exits, and not after it.
func (c *Core) Leave(name string) {
	c.peer(name).noteEnd()
	var gone sync.WaitGroup
	gone.Go(func() { c.Disconnect(name) })
	_ = c.journal.Flush() // Close tries again, and reports it
	c.store.Rest()
	gone.Wait()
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

// hangUp ends the session, and keeps what a next one is to carry on with.
func (p *peer) hangUp() {
	running := p.core.callsOf(p)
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
	p.listings++
	p.mu.Unlock()
	p.core.events.publish(ServersChanged, 0)
}

// callsOf returns a server's unfinished calls, oldest first.
func (c *Core) callsOf(p *peer) (running []*Running) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, call := range c.unfinished {
		if call.peer == p {
			running = append(running, call)
		}
	}
	return running
}
