package pool_test

import (
	"context"
	"errors"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

func TestEachAnswerReachesTheServer(t *testing.T) {
	cases := []struct {
		question string
		answer   pool.Answer
		want     string
	}{
		{Form, pool.Answer{Action: pool.Accept, Content: `{"n":1.0}`}, `{"action":"accept","content":{"n":1.0}}`},
		{Form, pool.Answer{Action: pool.Decline}, `{"action":"decline"}`},
		{Form, pool.Answer{Action: pool.Cancel}, `{"action":"cancel"}`},
		{Form, pool.Answer{Result: `{"action":"accept","content":{"n":2}}`}, `{"action":"accept","content":{"n":2,"city":"Oslo"}}`},
		{Sampling, pool.Answer{Action: pool.Accept, Text: "Hello"},
			`{"role":"assistant","content":{"type":"text","text":"Hello"},"model":"patchbay-typed","stopReason":"endTurn"}`},
	}
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		for _, c := range cases {
			call := b.Start("s", "ask", c.question)
			question := b.Question()
			Equal(t, question.CallID, call.ID)
			Equal(t, errors.Is(b.Pool.Questions.Answer(question.ID, pool.Answer{Result: "{"}), reject.ErrInvalid), true)
			Check(t, b.Pool.Questions.Answer(question.ID, c.answer))
			Equal(t, errors.Is(b.Pool.Questions.Answer(question.ID, c.answer), reject.ErrNotFound), true)
			Equal(t, TextOf(t, Must(call.Wait())(t)), c.want)
		}
	})
}

func TestDecliningSampling(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		call := b.Start("s", "ask", Sampling)
		Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Decline}))
		result := Must(call.Wait())(t)
		if b.Server("s").Info.Protocol == wire.Revision20260728 {
			Equal(t, result.Outcome, wire.Cancelled)
			Equal(t, result.Declined, true)
			Equal(t, Must(b.Pool.StoredCall(call.ID))(t).Declined, true)
		} else {
			Equal(t, gjson.Get(TextOf(t, result), "code").Int(), -1)
		}
	})
}

func TestAQuestionGoesWithItsCall(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		call := b.Start("s", "ask", Form)
		b.Question()
		Check(t, b.Pool.Cancel(call.ID))
		Equal(t, Must(call.Wait())(t).Outcome, wire.Cancelled)
		Eventually(t, "the question is gone", func() bool { return len(b.Pool.Questions.Open()) == 0 })
	})
}

func TestAWithdrawnQuestionDisappearsUnanswered(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{Banner: []string{wire.Set(wire.Set(Form, "id", `"own"`), "jsonrpc", `"2.0"`)}}))
	Check(t, b.Pool.Connect(t.Context(), b.Ref("s")))
	Equal(t, b.Question().CallID, 0)
	b.Text("s", "write", Lines(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"own"}}`, OKReply))
	Eventually(t, "the question is gone", func() bool { return len(b.Pool.Questions.Open()) == 0 })
	Equal(t, len(b.Seen("s", "")), 0)
}

func TestOtherRequestsAreAnsweredWithoutAPerson(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	Equal(t, b.Text("s", "ask", `{"method":"ping"}`), "{}")
	Equal(t, gjson.Get(b.Text("s", "ask", `{"method":"no/such"}`), "code").Int(), wire.CodeMethodNotFound)
}

func TestAnAskerGetsARoundsQuestionsInOrder(t *testing.T) {
	var asked []string
	b := Open(t, func(o *core.Options) {
		o.Pool.Ask = func(_ context.Context, question pool.Question) (pool.Answer, error) {
			if asked = append(asked, question.Message()); len(asked) == 3 {
				return pool.Answer{}, context.Canceled
			}
			return pool.Answer{Action: pool.Decline}, nil
		}
	})
	ask := func(text string) string { return `{"method":"elicitation/create","params":{"message":"` + text + `"}}` }
	b.Add(Stdio("s", mcptest.Options{Revision: wire.Revision20260728, Replies: map[string][]string{
		"tools/call": {`"result":{"resultType":"input_required","inputRequests":{"z":` + ask("1") + `,"a":` + ask("2") + `,"m":` + ask("3") + `}}`},
	}}))
	Equal(t, b.Call("s", "any", "").Outcome, wire.Cancelled)
	Equal(t, wire.Array(asked), "[1,2,3]")
}

const visit = `{"mode":"url","message":"Sign in","elicitationId":"e1","url":"https://xn--pple-43d.example/login"}`

func TestAURLQuestionShowsItsDomain(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		call := b.Start("s", "ask", `{"method":"elicitation/create","params":`+visit+`}`)
		question := b.Question()
		Equal(t, question.Link().Domain, "xn--pple-43d.example")
		Contains(t, question.Link().Warning, "Punycode")
		Equal(t, question.Confirms, b.Server("s").Info.Protocol == wire.Revision20260728)
		Check(t, b.Pool.Questions.Answer(question.ID, pool.Answer{Action: pool.Accept}))
		Equal(t, TextOf(t, Must(call.Wait())(t)), `{"action":"accept"}`)
	})
}

func TestARequiredVisitEndsByNotificationOrByThePerson(t *testing.T) {
	options := mcptest.Options{Replies: map[string][]string{wire.GetPrompt: {
		`"error":{"code":-32042,"message":"Visit","data":{"elicitations":[` + visit + `]}}`, `"result":` + FinalResult,
	}}}
	ways := map[pool.Action]wire.Outcome{"notified": wire.OK, pool.Accept: wire.OK, pool.Cancel: wire.RPCError}
	for way, want := range ways {
		b := Open(t).Add(Stdio("s", options))
		call := Must(b.StartCall(t.Context(), pool.Request{Server: "s", Method: wire.GetPrompt, Name: "p"}))(t)
		if question := b.Question(); way == "notified" {
			b.Text("s", "push", `{"line":{"jsonrpc":"2.0","method":"notifications/elicitation/complete","params":{"elicitationId":"e1"}}}`)
		} else {
			Check(t, b.Pool.Questions.Answer(question.ID, pool.Answer{Action: way}))
		}
		Equal(t, Must(call.Wait())(t).Outcome, want)
		Equal(t, len(b.Pool.Questions.Open()), 0)
	}
}

func TestSamplingWithTools(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		call := b.Start("s", "ask", `{"method":"sampling/createMessage","params":{"messages":[],"tools":[{"name":"weather","inputSchema":{}}]}}`)
		question := b.Question()
		Equal(t, question.Tools().Definitions[0].Name, "weather")
		Check(t, b.Pool.Questions.Answer(question.ID, pool.Answer{Action: pool.Accept, ToolUses: []pool.ToolUse{{Name: "weather", Input: `{"t":1.0}`}}}))
		Equal(t, gjson.Get(TextOf(t, Must(call.Wait())(t)), "[stopReason,content.0.type,content.0.input]").Raw, `["toolUse","tool_use",{"t":1.0}]`)
	})
}
