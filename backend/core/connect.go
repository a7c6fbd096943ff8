package core

import (
	"context"
	"errors"
	"slices"

	"patchbay/backend/wire"
)

// Connect opens the server's session, or joins the attempt under way.
func (c *Core) Connect(ctx context.Context, name string) error {
	p, err := c.knownPeer(name)
	if err != nil {
		return err
	}
	if _, err = p.link.Session(ctx); err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return p.explain(err, wire.StageHandshake)
}

// Disconnect cancels the server's calls and any attempt to connect, and
// returns when its process is gone.
func (c *Core) Disconnect(name string) {
	p := c.peer(name)
	c.mu.Lock()
	var running []*Running
	for _, call := range c.calls {
		if call.peer == p {
			running = append(running, call)
		}
	}
	c.mu.Unlock()
	// The latest first, or each would start as the one before it leaves.
	slices.SortFunc(running, func(a, b *Running) int { return int(b.ID - a.ID) })
	for _, call := range running {
		call.cancel()
	}
	for _, call := range running {
		<-call.done
	}
	p.link.Close()
	for _, uri := range p.link.Subscriptions.URIs() {
		p.link.Subscriptions.Set(uri, false)
	}
	p.mu.Lock()
	p.lists, p.openedAs = nil, nil
	p.listings++
	p.mu.Unlock()
	c.events.publish(ServersChanged, 0)
}
