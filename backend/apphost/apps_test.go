package apphost_test

import (
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/pool"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

func TestAnAppSeesAndCallsOnlyTheToolsThatAreOpenToIt(t *testing.T) {
	app := ShowApp(t)
	Equal(t, app.Ask("tools/list", "{}").Get(`result.tools.#(name%"for_*")#.name`).Raw, `["for_apps"]`)
	Equal(t, app.Ask("prompts/list", "{}").Get("result").Raw, `{"prompts":[]}`)
	Equal(t, app.Ask(wire.CallTool, `{"name":"for_apps","arguments":{"n":1.0}}`).Get("result.structuredContent").Raw, `{"n":1.0}`)
	for params, refusal := range map[string]string{
		`{"name":"for_models"}`: "visibility", `{"name":"for_nobody"}`: "visibility", `{"name":"for_models","name":"for_apps"}`: "visibility",
		`{"name":"unlisted"}`: "no tool", `{}`: "no tool",
	} {
		Contains(t, app.Ask(wire.CallTool, params).Get("error.message").Str, refusal)
	}
	Equal(t, len(app.Bench.Seen("s", wire.CallTool)), 3) // show, for_apps and this one
}

func TestAnAppCannotSendAMask(t *testing.T) {
	app := ShowApp(t)
	for _, request := range [][2]string{
		{wire.CallTool, `{"name":"echo","arguments":{"a":"[masked:API_KEY]"}}`},
		{wire.CallTool, `{"name":"echo","_meta":{"a":"[masked:API_KEY]"}}`},
		{wire.ReadResource, `{"uri":"x://\u005bmasked:API_KEY]"}`},
	} {
		Contains(t, app.Ask(request[0], request[1]).Get("error.message").Str, "stands for a secret")
	}
	Contains(t, app.Ask(wire.ReadResource, `{"uri":"x://{a}"}`).Get("error.message").Str, "whole URI")
	echoed := app.Ask(wire.CallTool, `{"name":"echo","arguments":{"a":"\u005bmasked:API_KEY]"}}`)
	Equal(t, echoed.Get("result.structuredContent.a").Str, "[masked:API_KEY]")
}

func TestAnAppsCallSkipsTheQueueAndIsMarked(t *testing.T) {
	app := ShowApp(t)
	held := app.Bench.Hold("s")
	Equal(t, app.Ask(wire.CallTool, `{"name":"echo"}`).Get("result").Exists(), true)
	Equal(t, Must(app.Bench.Pool.Call(held.ID+1))(t).Source, wire.FromApp)
}

func TestAQuestionOfAnAppsCallIsAskedBesideTheApp(t *testing.T) {
	app := ShowApp(t)
	app.Post(wire.CallTool, `{"name":"ask","arguments":{"method":"elicitation/create","params":{"message":"Sure?","requestedSchema":{"type":"object"}}}}`)
	question := app.Bench.Question()
	Equal(t, question.CallID, app.CallID)
	Check(t, app.Bench.Pool.Questions.Answer(question.ID, pool.Answer{Action: pool.Decline}))
	Contains(t, app.Answer().Raw, "decline")
}

func TestAnOpenAppDoesNotReachItsServerOnceThatIsEdited(t *testing.T) {
	app := ShowApp(t)
	edited := app.Bench.Server("s").Definition
	edited.Plain = []string{"STAGE"}
	Must(app.Bench.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t)
	Check(t, app.Bench.Pool.Connect(t.Context(), servers.SavedAs("s")))
	Contains(t, app.Ask(wire.CallTool, `{"name":"echo"}`).Get("error.message").Str, "s has changed since")
}

func TestAnOpenAppDoesNotUndoDisconnect(t *testing.T) {
	app := ShowApp(t)
	app.Bench.Pool.Disconnect(servers.SavedAs("s"))
	for method, params := range map[string]string{wire.CallTool: `{"name":"echo"}`, wire.ReadResource: `{"uri":"ui://s/app"}`, "tools/list": "{}"} {
		Contains(t, app.Ask(method, params).Get("error.message").Str, "s is disconnected")
	}
	Equal(t, app.Bench.Server("s").Status, session.Disconnected)
	Check(t, app.Bench.Pool.Connect(t.Context(), servers.SavedAs("s")))
	Equal(t, app.Ask(wire.CallTool, `{"name":"echo"}`).Get("result").Exists(), true)
}
