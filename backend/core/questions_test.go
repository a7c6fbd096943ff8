package core_test

import (
	"context"
	"errors"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

const (
	form = `{"method":"elicitation/create","params":{"message":"Where?","requestedSchema":{"type":"object","properties":` +
		`{"city":{"type":"string","default":"Oslo"},"n":{"type":"number"},"pin":{"type":"string","format":"password"}}}}}`
	sampling = `{"method":"sampling/createMessage","params":{"maxTokens":9,"messages":[{"role":"user","content":{"type":"text","text":"Hi"}}]}}`
)

func TestEachAnswerReachesTheServer(t *testing.T) {
	cases := []struct {
		question string
		answer   pool.Answer
		want     string
	}{
		{form, pool.Answer{Action: pool.Accept, Content: `{"n":1.0}`}, `{"action":"accept","content":{"n":1.0}}`},
		{form, pool.Answer{Action: pool.Decline}, `{"action":"decline"}`},
		{form, pool.Answer{Action: pool.Cancel}, `{"action":"cancel"}`},
		{form, pool.Answer{Result: `{"action":"accept","content":{"n":2}}`}, `{"action":"accept","content":{"n":2,"city":"Oslo"}}`},
		{sampling, pool.Answer{Action: pool.Accept, Text: "Hello"},
			`{"role":"assistant","content":{"type":"text","text":"Hello"},"model":"patchbay-typed","stopReason":"endTurn"}`},
	}
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		for _, c := range cases {
			call := b.start("s", "ask", c.question)
			question := b.question()
			equal(t, question.CallID, call.ID)
			equal(t, errors.Is(b.Pool.Questions.Answer(question.ID, pool.Answer{Result: "{"}), reject.ErrInvalid), true)
			check(t, b.Pool.Questions.Answer(question.ID, c.answer))
			equal(t, errors.Is(b.Pool.Questions.Answer(question.ID, c.answer), reject.ErrNotFound), true)
			equal(t, textOf(t, must(call.Wait())(t)), c.want)
		}
	})
}

func TestDecliningSampling(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		call := b.start("s", "ask", sampling)
		check(t, b.Pool.Questions.Answer(b.question().ID, pool.Answer{Action: pool.Decline}))
		result := must(call.Wait())(t)
		if b.server("s").Info.Protocol == wire.Revision20260728 {
			equal(t, result.Outcome, wire.Cancelled)
		} else {
			equal(t, gjson.Get(textOf(t, result), "code").Int(), -1)
		}
	})
}

func TestAQuestionGoesWithItsCall(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		call := b.start("s", "ask", form)
		b.question()
		check(t, b.Pool.Cancel(call.ID))
		equal(t, must(call.Wait())(t).Outcome, wire.Cancelled)
		eventually(t, "the question is gone", func() bool { return len(b.Pool.Questions.Open()) == 0 })
	})
}

func TestAWithdrawnQuestionDisappearsUnanswered(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{Banner: []string{wire.Set(wire.Set(form, "id", `"own"`), "jsonrpc", `"2.0"`)}}))
	check(t, b.Pool.Connect(t.Context(), b.ref("s")))
	equal(t, b.question().CallID, 0)
	b.text("s", "write", lines(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"own"}}`, okReply))
	eventually(t, "the question is gone", func() bool { return len(b.Pool.Questions.Open()) == 0 })
	equal(t, len(b.seen("s", "")), 0)
}

func TestOtherRequestsAreAnsweredWithoutAPerson(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	equal(t, b.text("s", "ask", `{"method":"ping"}`), "{}")
	equal(t, gjson.Get(b.text("s", "ask", `{"method":"no/such"}`), "code").Int(), wire.CodeMethodNotFound)
}

func TestAnAskerGetsARoundsQuestionsInOrder(t *testing.T) {
	var asked []string
	b := open(t, func(o *core.Options) {
		o.Pool.Ask = func(_ context.Context, question pool.Question) (pool.Answer, error) {
			if asked = append(asked, question.Message()); len(asked) == 3 {
				return pool.Answer{}, context.Canceled
			}
			return pool.Answer{Action: pool.Decline}, nil
		}
	})
	ask := func(text string) string { return `{"method":"elicitation/create","params":{"message":"` + text + `"}}` }
	b.add(stdio("s", mcptest.Options{Revision: wire.Revision20260728, Replies: map[string][]string{
		"tools/call": {`"result":{"resultType":"input_required","inputRequests":{"z":` + ask("1") + `,"a":` + ask("2") + `,"m":` + ask("3") + `}}`},
	}}))
	equal(t, b.call("s", "any", "").Outcome, wire.Cancelled)
	equal(t, wire.Array(asked), "[1,2,3]")
}
