package inspect

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/apps"
	"patchbay/backend/events"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// appPatience bounds the reading of all of a server's apps.
const appPatience = 5 * time.Second

// tryApps reads the resource of each tool's app, once on a connection. Only an answer proves anything.
func (i *Inspector) tryApps(ctx context.Context, ref servers.Ref, s *session.Session) {
	tools, err := i.pool.Catalog(ref, registry.Tool) // the window asks on each listing, so this must cause none
	if err != nil || tools.Partial {
		return // trying the capabilities has reported it
	}
	ctx, cancel := context.WithTimeout(ctx, appPatience)
	defer cancel()
	reads := &i.pool.State(ref).Observer.Apps
	for _, uri := range tools.AppURIs() {
		if reads.Tried(uri) {
			continue
		}
		reply, err := s.Do(ctx, session.Request{Method: wire.ReadResource, Params: wire.Object("uri", wire.Quote(uri))})
		if err != nil {
			return
		}
		reads.Note(uri, whyNoApp(reply))
		i.data.Events.Changed(events.Servers)
	}
}

func whyNoApp(reply *wire.Reply) string {
	if reply.IsError {
		return wire.DescribeError(reply.Value)
	}
	if _, err := apps.NewPage(reply.Value, gjson.Result{}); err != nil {
		return err.Error()
	}
	return ""
}
