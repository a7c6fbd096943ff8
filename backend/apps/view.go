package apps

import (
	"context"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const (
	mostUnderWay  = 32
	mostPerSecond = 100
	teardownID    = `"teardown"`
	teardownWait  = time.Second
)

// Server is the one server that an app may reach.
type Server interface {
	// Request returns a result or, failing that, a JSON-RPC error object.
	Request(ctx context.Context, method, params string) (result, failure string)
}

// Subject is the call that an app shows.
type Subject struct {
	Tool      string // its definition
	Arguments string
	// Wait returns the call's result, or why it has none.
	Wait   func(context.Context) (result, reason string)
	Keeper Keeper // nil keeps no state
}

// View is one showing of an app. The window's page only carries its messages.
type View struct {
	page     Page
	server   Server
	subject  Subject
	life     context.Context
	end      context.CancelFunc
	workers  sync.WaitGroup
	slots    chan struct{}
	pace     *rate.Limiter
	saves    *rate.Limiter
	torn     func() // the app has answered the teardown
	tornDown <-chan struct{}

	mu         sync.Mutex
	context    string // what the page says of its surroundings, as a JSON object
	ready      bool
	loaded     *document
	serial     int    // numbers our requests, downloads and lists
	keepsState bool   // the app was offered viewState
	linkID     string // of the request for state.Link
	state      State
	news       News
	taken      time.Time // when the news last was
	changed    chan struct{}
}

// document is what ends when an app reloads itself, and numbers its requests afresh.
type document struct {
	life     context.Context
	leave    context.CancelFunc
	underWay map[string]context.CancelFunc // by the request's id
	awaited  map[string]awaited            // by our request's id

	offersTools  bool
	tools        *registry.List
	toolsChanged chan struct{}
	calls        map[int]context.CancelCauseFunc // to those tools
}

func newDocument(view context.Context) *document {
	life, leave := context.WithCancel(view)
	return &document{
		life: life, leave: leave, underWay: map[string]context.CancelFunc{}, awaited: map[string]awaited{},
		tools: registry.Parse(registry.Tool, nil), toolsChanged: make(chan struct{}, 1), calls: map[int]context.CancelCauseFunc{},
	}
}

// NewView returns a view that waits for its app to say hello.
func NewView(page Page, server Server, subject Subject) *View {
	life, end := context.WithCancel(context.Background())
	answered, torn := context.WithCancel(life)
	v := &View{
		page: page, server: server, subject: subject, life: life, end: end, torn: torn, tornDown: answered.Done(),
		slots: make(chan struct{}, mostUnderWay), pace: rate.NewLimiter(mostPerSecond, mostPerSecond), saves: rate.NewLimiter(mostPerSecond, mostPerSecond),
		context: "{}", taken: time.Now(), loaded: newDocument(life), state: State{Mode: inline}, changed: make(chan struct{}, 1),
	}
	v.log(Entry{Kind: Host, Summary: "Content-Security-Policy", Body: page.policy.header()})
	for _, reason := range page.policy.refused {
		v.log(Entry{Kind: Host, Problem: true, Summary: reason})
	}
	if refused := page.policy.refused; len(refused) > 0 { // as one, to leave room for what happens later
		v.lack(wire.Clip(strings.Join(refused, ". ")+".", 400))
	}
	v.declareModes(page.modes)
	return v
}

// Go runs work that Close ends and waits for.
func (v *View) Go(work func(context.Context)) { v.workers.Go(func() { work(v.life) }) }

// Announce tells the app that a list of its server has changed.
func (v *View) Announce(method string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.ready {
		v.notify(method, "{}")
	}
}

// SetContext takes the theme, size and the like, and tells the app what differs.
func (v *View) SetContext(context string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if changes := differing(v.context, context); v.ready && changes != "{}" {
		v.notify("ui/notifications/host-context-changed", changes)
	}
	v.context = context
}

// SetMode shows the app inline or over the whole window, at the user's word.
func (v *View) SetMode(mode Mode) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.setMode(mode)
	v.state.UserLeftFullscreen = mode == inline
}

// escape takes Escape, pressed in the app, for the user's word. An app that forges it only gives up the full screen.
func (v *View) escape() {
	if v.state.Mode == fullscreen {
		v.setMode(inline)
		v.state.UserLeftFullscreen = true
	}
}

func (v *View) setMode(mode Mode) {
	if mode == v.state.Mode || mode != inline && (mode != fullscreen || v.state.InlineOnly) {
		return
	}
	if v.state.Mode = mode; v.ready {
		v.notify("ui/notifications/host-context-changed", wire.Object("displayMode", wire.Quote(string(mode))))
	}
	v.wake()
}

// SettleLink answers the app's wish to open a link. It opens the link only if
// that is the one which the user agreed to.
func (v *View) SettleLink(agreedTo string, open func(link string) error) (err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.state.Link == nil {
		return nil
	}
	result := `{"isError":true}`
	if addressOf(v.state.Link) == agreedTo {
		if err = open(agreedTo); err == nil {
			result = "{}"
		}
	}
	v.state.Link = nil
	v.reply(v.linkID, "ui/open-link", result, "")
	return err
}

func addressOf(link *platform.Link) string { return link.Before + link.Domain + link.After }

// Close gives the app a moment to save its work, then ends its requests.
func (v *View) Close() {
	v.mu.Lock()
	v.dropDownload()
	ready := v.ready && v.life.Err() == nil
	if ready {
		v.send("ui/resource-teardown", wire.Object("jsonrpc", `"2.0"`, "id", teardownID, "method", `"ui/resource-teardown"`, "params", "{}"), false)
	}
	v.mu.Unlock()
	if ready {
		select {
		case <-v.tornDown:
		case <-time.After(teardownWait):
		}
	}
	v.mu.Lock()
	v.end()
	v.mu.Unlock()
	v.workers.Wait()
}
