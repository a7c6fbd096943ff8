package core

import (
	"context"
	"strings"

	"patchbay/backend/wire"
)

// Subscription is a resource that is followed. Start one with a call to
// wire.Subscribe; it lasts until wire.Unsubscribe or Disconnect.
type Subscription struct {
	URI     string `json:"uri"`
	Updates int    `json:"updates"` // grows with each change that the server announces
	Live    bool   `json:"live"`    // false while the server, or its stream, is down, and until a new session has taken it up
}

func (p *peer) subscriptions() (all []Subscription) {
	for _, uri := range p.link.Subscriptions.URIs() {
		live := p.link.HearsUpdates(uri)
		p.mu.Lock()
		all = append(all, Subscription{URI: uri, Updates: p.updates[uri], Live: live})
		p.mu.Unlock()
	}
	return all
}

// updated takes a change of a resource, which may lie within the one followed.
func (p *peer) updated(uri string) {
	p.mu.Lock()
	for _, followed := range p.link.Subscriptions.URIs() {
		if uri == followed || strings.HasPrefix(uri, strings.TrimSuffix(followed, "/")+"/") {
			p.updates[followed]++
		}
	}
	p.mu.Unlock()
	p.changed()
}

func (p *peer) changed() {
	p.mu.Lock()
	close(p.news)
	p.news = make(chan struct{})
	p.mu.Unlock()
	p.core.events.publish(ServersChanged, 0)
}

// NextUpdate waits until a followed resource has had more than seen updates,
// and returns how many. It fails if the connection does.
func (c *Core) NextUpdate(ctx context.Context, server, uri string, seen int) (int, error) {
	p := c.peer(server)
	for {
		p.mu.Lock()
		updates, news := p.updates[uri], p.news
		p.mu.Unlock()
		if updates > seen {
			return updates, nil
		}
		if failure := p.link.State().Failure; failure != nil {
			return seen, p.explain(failure, wire.StageCall)
		}
		select {
		case <-news:
		case <-ctx.Done():
			return seen, context.Cause(ctx)
		}
	}
}
