package pool

import (
	"cmp"
	"context"
	"strings"

	"patchbay/backend/events"
	"patchbay/backend/servers"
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
	agreed := p.link.State().Info.Protocol
	p.mu.Lock()
	p.protocol = cmp.Or(agreed, p.protocol)
	close(p.news)
	p.news = make(chan struct{})
	p.mu.Unlock()
	p.data.Events.Changed(events.Servers)
}

// NextUpdate waits until a followed resource has had more than seen updates,
// and returns how many. It fails if the connection does.
func (p *Pool) NextUpdate(ctx context.Context, ref servers.Ref, uri string, seen int) (int, error) {
	peer := p.peer(ref)
	for {
		peer.mu.Lock()
		updates, news := peer.updates[uri], peer.news
		peer.mu.Unlock()
		if updates > seen {
			return updates, nil
		}
		if failure := peer.link.State().Failure; failure != nil {
			return seen, peer.explain(failure, wire.StageCall)
		}
		select {
		case <-news:
		case <-ctx.Done():
			return seen, context.Cause(ctx)
		}
	}
}
