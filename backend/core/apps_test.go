package core_test

import (
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/apphost"
	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

// shownApp is the app of a call to the server "s", with the test as its page.
type shownApp struct {
	*apphost.App
	b      *bench
	callID int64
}

func showApp(t *testing.T) shownApp {
	t.Helper()
	server := stdio("s", mcptest.Options{
		Tools: []string{
			`{"name":"show","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"ui://s/app"}}}`,
			`{"name":"for_apps","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":["app"]}}}`,
			`{"name":"for_models","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":["model"]}}}`,
			`{"name":"for_nobody","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":[]}}}`,
		},
		Replies: map[string][]string{wire.ReadResource: {`"result":{"contents":[{"mimeType":"` + wire.AppMimeType + `","text":"<p>"}]}`}},
	})
	server.Env = []config.Pair{{Name: "API_KEY", Value: "key-0123456789"}}
	b := open(t).add(server)
	callID := b.call("s", "show", "").ID
	return shownApp{must(b.Apps.Open(t.Context(), callID))(t), b, callID}
}

func (a shownApp) post(method, params string) {
	a.Receive(wire.Object("jsonrpc", `"2.0"`, "id", "1", "method", wire.Quote(method), "params", params))
}

func (a shownApp) answer() gjson.Result {
	var messages []string
	eventually(a.b.t, "the app is answered", func() bool { messages = a.Next(time.Second).Messages; return len(messages) > 0 })
	return gjson.Parse(messages[0])
}

func (a shownApp) ask(method, params string) gjson.Result {
	a.post(method, params)
	return a.answer()
}

func TestAnAppSeesAndCallsOnlyTheToolsThatAreOpenToIt(t *testing.T) {
	app := showApp(t)
	equal(t, app.ask("tools/list", "{}").Get(`result.tools.#(name%"for_*")#.name`).Raw, `["for_apps"]`)
	equal(t, app.ask("prompts/list", "{}").Get("result").Raw, `{"prompts":[]}`)
	equal(t, app.ask(wire.CallTool, `{"name":"for_apps","arguments":{"n":1.0}}`).Get("result.structuredContent").Raw, `{"n":1.0}`)
	for params, refusal := range map[string]string{
		`{"name":"for_models"}`: "visibility", `{"name":"for_nobody"}`: "visibility", `{"name":"for_models","name":"for_apps"}`: "visibility",
		`{"name":"unlisted"}`: "no tool", `{}`: "no tool",
	} {
		contains(t, app.ask(wire.CallTool, params).Get("error.message").Str, refusal)
	}
	equal(t, len(app.b.seen("s", wire.CallTool)), 3) // show, for_apps and this one
}

func TestAnAppCannotSendAMask(t *testing.T) {
	app := showApp(t)
	for _, request := range [][2]string{
		{wire.CallTool, `{"name":"echo","arguments":{"a":"[masked:API_KEY]"}}`},
		{wire.CallTool, `{"name":"echo","_meta":{"a":"[masked:API_KEY]"}}`},
		{wire.ReadResource, `{"uri":"x://\u005bmasked:API_KEY]"}`},
	} {
		contains(t, app.ask(request[0], request[1]).Get("error.message").Str, "stands for a secret")
	}
	contains(t, app.ask(wire.ReadResource, `{"uri":"x://{a}"}`).Get("error.message").Str, "whole URI")
	echoed := app.ask(wire.CallTool, `{"name":"echo","arguments":{"a":"\u005bmasked:API_KEY]"}}`)
	equal(t, echoed.Get("result.structuredContent.a").Str, "[masked:API_KEY]")
}

func TestAnAppsCallSkipsTheQueueAndIsMarked(t *testing.T) {
	app := showApp(t)
	held := app.b.hold("s")
	equal(t, app.ask(wire.CallTool, `{"name":"echo"}`).Get("result").Exists(), true)
	equal(t, must(app.b.Pool.Call(held.ID+1))(t).Source, wire.FromApp)
}

func TestAQuestionOfAnAppsCallIsAskedBesideTheApp(t *testing.T) {
	app := showApp(t)
	app.post(wire.CallTool, `{"name":"ask","arguments":{"method":"elicitation/create","params":{"message":"Sure?","requestedSchema":{"type":"object"}}}}`)
	question := app.b.question()
	equal(t, question.CallID, app.callID)
	check(t, app.b.Pool.Questions.Answer(question.ID, pool.Answer{Action: pool.Decline}))
	contains(t, app.answer().Raw, "decline")
}
