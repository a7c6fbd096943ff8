package model_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"patchbay/backend/model"
	"patchbay/backend/modeltest"
)

// Its layout, order, large number and escapes would not outlast a decoder.
const oddSchema = "{ \"type\": \"object\",\n \"properties\": {\"z\": {\"maximum\": 9007199254740993, \"default\": 1.0}, \"a\": {\"pattern\": \"<\\u00e9>\"}}, \"x-own\": true}"

var hello = model.Request{Messages: []model.Message{{Role: model.User, Text: "Hello"}}}

func eachAPI(t *testing.T, test func(*testing.T, model.API)) {
	for _, api := range model.APIs {
		t.Run(string(api), func(t *testing.T) { test(t, api) })
	}
}

func ask(t *testing.T, endpoint model.Endpoint, request model.Request) model.Reply {
	t.Helper()
	reply, err := endpoint.Ask(t.Context(), request, nil)
	if err != nil {
		t.Fatalf("%v\n%s", err, reply.Exchange.Request)
	}
	return reply
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %s", part, text)
		}
	}
}

// answered returns the conversation after a reply, with a result for each call, of which the second is an error.
func answered(request model.Request, reply model.Message) model.Request {
	results := model.Message{Role: model.User}
	for i, call := range reply.Calls {
		results.Results = append(results.Results, model.ToolResult{CallID: call.ID, Name: call.Name, Text: "from " + call.Name, IsError: i == 1})
	}
	request.Messages = append(slices.Clone(request.Messages), reply, results)
	return request
}

func TestAConversationWithParallelCalls(t *testing.T) {
	eachAPI(t, func(t *testing.T, api model.API) {
		calls := []model.ToolCall{{Name: "add", Arguments: `{"z":9007199254740993,"a":"é"}`}, {Name: "now"}}
		provider := modeltest.Start(t, api, modeltest.Turns(
			modeltest.Turn{Reasoning: "Two tools fit.", Text: "Let me see.", Calls: calls, Usage: model.Usage{Input: 30, Output: 12}},
			modeltest.Turn{Text: "Done."},
		))
		request := model.Request{
			System:     "Be brief.",
			Messages:   []model.Message{{Role: model.User, Text: "Add <these>", Media: []model.Media{{MimeType: "image/png", Base64: "AAAA"}}}},
			Tools:      []model.Tool{{Name: "add", Description: "Adds.", Schema: oddSchema}, {Name: "now", Schema: `{"type":"object"}`}},
			ToolChoice: model.MustCall, MaxTokens: 99, Temperature: new(0.0), Stop: []string{"END"},
		}
		var deltas []model.Delta
		reply, err := provider.Endpoint.Ask(t.Context(), request, func(delta model.Delta) { deltas = append(deltas, delta) })
		if err != nil || len(reply.Message.Calls) != 2 {
			t.Fatal(reply, err)
		}
		equal(t, provider.Requests()[0], request)
		equal(t, deltas, []model.Delta{{Reasoning: "Two "}, {Reasoning: "tools "}, {Reasoning: "fit."}, {Text: "Let "}, {Text: "me "}, {Text: "see."}})
		equal(t, []any{reply.Message.Text, reply.Message.Reasoning, reply.Ending, reply.Usage, reply.Model, reply.Message.SignedBy},
			[]any{"Let me see.", "Two tools fit.", model.CallsTools, model.Usage{Input: 30, Output: 12}, modeltest.ID, api})
		equal(t, []string{reply.Message.Calls[0].Arguments, reply.Message.Calls[1].Arguments}, []string{calls[0].Arguments, "{}"})
		contains(t, reply.Exchange.Request, oddSchema)
		contains(t, reply.Exchange.Response, "data: ", "see.")

		last := ask(t, provider.Endpoint, answered(request, reply.Message))
		equal(t, []any{last.Message.Text, last.Ending}, []any{"Done.", model.Finished})
		contains(t, last.Exchange.Request, map[model.API]string{
			model.OpenAI: `"reasoning_content":"Two tools fit."`, model.Anthropic: `"signature":"c2ln`, model.Gemini: `"thoughtSignature":"c2ln`,
		}[api])
		results := provider.Requests()[1].Messages[2].Results
		equal(t, []any{results[0].Text, results[0].IsError, results[1].Name, results[1].IsError}, []any{"from add", false, "now", true})

		// Another API can take the conversation over, and is sent nothing that this one signed.
		for _, other := range model.APIs {
			sent := ask(t, modeltest.Start(t, other, modeltest.Turns(modeltest.Turn{})).Endpoint, answered(request, reply.Message)).Exchange.Request
			equal(t, strings.Contains(sent, "c2ln") || strings.Contains(sent, "Two tools"), other == api)
		}
	})
}

func TestASlipInTheHistoryDoesNotEndTheConversation(t *testing.T) {
	eachAPI(t, func(t *testing.T, api model.API) {
		provider := modeltest.Start(t, api, modeltest.Turns(modeltest.Call("add", `{"a": 1,`), modeltest.Turn{}))
		reply := ask(t, provider.Endpoint, hello)
		equal(t, reply.Message.Calls[0].Name, "add")
		contains(t, reply.Message.Calls[0].Arguments, `{"a": 1,`)

		request := answered(hello, reply.Message)
		empty := ask(t, provider.Endpoint, request)
		equal(t, provider.Requests()[1].Messages[1].Calls[0].Arguments, "{}")
		request.Messages = append(request.Messages, empty.Message, hello.Messages[0])
		equal(t, ask(t, provider.Endpoint, request).Ending, model.Finished)
	})
}

func TestEndingsAndEstimates(t *testing.T) {
	eachAPI(t, func(t *testing.T, api model.API) {
		for _, ending := range []model.Ending{model.CutOff, model.Refused} {
			turn := modeltest.Turn{Text: "one two three", Ending: ending, Usage: model.Usage{IsEstimated: true}}
			reply := ask(t, modeltest.Start(t, api, modeltest.Turns(turn)).Endpoint, hello)
			equal(t, []any{reply.Ending, reply.Usage}, []any{ending, model.Usage{Input: 1, Output: 3, IsEstimated: true}})
		}
	})
}

func TestStoppingKeepsWhatArrived(t *testing.T) {
	eachAPI(t, func(t *testing.T, api model.API) {
		provider := modeltest.Start(t, api, modeltest.Turns(modeltest.Turn{Text: "Well", Hold: make(chan struct{})}))
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		reply, err := provider.Endpoint.Ask(ctx, hello, func(model.Delta) { stop() })
		equal(t, []any{errors.Is(err, context.Canceled), reply.Message.Text, reply.Ending}, []any{true, "Well", model.Ending("")})
		contains(t, reply.Exchange.Response, "Well")
	})
}

func TestModelsAreListedAcrossPages(t *testing.T) {
	eachAPI(t, func(t *testing.T, api model.API) {
		endpoint := modeltest.Start(t, api, nil).Endpoint
		endpoint.URL += "/"
		endpoint.Key += "\n"
		ids, err := endpoint.Models(t.Context())
		equal(t, []any{ids, err}, []any{[]string{modeltest.ID, modeltest.OtherID}, nil})
	})
}
