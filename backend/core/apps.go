package core

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/apps"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// openApps is the MCP Apps that the window shows.
type openApps struct {
	site apps.Site
	mu   sync.Mutex
	byID map[string]*App
}

// App is a tool's own interface, shown for one call.
type App struct {
	*apps.View
	ID       string
	Address  string // for its frame
	withdraw func()
}

// HasApp reports whether a call's tool has an interface of its own.
func (c *Core) HasApp(call wire.Call) bool { return c.appTool(call) != nil }

func (c *Core) appTool(call wire.Call) *registry.Definition {
	if call.Method != wire.CallTool || call.Name == "" || call.IsLoad() {
		return nil
	}
	tool, err := c.Definition(call.Server, registry.Tool, call.Name)
	if err != nil || tool.AppURI() == "" {
		return nil
	}
	return tool
}

// OpenApp reads the interface of a call's tool afresh, and serves it.
func (c *Core) OpenApp(ctx context.Context, callID int64) (*App, error) {
	call, err := c.Call(callID)
	if err != nil {
		return nil, err
	}
	tool := c.appTool(call.Call)
	if tool == nil {
		return nil, notFound("%s has no app", call.Name)
	}
	server, uri := appServer{c, call.Server, callID}, tool.AppURI()
	read, failure := server.request(ctx, wire.ReadResource, wire.Object("uri", wire.Quote(uri)))
	if failure != "" {
		return nil, invalid("%s could not be read: %s", uri, wire.DescribeError(gjson.Parse(failure)))
	}
	var listed gjson.Result
	if list, _ := c.List(ctx, call.Server, registry.Resource); list.Find(uri) != nil { // it need not be listed
		listed = gjson.Parse(list.Find(uri).Raw)
	}
	page, err := apps.NewPage(gjson.Parse(read), listed)
	if err != nil {
		return nil, invalid("%s: %w", uri, err)
	}
	app := &App{ID: rand.Text()}
	if app.Address, app.withdraw, err = c.apps.site.Publish(page); err != nil {
		return nil, err
	}
	app.View = apps.NewView(page, server, apps.Subject{
		Tool: tool.Raw, Arguments: call.Arguments,
		Wait: func(ctx context.Context) (string, string) { return c.awaitResult(ctx, callID) },
	})
	c.apps.mu.Lock()
	defer c.apps.mu.Unlock()
	c.apps.byID[app.ID] = app
	return app, nil
}

// awaitResult returns a call's result once it has ended, or why it has none.
func (c *Core) awaitResult(ctx context.Context, id int64) (result, reason string) {
	for {
		if running := c.running(id); running != nil {
			select {
			case <-running.done:
			case <-ctx.Done():
			}
		}
		switch call, err := c.Call(id); {
		case err != nil:
			return "", err.Error()
		case call.Reply != nil && call.Reply.IsError:
			return "", wire.DescribeError(call.Reply.Value)
		case call.Reply != nil:
			return call.Reply.Value.Raw, ""
		case !unfinished(call.Call) || !platform.Pause(ctx, sharedStorePoll): // it may be another process's
			return "", "the call ended as " + string(call.Outcome)
		}
	}
}

// App returns an open app.
func (c *Core) App(id string) (*App, error) {
	c.apps.mu.Lock()
	defer c.apps.mu.Unlock()
	if app := c.apps.byID[id]; app != nil {
		return app, nil
	}
	return nil, notFound("the app is closed")
}

// CloseApp tears an app down, and ends its calls.
func (c *Core) CloseApp(id string) {
	if app, err := c.App(id); err == nil {
		app.withdraw()
		app.Close()
	}
	c.apps.mu.Lock()
	defer c.apps.mu.Unlock()
	delete(c.apps.byID, id)
}

// CloseApps closes them all, and returns how many there were.
func (c *Core) CloseApps() int {
	var closing sync.WaitGroup
	shown := c.shownApps()
	for _, app := range shown {
		closing.Go(func() { c.CloseApp(app.ID) })
	}
	closing.Wait()
	return len(shown)
}

// AppsUnattended reports whether an app is open whose page has not asked for
// news in so long: the app has hung or crashed the page that it shares.
func (c *Core) AppsUnattended(limit time.Duration) bool {
	return slices.ContainsFunc(c.shownApps(), func(app *App) bool { return app.Unattended() > limit })
}

func (c *Core) shownApps() []*App {
	c.apps.mu.Lock()
	defer c.apps.mu.Unlock()
	return slices.Collect(maps.Values(c.apps.byID))
}
