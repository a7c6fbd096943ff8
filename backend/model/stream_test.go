package model_test

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"patchbay/backend/model"
	"patchbay/backend/modeltest"
)

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// chunks is a stream of Chat Completions with these deltas.
func chunks(deltas ...string) (stream string) {
	for _, delta := range deltas {
		stream += events(`{"choices":[{"delta":` + delta + `}]}`)
	}
	return stream
}

const stopped = "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n"

// serving answers every request with a body, in pieces of the given sizes.
func serving(t *testing.T, api model.API, body string, size func() int) model.Endpoint {
	kind := "text/event-stream; charset=utf-8"
	if strings.IndexAny(body, "{[<") == 0 {
		kind = "application/json"
	}
	return offline(t, api, func(*http.Request) (*http.Response, error) {
		rest := strings.NewReader(body)
		answer := response(200, kind, readerFunc(func(into []byte) (int, error) { return io.LimitReader(rest, int64(size())).Read(into) }))
		answer.Header.Set("Retry-After", "0")
		return answer, nil
	})
}

func whole() int { return 1 << 20 }

// Each is what a server sends, and what is made of it: reasoning|text|calls|ending, or the error.
var quirks = []struct {
	name       string
	api        model.API
	body, want string
}{
	{"no ids or indexes", "", chunks(`{"tool_calls":[{"function":{"name":"a","arguments":"{\"x\""}}]}`, `{"tool_calls":[{"function":{"arguments":":1}"}}]}`,
		`{"tool_calls":[{"function":{"name":"a","arguments":"{}"}},{"function":{"name":"b"}}]}`) + stopped, `||[{call_1 a {"x":1}} {call_2 a {}} {call_3 b {}}]|callsTools`},
	{"every index 0", "", chunks(`{"tool_calls":[{"index":0,"id":"p","function":{"name":"a","arguments":{"x":1}}}]}`,
		`{"tool_calls":[{"index":0,"id":"q","function":{"name":"a","arguments":""}}]}`) + stopped, `||[{p a {"x":1}} {q a {}}]|callsTools`},
	{"interleaved, with one id and repeated names", "", chunks(`{"tool_calls":[{"index":0,"id":"p","function":{"name":"a","arguments":"{\"x\":"}},{"index":1,"id":"p","function":{"name":"b","arguments":"{"}}]}`,
		`{"tool_calls":[{"index":0,"function":{"name":"a","arguments":"{}}"}},{"index":1,"function":{"name":"","arguments":"}"}}]}`) + stopped, `||[{p a {"x":{}}} {call_2 b {}}]|callsTools`},
	{"cut off before the arguments", "", events(`{"choices":[{"delta":{"tool_calls":[{"id":"p","function":{"name":"a"}}]},"finish_reason":"length"}]}`), `||[{p a }]|cutOff`},
	{"not streamed", "", `{"choices":[{"message":{"reasoning":"hm","content":"é","tool_calls":[{"id":"p","function":{"name":"a","arguments":"{}"}}]}}]}`, `hm|é|[{p a {}}]|callsTools`},
	{"comments, nulls and no reason", "", ": OPENROUTER PROCESSING\n\n" + chunks(`{"content":null,"reasoning":"hm","tool_calls":null}`, `{"content":"é"}`) + "data: [DONE]", `hm|é|[]|finished`},
	{"a refusal", "", chunks(`{"refusal":"No."}`) + stopped, `|No.|[]|refused`},
	{"events after the end", "", chunks(`{"content":"a"}`) + stopped + chunks(`{"content":"b"}`), `|a|[]|finished`},
	{"no finish", "", chunks(`{"content":"a"}`) + `data: {"choi`, "the reply broke off: the stream ended with no reason to finish"},
	{"not JSON", "", chunks(`{"content":"a"}`, `{`) + stopped, "the stream has an event that is not JSON"},
	{"llama.cpp's error field", "", `error: {"code":400,"message":"too long"}` + "\n\ndata: [DONE]\n\n", "the provider reported an error: too long"},
	{"an error with status 200", "", `{"error":"Unexpected endpoint or method."}`, "the provider reported an error: Unexpected endpoint or method."},
	{"a web page", "", `<html></html>`, "the answer is not a model's reply"},
	{"not streamed", model.Anthropic, `{"type":"message","content":[{"type":"text","text":"a"},{"type":"tool_use","id":"p","name":"a","input":{"x":1}}],"stop_reason":"tool_use"}`, `|a|[{p a {"x":1}}]|callsTools`},
	{"a new kind of event", model.Anthropic, events(`{"type":"novelty"}`, `{"type":"message_delta","delta":{"stop_reason":"stop_sequence"}}`), `||[]|stopSequence`},
	{"no finish", model.Anthropic, events(`{"type":"content_block_start","content_block":{"type":"text","text":"a"}}`), "the reply broke off: the stream ended with no reason to finish"},
	{"a list", model.Gemini, `[{"candidates":[{"content":{"parts":[{"text":"a"}]}}]},{"candidates":[{"finishReason":"STOP"}]}]`, `|a|[]|finished`},
	{"a blocked prompt", model.Gemini, events(`{"promptFeedback":{"blockReason":"SAFETY"}}`), `||[]|refused`},
	{"a malformed call, unquoted", model.Gemini, events(`{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`), "the model stopped with MALFORMED_FUNCTION_CALL"},
}

func TestServersQuirks(t *testing.T) {
	for _, quirk := range quirks {
		t.Run(quirk.name, func(t *testing.T) {
			reply, err := serving(t, cmp.Or(quirk.api, model.OpenAI), quirk.body, whole).Ask(t.Context(), hello, nil)
			got := fmt.Sprintf("%s|%s|%v|%s", reply.Message.Reasoning, reply.Message.Text, reply.Message.Calls, reply.Ending)
			if err != nil {
				got = err.Error()
			}
			equal(t, got, quirk.want)
		})
	}
}

func TestWhatIsSignedGoesBackUnchanged(t *testing.T) {
	for _, test := range []struct {
		api   model.API
		body  string
		usage model.Usage
		sent  []string
	}{
		{model.OpenAI, chunks(
			`{"reasoning_details":[{"type":"reasoning.text","text":"a ","index":0}]}`, `{"reasoning_details":[{"type":"reasoning.text","text":"b","signature":"S","index":0}]}`,
			`{"tool_calls":[{"id":"p","function":{"name":"a"},"extra_content":{"google":{"thought_signature":"G"}}}]}`,
		) + events(`{"usage":{"prompt_tokens":5,"completion_tokens":2,"total_tokens":9}}`) + stopped, model.Usage{Input: 5, Output: 4},
			[]string{`"reasoning_details":[{"type":"reasoning.text","text":"a b","index":0,"signature":"S"}]`, `"extra_content":{"google":{"thought_signature":"G"}}`}},
		{model.Anthropic, events(
			`{"type":"message_start","message":{"usage":{"input_tokens":1,"cache_read_input_tokens":4}}}`,
			`{"type":"content_block_start","index":0,"content_block":{"type":"redacted_thinking","data":"R"}}`, `{"type":"content_block_stop","index":0}`,
			`{"type":"content_block_start","index":1,"content_block":{"type":"thinking","thinking":""}}`,
			`{"type":"content_block_delta","index":1,"delta":{"type":"signature_delta","signature":"S"}}`, `{"type":"content_block_stop","index":1}`,
			`{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"p","name":"a","input":{}}}`, `{"type":"content_block_stop","index":2}`,
			`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":4}}`,
		), model.Usage{Input: 5, Output: 4},
			[]string{`[{"type":"redacted_thinking","data":"R"},{"type":"thinking","thinking":"","signature":"S"},{"type":"tool_use","id":"p","name":"a","input":{}}]`}},
		{model.Gemini, events(`{"candidates":[{"content":{"parts":[{"text":"t","thoughtSignature":"T"},{"functionCall":{"id":"p","name":"a"},"thoughtSignature":"S"},{"functionCall":{"name":"b"}}]},` +
			`"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":5,"candidatesTokenCount":1,"thoughtsTokenCount":3}}`), model.Usage{Input: 5, Output: 4},
			[]string{
				`[{"text":"t","thoughtSignature":"T"},{"functionCall":{"id":"p","name":"a","args":{}},"thoughtSignature":"S"},{"functionCall":{"name":"b","args":{}}}]`,
				`{"functionResponse":{"id":"p","name":"a"`, `{"functionResponse":{"name":"b"`,
			}},
	} {
		endpoint := serving(t, test.api, test.body, whole)
		reply := ask(t, endpoint, hello)
		equal(t, reply.Usage, test.usage)
		next := ask(t, endpoint, answered(hello, reply.Message))
		contains(t, next.Exchange.Request, test.sent...)
		if next.Message.Calls[0].ID == reply.Message.Calls[0].ID {
			t.Errorf("%s: two calls of a conversation have one id", test.api)
		}
	}
}

func TestAnySplitOfAStreamGivesTheSameReply(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	holds := func(t *testing.T, api model.API, body string) {
		read := func(body string, size func() int) []any {
			var deltas []model.Delta
			reply, err := serving(t, api, body, size).Ask(t.Context(), hello, func(delta model.Delta) { deltas = append(deltas, delta) })
			return []any{reply.Message, reply.Ending, reply.Usage, reply.Model, deltas, fmt.Sprint(err)}
		}
		want := read(body, whole)
		for round := range 30 {
			lineEnd := []string{"\n", "\r\n"}[round%2]
			equal(t, read(strings.ReplaceAll(body, "\n", lineEnd), func() int { return 1 + random.IntN(1+round/2*round) }), want)
		}
	}
	eachAPI(t, func(t *testing.T, api model.API) {
		turn := modeltest.Turn{Reasoning: "思考 \n\n", Text: "é 🙂 \r\n data: [DONE]", Calls: []model.ToolCall{{Name: "a", Arguments: `{"x":"🙂"}`}, {Name: "b"}}}
		reply := ask(t, modeltest.Start(t, api, modeltest.Turns(turn)).Endpoint, hello)
		equal(t, reply.Message.Text, turn.Text)
		holds(t, api, reply.Exchange.Response)
	})
	for _, quirk := range quirks {
		t.Run(quirk.name, func(t *testing.T) { holds(t, cmp.Or(quirk.api, model.OpenAI), quirk.body) })
	}
}
