package coretest

import (
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/apphost"
	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

// ShownApp is the app of a call to the server "s", with the test as its page.
type ShownApp struct {
	*apphost.App
	Bench  *Bench
	CallID int64
}

// ShowApp opens a bench, calls a tool that has an app, and opens that app.
func ShowApp(t *testing.T) ShownApp {
	t.Helper()
	server := Stdio("s", mcptest.Options{
		Tools: []string{
			`{"name":"show","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"ui://s/app"}}}`,
			`{"name":"for_apps","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":["app"]}}}`,
			`{"name":"for_models","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":["model"]}}}`,
			`{"name":"for_nobody","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":[]}}}`,
		},
		Replies: map[string][]string{wire.ReadResource: {`"result":{"contents":[{"mimeType":"` + wire.AppMimeType + `","text":"<p>"}]}`}},
	})
	server.Env = []config.Pair{{Name: "API_KEY", Value: "key-0123456789"}}
	b := Open(t).Add(server)
	callID := b.Call("s", "show", "").ID
	return ShownApp{Must(b.Apps.Open(t.Context(), callID))(t), b, callID}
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
