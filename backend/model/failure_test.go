package model_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"patchbay/backend/model"
	"patchbay/backend/modeltest"
	"patchbay/backend/wire"
)

func failing(t *testing.T, endpoint model.Endpoint, request model.Request) (model.Reply, *wire.Failure) {
	t.Helper()
	reply, err := endpoint.Ask(t.Context(), request, nil)
	failure, ok := errors.AsType[*wire.Failure](err)
	if !ok || failure.Hint == "" {
		t.Fatalf("want a failure with a hint, got %#v", err)
	}
	return reply, failure
}

// network answers requests in memory, so that nothing is contacted and a test's clock can be a fake one.
type network func(*http.Request) (*http.Response, error)

func (n network) RoundTrip(request *http.Request) (*http.Response, error) { return n(request) }

func offline(t *testing.T, api model.API, answer network) model.Endpoint {
	model.UseTransport(t, answer)
	return model.Endpoint{API: api, URL: "http://model.invalid/v1", ID: "m"}
}

func response(status int, contentType string, body io.Reader) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {contentType}}, Body: io.NopCloser(body)}
}

func TestAWrongKeyIsNamedButNeverShown(t *testing.T) {
	eachAPI(t, func(t *testing.T, api model.API) {
		endpoint := modeltest.Start(t, api, modeltest.Turns(modeltest.Turn{Status: 403, Error: "No access for " + modeltest.Key})).Endpoint
		endpoint.URL = strings.Replace(endpoint.URL, "://", "://me:hunter2@", 1) + "?key=in-the-query"
		reply, failure := failing(t, endpoint, hello)
		equal(t, failure.Message, "the provider answered 403 Forbidden: No access for [masked:key]")
		for _, hidden := range []string{modeltest.Key, "hunter2", "in-the-query"} {
			equal(t, strings.Contains(fmt.Sprintf("%+v %+v", *failure, reply), hidden), false)
		}

		endpoint.Key = "another-key"
		reply, failure = failing(t, endpoint, hello)
		equal(t, []any{failure.Stage, failure.Status, reply.Retries}, []any{wire.StageHTTP, 401, 0})
		contains(t, failure.Hint, "Check the key")

		endpoint.Key = ""
		_, err := endpoint.Models(t.Context())
		contains(t, wire.AsFailure(err, "").Hint, "wants a key")
	})
}

func TestAStandInForAKeyChangesNoText(t *testing.T) {
	endpoint := modeltest.StartLocal(t, modeltest.Turns(modeltest.Turn{Text: "ollama"})).Endpoint
	endpoint.Key = "ollama"
	contains(t, ask(t, endpoint, hello).Exchange.Response, `"ollama"`)
}

func TestOnlyWhatMayPassIsAskedAgain(t *testing.T) {
	eachAPI(t, func(t *testing.T, api model.API) {
		provider := modeltest.Start(t, api, modeltest.Turns(
			modeltest.Turn{Status: 429}, modeltest.Turn{Error: "Overloaded"}, modeltest.Turn{Break: true}, modeltest.Turn{Text: "Hi"},
			modeltest.Turn{Text: "Half", Break: true}, modeltest.Turn{Text: "Half", Error: "Overloaded"},
			modeltest.Turn{Status: 429, RetryAfter: "3600"}, modeltest.Turn{Status: 529},
		))
		var waits []string
		reply, err := provider.Endpoint.Ask(t.Context(), hello, func(delta model.Delta) { waits = append(waits, delta.Waiting) })
		equal(t, []any{err, reply.Retries, reply.Message.Text}, []any{nil, 3, "Hi"})
		equal(t, waits, []string{
			"the provider answered 429 Too Many Requests; asking again in 0s", "the provider reported an error; asking again in 0s", "the reply broke off; asking again in 0s", "",
		})

		for _, want := range []string{"the reply broke off: unexpected EOF", "the provider reported an error: Overloaded"} {
			reply, failure := failing(t, provider.Endpoint, hello)
			equal(t, []any{failure.Message, reply.Message.Text, reply.Retries}, []any{want, "Half", 0})
		}
		_, failure := failing(t, provider.Endpoint, hello)
		contains(t, failure.Hint, "again in 1h")
		reply, failure = failing(t, provider.Endpoint, hello)
		equal(t, []any{failure.Status, reply.Retries, len(provider.Requests())}, []any{529, 3, 11})
	})
}

func TestVendorsErrors(t *testing.T) {
	for _, test := range []struct {
		status            int
		body, words, hint string
	}{
		{429, `{"error":{"message":"You exceeded your current quota","type":"insufficient_quota","code":"insufficient_quota"}}`, "current quota", "used up"},
		{429, `[{"error":{"code":429,"message":"Quota","details":[{"violations":[{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]},{"retryDelay":"3s"}]}}]`, "Quota", "used up"},
		{400, `{"type":"error","error":{"type":"invalid_request_error","message":"Your credit balance is too low"}}`, "too low", "used up"},
		{429, `{"error":{"message":"Request too large for gpt-4o on tokens per min (TPM)","code":"rate_limit_exceeded"}}`, "TPM", "fewer tools"},
		{400, `{"error":{"code":400,"message":"API key not valid.","details":[{"reason":"API_KEY_INVALID"}]}}`, "not valid", "Check the key"},
		{500, `{"error":{"code":500,"message":"tools param requires --jinja flag"}}`, "--jinja", "can call tools"},
		{400, `{"object":"error","message":"This model's maximum context length is 4096 tokens."}`, "4096", "larger context"},
		{404, `{"error":"model 'x' not found"}`, "'x' not found", "model's id"},
		{404, "404 page not found\n", "page not found", "/v1"},
		{400, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"the real cause\"}}"}}}`, "the real cause", "provider's words"},
	} {
		provider := modeltest.Start(t, model.OpenAI, modeltest.Turns(modeltest.Turn{Status: test.status, Body: test.body}))
		reply, failure := failing(t, provider.Endpoint, hello)
		contains(t, failure.Message, test.words)
		contains(t, failure.Hint, test.hint)
		equal(t, []any{reply.Retries, reply.Exchange.Response}, []any{0, test.body})
	}
}

func TestARefusedToolIsNamedWithThePathInItsSchema(t *testing.T) {
	request := hello
	request.Tools = []model.Tool{{Name: "first"}, {Name: "tag", Schema: `{"type":"object","properties":{"id":{},"a b":{"anyOf":[{},{"type":"array"}]},"7":{}}}`}}
	refuse := func(words string) *wire.Failure {
		_, failure := failing(t, modeltest.StartLocal(t, modeltest.Turns(modeltest.Turn{Status: 400, Error: words})).Endpoint, request)
		contains(t, failure.Message, words)
		return failure
	}
	for words, path := range map[string]string{
		`Invalid schema for function 'tag': In context=('properties', 'a b', 'anyOf', '1'), array schema missing items.`:                          `.properties["a b"].anyOf[1]`,
		`Invalid schema for function 'tag': In context=('properties', '7'), schema must have a 'type' key.`:                                       `.properties["7"]`,
		`Invalid schema for function 'tag': In context=(), 'required' is required to be supplied.`:                                                `.`,
		`Invalid 'tools[1].function.description': string too long.`:                                                                               ``,
		`Invalid type for 'tools[1].function.parameters': expected an object.`:                                                                    `.`,
		`tools.1.custom.input_schema: JSON schema is invalid.`:                                                                                    `.`,
		`tools.1.custom.input_schema.properties: Property keys should match pattern`:                                                              `.properties`,
		`tools.1.custom.name: String should match pattern`:                                                                                        ``,
		`* GenerateContentRequest.tools[0].function_declarations[1].parameters.properties[a b].any_of[1].items: missing field.`:                   `.properties["a b"].anyOf[1].items`,
		`Invalid JSON payload received. Unknown name "const" at 'tools[0].function_declarations[1].parameters.properties[0].value': Cannot find.`: `.properties.id.const`,
		`* GenerateContentRequest.tools[0].function_declarations[1].parameters_json_schema: must be an object.`:                                   `.`,
	} {
		failure := refuse(words)
		blamed, _ := errors.AsType[*model.ToolRefusal](failure)
		equal(t, blamed, &model.ToolRefusal{Tool: "tag", Path: path})
		contains(t, failure.Message, `refused the tool "tag"`, path)
	}
	for _, words := range []string{"tools.9.custom.name: wrong", "GenerateContentRequest.tools[0].tool_type: required", "tools: Tool names must be unique."} {
		equal(t, refuse(words).Cause, nil)
	}
}

func TestARequestIsAdaptedToWhatAModelTakes(t *testing.T) {
	provider := modeltest.StartLocal(t, modeltest.Turns(
		modeltest.Turn{Status: 400, Error: "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."},
		modeltest.Turn{Status: 400, Error: "Unsupported value: 'temperature' does not support 0 with this model."},
		modeltest.Turn{Status: 422, Body: `{"detail":[{"type":"extra_forbidden","loc":["body","stream_options"]}]}`},
		modeltest.Turn{Text: "Hi"},
	))
	request := hello
	request.MaxTokens, request.Temperature = 5, new(0.0)
	equal(t, ask(t, provider.Endpoint, request).Exchange.Request,
		`{"model":"scripted-small","messages":[{"role":"user","content":"Hello"}],"max_completion_tokens":5,"stream":true}`)
	contains(t, ask(t, provider.Endpoint, request).Exchange.Request, `"max_tokens":5,"temperature":0,`)
}

func TestTheStageOfAnUnreachableProvider(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	_, failure := failing(t, model.Endpoint{API: model.OpenAI, URL: untrusted.URL, ID: "m"}, hello)
	equal(t, []any{failure.Stage, strings.Contains(failure.Hint, "--ca-file")}, []any{wire.StageTLS, false})

	for stage, err := range map[wire.Stage]error{wire.StageDNS: &net.DNSError{Err: "no such host"}, wire.StageConnect: &net.OpError{Op: "dial", Err: errors.New("refused")}} {
		reply, failure := failing(t, offline(t, model.OpenAI, func(*http.Request) (*http.Response, error) { return nil, err }), hello)
		equal(t, []any{failure.Stage, reply.Retries}, []any{stage, 0})
	}
}

func TestWhatCannotBeSentIsRefusedFirst(t *testing.T) {
	good := offline(t, model.Anthropic, func(*http.Request) (*http.Response, error) { return nil, errors.New("it was sent") })
	for words, spoil := range map[string]func(*model.Endpoint, *model.Request){
		"no API named": func(e *model.Endpoint, _ *model.Request) { e.API = "other" },
		"http://":      func(e *model.Endpoint, _ *model.Request) { e.URL = "model.invalid:1/v1" },
		"line break":   func(e *model.Endpoint, _ *model.Request) { e.Key = "a\nb" },
		"no model":     func(e *model.Endpoint, _ *model.Request) { e.ID = "" },
		`tool "x"`:     func(_ *model.Endpoint, r *model.Request) { r.Tools = []model.Tool{{Name: "x", Schema: "{"}} },
		"no audio/wav": func(_ *model.Endpoint, r *model.Request) {
			r.Messages = []model.Message{{Role: model.User, Media: []model.Media{{MimeType: "audio/wav"}}}}
		},
	} {
		endpoint, request := good, hello
		spoil(&endpoint, &request)
		_, failure := failing(t, endpoint, request)
		equal(t, failure.Stage, wire.StageSettings)
		contains(t, failure.Message, words)
	}
}

func TestTheKeyFollowsNoRedirectElsewhere(t *testing.T) {
	elsewhere := modeltest.Start(t, model.Anthropic, modeltest.Turns(modeltest.Turn{}))
	redirector := httptest.NewServer(http.RedirectHandler(elsewhere.Endpoint.URL+"/messages", http.StatusTemporaryRedirect))
	defer redirector.Close()
	endpoint := elsewhere.Endpoint
	endpoint.URL = redirector.URL
	_, failure := failing(t, endpoint, hello)
	contains(t, failure.Message, "a redirect to "+elsewhere.Endpoint.URL)
	equal(t, len(elsewhere.Requests()), 0)
}

func TestPausesAreThoseAskedForOrGrow(t *testing.T) {
	for _, test := range []struct {
		header, value, body string
		least, most         time.Duration // of the three together
	}{
		{"Retry-After", "20", "", time.Minute, time.Minute},
		{"Retry-After-Ms", "250", "", 750 * time.Millisecond, 750 * time.Millisecond},
		{"Retry-After", "Sat, 01 Jan 2000 00:00:30 GMT", "", 30 * time.Second, 30 * time.Second}, // the fake clock starts that midnight
		{"Retry-After", "", `{"error":{"details":[{"links":[]},{"retryDelay":"7s"}]}}`, 21 * time.Second, 21 * time.Second},
		{"Retry-After", "soon", "", 2500 * time.Millisecond, 3500 * time.Millisecond},
		{"X-Should-Retry", "false", "", 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			endpoint := offline(t, model.Gemini, func(*http.Request) (*http.Response, error) {
				refusal := response(429, "application/json", strings.NewReader(test.body))
				refusal.Header.Set(test.header, test.value)
				return refusal, nil
			})
			started := time.Now()
			_, failure := failing(t, endpoint, hello)
			equal(t, failure.Status, 429)
			if waited := time.Since(started); waited < test.least || waited > test.most {
				t.Errorf("%+v: waited %s", test, waited)
			}
		})
	}
}

func TestStoppingEndsAPause(t *testing.T) {
	provider := modeltest.StartLocal(t, modeltest.Turns(modeltest.Turn{Status: 429, RetryAfter: "60"}))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := provider.Endpoint.Ask(ctx, hello, func(model.Delta) { stop() })
	equal(t, []any{err, len(provider.Requests())}, []any{context.Canceled, 1})
}

type readerFunc func([]byte) (int, error)

func (r readerFunc) Read(into []byte) (int, error) { return r(into) }

func TestOnlySilenceTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		words := 0
		endpoint := offline(t, model.OpenAI, func(request *http.Request) (*http.Response, error) {
			return response(200, "text/event-stream", readerFunc(func(into []byte) (int, error) {
				words++
				select {
				case <-time.After(time.Duration(words) * 2 * time.Minute):
					return copy(into, chunks(`{"content":"a"}`)), nil
				case <-request.Context().Done():
					return 0, request.Context().Err()
				}
			})), nil
		})
		reply, failure := failing(t, endpoint, hello)
		equal(t, []string{failure.Message, reply.Message.Text}, []string{"the provider sent nothing for 5m0s", "aa"})
	})
}

func TestAnEndlessAnswerIsCutShort(t *testing.T) {
	endpoint := offline(t, model.OpenAI, func(*http.Request) (*http.Response, error) {
		return response(200, "application/json", readerFunc(func(into []byte) (int, error) { return len(into), nil })), nil
	})
	_, err := endpoint.Models(t.Context())
	equal(t, err.Error(), "the answer is larger than 64 MB")
}
