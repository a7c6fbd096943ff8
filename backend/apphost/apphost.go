// Package apphost shows a tool's own interface, and passes its requests to the server that it came from.
package apphost

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/apps"
	"patchbay/backend/datafolder"
	"patchbay/backend/platform"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Start(context.Context, servers.Ref, pool.Request, pool.CallOptions) (*pool.Running, error)
	Call(id int64) (pool.Result, error)
	Running(id int64) *pool.Running
	Definition(ref servers.Ref, kind registry.Kind, name string) (*registry.Definition, error)
	List(context.Context, servers.Ref, registry.Kind) (*registry.List, error)
	Catalog(servers.Ref, registry.Kind) (*registry.List, error)
	HasListed(servers.Ref, registry.Kind) bool
	Relisted(servers.Ref) <-chan struct{}
	State(servers.Ref) pool.State
}

// Host holds the apps that the window shows. It is safe for concurrent use.
type Host struct {
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool
	site    apps.Site

	heldStates sync.Map // the view states that cannot be stored, by their call's id

	mu   sync.Mutex
	byID map[string]*App
}

// New returns a Host.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool) *Host {
	return &Host{data: data, servers: directory, pool: p, byID: map[string]*App{}}
}

// App is a tool's own interface, shown for one call.
type App struct {
	*apps.View
	ID       string
	Address  string // for its frame
	withdraw func()
}

// HasApp reports whether a call's tool has an interface of its own.
func (h *Host) HasApp(call wire.Call) bool { return h.appTool(call) != nil }

func (h *Host) appTool(call wire.Call) *registry.Definition {
	if call.Method != wire.CallTool || call.Name == "" || call.IsLoad() {
		return nil
	}
	tool, err := h.pool.Definition(h.servers.Named(call.Server), registry.Tool, call.Name)
	if err != nil || tool.AppURI() == "" {
		return nil
	}
	return tool
}

// Open reads the interface of a call's tool afresh, and serves it.
func (h *Host) Open(ctx context.Context, callID int64) (*App, error) {
	call, err := h.pool.Call(callID)
	if err != nil {
		return nil, err
	}
	tool := h.appTool(call.Call)
	if tool == nil {
		return nil, reject.NotFound("%s has no app", call.Name)
	}
	ref, err := h.servers.OfCall(call.Call)
	if err != nil {
		return nil, err
	}
	server, uri := h.serverOf(ref, callID), tool.AppURI()
	read, failure := server.request(ctx, wire.ReadResource, wire.Object("uri", wire.Quote(uri)))
	if failure != "" {
		return nil, reject.Invalid("%s could not be read: %s", uri, wire.DescribeError(gjson.Parse(failure)))
	}
	var listed gjson.Result
	if list, _ := h.pool.List(ctx, server.ref, registry.Resource); list.Find(uri) != nil { // it need not be listed
		listed = gjson.Parse(list.Find(uri).Raw)
	}
	page, err := apps.NewPage(gjson.Parse(read), listed)
	if err != nil {
		return nil, reject.Invalid("%s: %w", uri, err)
	}
	app := &App{ID: rand.Text()}
	if app.Address, app.withdraw, err = h.site.Publish(page); err != nil {
		return nil, err
	}
	app.View = apps.NewView(page, server, apps.Subject{
		Tool: tool.Raw, Arguments: call.Arguments,
		Wait:   func(ctx context.Context) (string, string) { return h.awaitResult(ctx, callID) },
		Keeper: keeper{h, callID},
	})
	app.Go(server.followLists(app.View))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byID[app.ID] = app
	return app, nil
}

// awaitResult returns a call's result once it has ended, or why it has none.
func (h *Host) awaitResult(ctx context.Context, id int64) (result, reason string) {
	for {
		if running := h.pool.Running(id); running != nil {
			select {
			case <-running.Done():
			case <-ctx.Done():
			}
		}
		switch call, err := h.pool.Call(id); {
		case err != nil:
			return "", err.Error()
		case call.Reply != nil && call.Reply.IsError:
			return "", wire.DescribeError(call.Reply.Value)
		case call.Reply != nil:
			return call.Reply.Value.Raw, ""
		case !call.Unfinished() || !platform.Pause(ctx, datafolder.OthersPoll): // it may be another process's
			return "", "the call ended as " + string(call.Outcome)
		}
	}
}

// Get returns an open app.
func (h *Host) Get(id string) (*App, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if app := h.byID[id]; app != nil {
		return app, nil
	}
	return nil, reject.NotFound("the app is closed")
}

// Close tears an app down, and ends its calls.
func (h *Host) Close(id string) {
	if app, err := h.Get(id); err == nil {
		app.withdraw()
		app.Close()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.byID, id)
}

// CloseAll closes them all, and returns how many there were.
func (h *Host) CloseAll() int {
	var closing sync.WaitGroup
	shown := h.shownApps()
	for _, app := range shown {
		closing.Go(func() { h.Close(app.ID) })
	}
	closing.Wait()
	return len(shown)
}

// Unattended reports whether an app is open whose page has not asked for
// news in so long: the app has hung or crashed the page that it shares.
func (h *Host) Unattended(limit time.Duration) bool {
	return slices.ContainsFunc(h.shownApps(), func(app *App) bool { return app.Unattended() > limit })
}

func (h *Host) shownApps() []*App {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.byID))
}

// Shut closes every app, and the site that serves them.
func (h *Host) Shut() {
	h.CloseAll()
	h.site.Close()
}
