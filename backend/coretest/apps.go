package coretest

import (
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/apphost"
	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

// ShownApp is the app of a call to the server "s", with the test as its page.
type ShownApp struct {
	*apphost.App
	Bench  *Bench
	CallID int64
}

// AppServer is a server "s" whose tool "show" has an app.
func AppServer() config.Server {
	return Stdio("s", mcptest.Options{
		Tools: []string{
			`{"name":"show","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"ui://s/app"}}}`,
			`{"name":"for_apps","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":["app"]}}}`,
			`{"name":"for_models","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":["model"]}}}`,
			`{"name":"for_nobody","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":[]}}}`,
		},
		Replies: map[string][]string{wire.ReadResource: {`"result":{"contents":[{"mimeType":"` + wire.AppMimeType + `","text":"<p>"}]}`}},
	})
}

// ShowApp opens a bench, calls a tool that has an app, and opens that app.
func ShowApp(t *testing.T, options ...func(*core.Options)) ShownApp {
	t.Helper()
	server := AppServer()
	server.Env = []config.Pair{{Name: "API_KEY", Value: "key-0123456789"}}
	b := Open(t, options...).Add(server)
	return b.AppOf(b.Call("s", "show", "").ID)
}

// AppOf opens the app of a call.
func (b *Bench) AppOf(callID int64) ShownApp {
	b.T.Helper()
	return ShownApp{Must(b.Apps.Open(b.T.Context(), callID))(b.T), b, callID}
}

// Post sends a request from the page.
func (a ShownApp) Post(method, params string) {
	a.Receive(wire.Object("jsonrpc", `"2.0"`, "id", "1", "method", wire.Quote(method), "params", params))
}

// Answer waits for the next message to the page.
func (a ShownApp) Answer() gjson.Result {
	var messages []string
	Eventually(a.Bench.T, "the app is answered", func() bool { messages = a.Next(time.Second).Messages; return len(messages) > 0 })
	return gjson.Parse(messages[0])
}

// Ask is Post and then Answer.
func (a ShownApp) Ask(method, params string) gjson.Result {
	a.Post(method, params)
	return a.Answer()
}

// Notified waits for a notification to the page, and drops what comes before it or with it.
func (a ShownApp) Notified(method string) {
	a.Bench.T.Helper()
	Eventually(a.Bench.T, "the app is sent "+method, func() bool {
		return slices.ContainsFunc(a.Next(time.Second).Messages, func(message string) bool { return gjson.Get(message, "method").Str == method })
	})
}
