package playground_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/converse"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/model"
	"patchbay/backend/modeltest"
	"patchbay/backend/playground"
	"patchbay/backend/roster"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

var done = modeltest.Turn{Text: "Done."}

func promptTo(chatID int64, text string, servers ...string) playground.Prompt {
	chosen := xslices.Map(servers, func(name string) playground.ChosenServer { return playground.ChosenServer{Server: name} })
	return playground.Prompt{ChatID: chatID, Text: text, Setup: playground.Setup{Servers: chosen, Sides: []playground.Side{{Model: "m"}}}}
}

// ask allows every tool, since the test server marks none as read-only.
func ask(b *Bench, prompt playground.Prompt) (int64, converse.Transcript) {
	asked := Must(b.Chats.Put(b.T.Context(), prompt, playground.Face{Allow: []string{"*"}}))(b.T)
	return asked.ChatID, Must(asked.Run(b.T.Context()))(b.T)[0]
}

func await(b *Bench, id int64, holds func(playground.Live) bool) playground.Live {
	live := b.Chats.Live(id)
	for !holds(live) {
		live = b.Chats.Next(b.T.Context(), id, live.Version)
	}
	return live
}

func isIdle(live playground.Live) bool { return !live.Running }
func asks(live playground.Live) bool   { return !live.Running || live.Sides[0].Approval != nil }

func statesOf(calls []converse.Call) string {
	return fmt.Sprint(xslices.Map(calls, func(call converse.Call) converse.CallState { return call.State }))
}

func TestAChatGoesOnAfterARestartWithEachAPI(t *testing.T) {
	for _, api := range model.APIs {
		t.Run(string(api), func(t *testing.T) {
			b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
			first := modeltest.Turn{Reasoning: "Echo it.", Calls: []model.ToolCall{
				{Name: "echo", Arguments: `{"said":"Kettle"}`}, {Name: "nowhere", Arguments: "{}"},
			}}
			provider := b.AddScripted("m", api, modeltest.Turns(first, done))
			id, turns := ask(b, promptTo(0, "Say it", "s"))
			Equal(t, statesOf(turns[0].Calls), "[ok unknownTool]")
			Equal(t, turns.Last().End, converse.Answered)
			Equal(t, Must(b.Pool.Call(turns[0].Calls[0].CallID))(t).Source, wire.FromModel)

			b = b.Restart(Unlocked(t))
			_, turns = ask(b, promptTo(id, "And now?", "s"))
			Equal(t, turns.Last().End, converse.Answered)
			last := provider.Requests()[2]
			Equal(t, last.System, "Do as told.")
			Contains(t, fmt.Sprint(last.Messages), "Say it", "Kettle", "no tool called", "Done.", "And now?")
			entries := Must(b.Chats.Entries(id, 0))(t)
			Contains(t, Must(b.Chats.Exchange(id, entries[1].ID))(t).Request, "Say it")
			Equal(t, len(Must(b.Chats.Find("kettle NOW", 5))(t)), 1)
			Equal(t, len(Must(b.Chats.Find("kettle teapot", 5))(t)), 0)
			Check(t, b.Chats.Remove(id))
			Equal(t, len(Must(b.Chats.Entries(id, 0))(t)), 0)
		})
	}
}

func TestAModelGetsNoSecretAndCannotHaveOneSent(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(WithEnv("API_KEY", Secret))
	madeUp := modeltest.Call("echo", `{"password":"made-up-Zr81-pear"}`)
	provider := b.AddScripted("m", model.OpenAI, modeltest.Turns(modeltest.Call("env", "{}"), modeltest.Call("echo", `{"a":"[masked:API_KEY]"}`), madeUp, done))
	id, turns := ask(b, promptTo(0, "Is it "+Secret+" or "+modeltest.Key+"?", "s"))
	sent := fmt.Sprint(provider.Requests())
	Contains(t, sent, "Is it [masked:API_KEY] or [masked:model_api_key]?")
	Equal(t, strings.Contains(sent, Secret) || strings.Contains(sent, modeltest.Key), false)
	Equal(t, strings.Contains(turns[1].Calls[0].Result.Reply.Text(), Secret), false)
	Contains(t, turns[2].Calls[0].Result.Reply.Text(), "made-up-Zr81-pear")
	b.NowhereStored(Secret, modeltest.Key, "Zr81")
	entries := Must(b.Chats.Entries(id, 0))(t)
	Equal(t, Must(b.Chats.Exchange(id, entries[3].ID))(t).Response, "[masked:reply]")
}

func TestAPINThatACallHasHiddenStaysHiddenInItsChat(t *testing.T) {
	const given = `"result":{"content":[{"type":"text","text":"{\"pin\":\"482913\"}"}]}`
	const said = `"result":{"content":[{"type":"text","text":"Your code is 482913"}]}`
	// Over HTTP, since a stdio server has its replies in its arguments, which would make the PIN a setting's secret.
	b := Open(t, Unlocked(t)).Add(Served(t, "s", mcptest.Handler(mcptest.Options{Replies: map[string][]string{"tools/call": {given, said, said}}})))
	echo := modeltest.Call("echo", "{}")
	provider := b.AddScripted("m", model.OpenAI, modeltest.Turns(echo, echo, done, echo, done, done))
	id, first := ask(b, promptTo(0, "Sign in", "s"))
	Equal(t, first[1].Calls[0].Told, "Your code is [masked:pin]")
	_, second := ask(b, promptTo(id, "Is it 482913?", "s"))
	Equal(t, second[0].Calls[0].Told, "Your code is [masked:pin]")
	Lacks(t, fmt.Sprint(provider.Requests()), "482913")
	Equal(t, Must(b.Chats.Entries(id, 0))(t)[4].Prompt, "Is it [masked:pin]?")

	ask(b, promptTo(0, "Order 482913", "s"))
	Equal(t, provider.Requests()[5].Messages[0].Text, "Order 482913")
}

func TestWhatIsUnfinishedOrPastALimitIsNotCalled(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	var next modeltest.Turn
	b.AddScripted("m", model.OpenAI, func(model.Request) modeltest.Turn { return next })
	echo := modeltest.Call("echo", "{}")
	for _, each := range []struct {
		turn   modeltest.Turn
		limits converse.Limits
		want   string
	}{
		{echo, converse.Limits{Turns: 3}, "3 turnLimit [notRun]"},
		{echo, converse.Limits{Tokens: 1}, "1 tokenLimit [notRun]"},
		{modeltest.Turn{Calls: echo.Calls, Ending: model.CutOff}, converse.Limits{}, "1 cutOff [notRun]"},
		{modeltest.Call("echo", `{"a":`), converse.Limits{Turns: 2}, "2 turnLimit [badArguments]"},
		{modeltest.Turn{Text: "Half", Break: true}, converse.Limits{}, "1 failed []"},
	} {
		next = each.turn
		prompt := promptTo(0, "Go", "s")
		prompt.Setup.Limits = each.limits
		_, turns := ask(b, prompt)
		Equal(t, fmt.Sprint(len(turns), " ", turns.Last().End, " ", statesOf(turns.Last().Calls)), each.want)
	}
	Equal(t, len(b.Seen("s", wire.CallTool)), 2+1) // and the call that asks
}

func TestAToolThatMayWriteWaitsForApproval(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	b.AddScripted("m", model.OpenAI, func(request model.Request) modeltest.Turn {
		if request.Messages[len(request.Messages)-1].Text == "" {
			return done
		}
		return modeltest.Call("echo", "{}")
	})
	var id int64
	start := func() *playground.Approval {
		id = Must(b.Chats.Start(t.Context(), promptTo(id, "Go", "s")))(t)
		if live := await(b, id, asks); live.Running {
			return live.Sides[0].Approval
		}
		return nil
	}
	decide := func(approval *playground.Approval, verdict playground.Verdict) {
		Check(t, b.Chats.Decide(id, approval.ID, verdict))
		Contains(t, fmt.Sprint(b.Chats.Decide(id, approval.ID, playground.AllowOnce)), "no longer waits")
		await(b, id, isIdle)
	}
	decide(start(), playground.Deny)
	start()
	_, err := b.Chats.Start(t.Context(), promptTo(id, "Meanwhile", "s"))
	Contains(t, fmt.Sprint(err), "still answering")
	b.Chats.Stop(id)
	decide(start(), playground.AllowInChat)
	Equal(t, start() == nil, true)

	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: WithEnv("REGION", "north")}))(t)
	waiting := start()
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: WithEnv("REGION", "south")}))(t)
	decide(waiting, playground.AllowOnce)

	var calls []converse.Call
	for _, entry := range Must(b.Chats.Entries(id, 0))(t) {
		if entry.Turn != nil {
			calls = append(calls, entry.Turn.Calls...)
		}
	}
	Equal(t, statesOf(calls), "[notAllowed notRun ok ok notRun]")
}

func TestACallCancelledFromOutsideEndsTheAnswer(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	provider := b.AddScripted("m", model.OpenAI, func(model.Request) modeltest.Turn {
		return modeltest.Turn{Calls: []model.ToolCall{{Name: "hold", Arguments: "{}"}, {Name: "hold", Arguments: "{}"}}}
	})
	server := b.Servers.Named("s")
	for i, cancel := range []func(callID int64){
		func(int64) { Check(t, b.Pool.Restart(t.Context(), server)) },
		func(int64) { b.Pool.Disconnect(server) },
		func(callID int64) { Check(t, b.Pool.Cancel(callID)) },
	} {
		id := Must(b.Chats.Start(t.Context(), promptTo(0, "Go", "s")))(t)
		Check(t, b.Chats.Decide(id, await(b, id, asks).Sides[0].Approval.ID, playground.AllowInChat))
		cancel(await(b, id, func(live playground.Live) bool { return live.Sides[0].CallID != 0 }).Sides[0].CallID)
		await(b, id, isIdle)
		turn := Must(b.Chats.Entries(id, 0))(t)[1].Turn
		Equal(t, fmt.Sprint(turn.End, " ", statesOf(turn.Calls)), "callCancelled [cancelled notRun]")
		Equal(t, len(provider.Requests()), i+1)
	}
}

func TestTheWindowIsToldOfAMissingModelInItsOwnWords(t *testing.T) {
	_, err := Open(t, Unlocked(t)).Chats.Start(t.Context(), promptTo(0, "Go"))
	Equal(t, fmt.Sprint(err), `the model "m" was removed or renamed: choose one below the prompt`)
}

func TestAStoppedReplyKeepsWhatHadCome(t *testing.T) {
	b := Open(t, Unlocked(t))
	b.AddScripted("m", model.Anthropic, modeltest.Turns(modeltest.Turn{Text: "So far", Hold: make(chan struct{})}))
	id := Must(b.Chats.Start(t.Context(), promptTo(0, "Go")))(t)
	await(b, id, func(live playground.Live) bool { return live.Sides[0].Text == "So far" })
	turn := Must(b.Restart().Chats.Entries(id, 0))(t)[1].Turn
	Equal(t, fmt.Sprint(turn.End, " ", turn.Reply.Message.Text), "stopped So far")
}

func TestEachSideHasItsOwnDescriptionsAndAskingAgainLeavesOutTheLastAnswer(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{})).Add(Stdio("other", mcptest.Options{}))
	before, after := b.AddScripted("m", model.OpenAI, modeltest.Turns(done)), b.AddScripted("n", model.Gemini, modeltest.Turns(modeltest.Turn{Text: "Other."}))
	prompt := promptTo(0, "First", "s", "other")
	prompt.Setup.Sides = append(prompt.Setup.Sides, playground.Side{Model: "n", Descriptions: []playground.Description{{Server: "s", Tool: "echo", Text: "Edited"}}})
	prompt.ChatID, _ = ask(b, prompt)
	prompt.Text = "Second"
	ask(b, prompt)
	prompt.Again = true
	ask(b, prompt)
	said := func(request model.Request) string {
		return fmt.Sprint(xslices.Map(request.Messages, func(message model.Message) string { return message.Text }))
	}
	Equal(t, said(before.Requests()[2]), "[First Done. Second]")
	Equal(t, said(after.Requests()[2]), "[First Other. Second]")
	Contains(t, fmt.Sprint(after.Requests()[0].Tools), "{s_echo Edited ", "{other_echo  ")
	Contains(t, fmt.Sprint(before.Requests()[0].Tools), "{s_echo  ")
	Equal(t, len(Must(b.Chats.Entries(prompt.ChatID, 0))(t)), 9)
}

func TestAChatWithAnUnrecordedServerIsNotStored(t *testing.T) {
	private := Stdio("private", mcptest.Options{})
	private.NoHistory = true
	b := Open(t, Unlocked(t)).Add(private)
	b.AddScripted("m", model.OpenAI, modeltest.Turns(modeltest.Call("echo", `{"said":"kettle"}`), done))
	id, _ := ask(b, promptTo(0, "A teapot", "private"))
	Equal(t, Must(b.Chats.Find("kettle", 5))(t)[0].ID, id)
	Contains(t, Must(b.Chats.Exchange(id, 2))(t).Request, "A teapot")
	b.NowhereStored("kettle", "teapot")

	kept, _ := ask(b, promptTo(0, "Hello"))
	_, err := b.Chats.Put(t.Context(), promptTo(kept, "More", "private"), playground.Face{})
	Contains(t, fmt.Sprint(err), "start a new chat")
}

func TestAModelCannotRepeatAWriteThatGotNoAnswer(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	provider := b.AddScripted("m", model.OpenAI, modeltest.Turns(modeltest.Call("exit", `{"code":1}`)))
	_, turns := ask(b, promptTo(0, "Go", "s"))
	Equal(t, fmt.Sprint(turns.Last().End, " ", statesOf(turns.Last().Calls)), "callCancelled [failed]")
	Equal(t, len(provider.Requests()), 1)
}
