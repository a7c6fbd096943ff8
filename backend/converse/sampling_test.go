package converse_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/model"
	"patchbay/backend/modeltest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

const helloOnly = `{"messages":[{"role":"user","content":{"type":"text","text":"Hello"}}],"maxTokens":1000000}`

func samplingWith(params string) string {
	return wire.Object("method", `"sampling/createMessage"`, "params", params)
}

func TestASamplingRequestReachesEachAPIAndItsReplyTheServer(t *testing.T) {
	const password = "pw-7d41c9e0b3a85f26"
	const params = `{"systemPrompt":"Use ` + password + `","maxTokens":50,"temperature":0,"stopSequences":["END"],"toolChoice":{"mode":"required"},
		"tools":[{"name":"weather","description":"Sky","inputSchema":{"type":"object"}}],"messages":[
		{"role":"user","content":[{"type":"text","text":"Look"},{"type":"text","text":"here"},{"type":"image","mimeType":"image/png","data":"AAAA"}]},
		{"role":"assistant","content":{"type":"tool_use","id":"u1","name":"weather","input":{"t":1.0}}},
		{"role":"user","content":{"type":"tool_result","toolUseId":"u1","isError":true,"content":[{"type":"text","text":"No ` + password + `"}]}}]}`
	server := Stdio("s", mcptest.Options{})
	server.Env = append(server.Env, config.Pair{Name: "DB_PASSWORD", Value: "${SAMPLED_PASSWORD}"})
	t.Setenv("SAMPLED_PASSWORD", password)
	b := Open(t).Add(server)
	for _, api := range model.APIs {
		provider := modeltest.Start(t, api, modeltest.Turns(modeltest.Call("weather", `{"t":2.0}`)))
		call := b.Start("s", "ask", samplingWith(params))
		question := b.Question()
		sample := Must(b.Converse.Sampler(provider.Endpoint).Answer(t.Context(), question, nil))(t)

		seen := gjson.ParseBytes(Must(json.Marshal(provider.Requests()[0]))(t))
		Equal(t, seen.Get(`[MaxTokens,Temperature,Stop,ToolChoice,Tools.0.name]`).Raw, `[50,0,["END"],"required","weather"]`)
		Equal(t, seen.Get(`Messages.[0.text,0.media.0.base64,1.calls.0.arguments,2.results.0.name,2.results.0.isError]`).Raw,
			`["Look\nhere","AAAA","{\"t\":1.0}","weather",true]`)
		Contains(t, seen.Get("System").Str, "Use [masked:")
		Contains(t, seen.Get("Messages.2.results.0.text").Str, "No [masked:")

		Check(t, b.Pool.Questions.Answer(question.ID, sample.Answer))
		Equal(t, gjson.Get(TextOf(t, Must(call.Wait())(t)), "[model,stopReason,content.0.type,content.0.input]").Raw,
			`["scripted-small","toolUse","tool_use",{"t":2.0}]`)
	}
}

func TestOnlyAValidSampleIsGiven(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	withTool := wire.Set(helloOnly, "tools", `[{"name":"weather","inputSchema":{"type":"object"}}]`)
	halfCall := modeltest.Call("weather", `{"t":`)
	cutCall := halfCall
	cutCall.Ending = model.CutOff
	for _, c := range []struct {
		params string
		turn   modeltest.Turn
		want   string // the stop reason, or words of the error
	}{
		{helloOnly, modeltest.Turn{Text: "Hi"}, "endTurn"},
		{helloOnly, modeltest.Turn{Ending: model.Refused}, "refusal"},
		{withTool, cutCall, "maxTokens"},
		{withTool, halfCall, "not a JSON object"},
		{withTool, modeltest.Call("other", "{}"), "does not offer"},
		{helloOnly, modeltest.Turn{Status: 429}, "Rate limit"},
		{`{"messages":[]}`, modeltest.Turn{}, "no messages"},
		{`{"messages":[{"role":"system"}]}`, modeltest.Turn{}, `messages[0] has the role "system"`},
		{`{"messages":[{"role":"user","content":{"type":"video"}}]}`, modeltest.Turn{}, `"video"`},
		{`{"messages":[{"role":"user","content":{"type":"tool_result","toolUseId":"x"}}]}`, modeltest.Turn{}, "no tool_use"},
	} {
		question := pool.Question{Ref: b.Ref("s"), Kind: pool.SamplingQuestion, Params: gjson.Parse(c.params)}
		sample, err := b.Converse.Sampler(modeltest.StartLocal(t, modeltest.Turns(c.turn)).Endpoint).Answer(t.Context(), question, nil)
		if err != nil {
			Contains(t, err.Error(), c.want)
		} else {
			Equal(t, sample.Answer.StopReason, c.want)
		}
		Equal(t, len(sample.Answer.ToolUses), 0)
	}
}

func TestOneCallGetsOnlySoMuchOfAModel(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	provider := modeltest.StartLocal(t, modeltest.Turns(modeltest.Turn{Text: "Hi"}))
	sampler := b.Converse.Sampler(provider.Endpoint)
	question := pool.Question{Ref: b.Ref("s"), CallID: 1, Kind: pool.SamplingQuestion, Params: gjson.Parse(helloOnly)}
	for i := range 12 {
		_, err := sampler.Answer(t.Context(), question, nil)
		Equal(t, err == nil, i < 10)
	}
	Equal(t, len(provider.Requests()), 10)
	Equal(t, provider.Requests()[0].MaxTokens, 4096)
	question.CallID++
	Must(sampler.Answer(t.Context(), question, nil))(t)
}

func TestSamplingStopsWhenItsQuestionIsSettled(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	provider := modeltest.StartLocal(t, modeltest.Turns(modeltest.Turn{Text: "Hi", Hold: make(chan struct{})}))
	b.Start("s", "ask", samplingWith(helloOnly))
	err := b.Pool.Questions.WhileOpen(t.Context(), b.Question().ID, func(ctx context.Context, question pool.Question) error {
		decline := func(model.Delta) { _ = b.Pool.Questions.Answer(question.ID, pool.Answer{Action: pool.Decline}) }
		_, err := b.Converse.Sampler(provider.Endpoint).Answer(ctx, question, decline)
		return err
	})
	Equal(t, err, context.Canceled)
}
