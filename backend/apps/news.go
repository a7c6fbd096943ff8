package apps

import (
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

const (
	longestBody = 16 << 10
	mostEntries = 2000 // that wait for the page
)

// Mode is how much of the window an app has.
type Mode string

// The display modes.
const (
	inline     Mode = "inline"
	fullscreen Mode = "fullscreen"
)

// Kind says where an entry of the log comes from.
type Kind string

// The kinds.
const (
	FromApp Kind = "fromApp"
	ToApp   Kind = "toApp"
	Console Kind = "console"
	CSP     Kind = "csp"
	Host    Kind = "host"
)

// Entry is a line of an app's log.
type Entry struct {
	At      int64  `json:"at"` // Unix ms
	Kind    Kind   `json:"kind"`
	Problem bool   `json:"problem"`
	Summary string `json:"summary"`
	Body    string `json:"body"`
}

// State is what the app has asked of the window.
type State struct {
	Ready  bool           `json:"ready"`
	Height int            `json:"height"` // zero until it says
	Mode   Mode           `json:"mode"`
	Link   *platform.Link `json:"link,omitempty"` // waits for the user's word
	Done   bool           `json:"done"`           // it has asked to be closed
	// Download waits for the user's word.
	Download *Download `json:"download,omitempty"`
	// Tools is nil until an app that declares tools has been asked for them.
	Tools *Offer `json:"tools,omitempty"`
	// Lacks says what the app wants and does not get, which may be why it shows nothing.
	Lacks []string `json:"lacks,omitempty"`
	// InlineOnly says that it declares its display modes, and full screen is not one.
	InlineOnly bool `json:"inlineOnly"`
	// UserLeftFullscreen keeps an app from taking the window again and again.
	UserLeftFullscreen bool `json:"-"`
}

// News is what has happened since it was last taken.
type News struct {
	Messages []string `json:"messages"` // to post to the app, in order
	Log      []Entry  `json:"log"`
	State    State    `json:"state"`
	Closed   bool     `json:"closed"`
}

// Next returns the news as soon as there is any, and after a while without.
func (v *View) Next(longest time.Duration) News {
	select {
	case <-v.changed:
	case <-v.life.Done():
	case <-time.After(longest):
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	news := News{Messages: append([]string{}, v.news.Messages...), Log: append([]Entry{}, v.news.Log...), State: v.state, Closed: v.life.Err() != nil}
	news.State.Ready, v.news, v.taken = v.ready, News{}, time.Now()
	return news
}

// Unattended returns how long ago the news was last taken.
func (v *View) Unattended() time.Duration {
	v.mu.Lock()
	defer v.mu.Unlock()
	return time.Since(v.taken)
}

func (v *View) wake() {
	select {
	case v.changed <- struct{}{}:
	default:
	}
}

func (v *View) log(entry Entry) {
	entry.At, entry.Summary, entry.Body = time.Now().UnixMilli(), wire.Clip(entry.Summary, 300), wire.Clip(entry.Body, longestBody)
	v.news.Log = append(v.news.Log[max(0, len(v.news.Log)+1-mostEntries):], entry)
	v.wake()
}

func (v *View) send(summary, message string, problem bool) {
	v.news.Messages = append(v.news.Messages, message)
	v.log(Entry{Kind: ToApp, Problem: problem, Summary: summary, Body: message})
}

func (v *View) notify(method, params string) {
	v.send(method, wire.Object("jsonrpc", `"2.0"`, "method", wire.Quote(method), "params", params), false)
}

func (v *View) reply(id, method, result, failure string) {
	summary := "Result of " + method
	if failure != "" {
		summary, result = method+" failed: "+wire.DescribeError(parse(failure)), ""
	}
	v.send(summary, wire.Object("jsonrpc", `"2.0"`, "id", id, "result", result, "error", failure), failure != "")
}
