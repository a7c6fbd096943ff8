// Package sdkcheck holds the adapters of package model to the vendors' SDKs.
// It is a module of its own, so that Patchbay does not depend on them.
package sdkcheck

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"

	"patchbay/backend/model"
	"patchbay/backend/modeltest"
)

const (
	system      = "Be brief."
	question    = "Add <these>"
	image       = "AAAA"
	description = "Adds."
	schema      = `{"type":"object","properties":{"a":{"$ref":"#/$defs/n"}},"required":["a"],"$defs":{"n":{"type":["number","null"]}}}`
	sum         = "3"
	complaint   = "no such number"
	maxTokens   = 99
	temperature = 0.5
	stop        = "END"
)

var turn = modeltest.Turn{
	Reasoning: "Two calls fit.", Text: "Let me see. é", Usage: model.Usage{Input: 30, Output: 12},
	Calls: []model.ToolCall{{ID: "one", Name: "add", Arguments: `{"a":1}`}, {ID: "two", Name: "add", Arguments: `{"a":null}`}},
}

// heard is what a client made of the first reply.
type heard struct {
	Text  string
	Calls []model.ToolCall
	Usage model.Usage
}

// client asks the question, then answers the reply's two calls with sum and complaint.
type client func(t *testing.T, url string) heard

type sent struct {
	Target string
	Header map[string]string
	Body   any
}

// converse runs a client against a provider of its own.
func converse(t *testing.T, run client) (reply heard, requests []sent) {
	provider := modeltest.New(modeltest.Key, modeltest.Turns(turn, modeltest.Turn{Text: "Done."}))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		seen := sent{Target: request.Method + " " + request.RequestURI, Header: map[string]string{}}
		for _, name := range []string{"Authorization", "X-Api-Key", "X-Goog-Api-Key", "Anthropic-Version", "Content-Type"} {
			seen.Header[name] = request.Header.Get(name)
		}
		if err := json.Unmarshal(body, &seen.Body); err != nil {
			t.Error(err)
		}
		requests = append(requests, seen)
		provider.ServeHTTP(w, request)
	}))
	defer server.Close()
	reply = run(t, server.URL)
	server.Close() // waits for the handler
	return reply, requests
}

func ours(api model.API, base string) client {
	return func(t *testing.T, url string) heard {
		endpoint := model.Endpoint{API: api, URL: url + base, ID: modeltest.ID, Key: modeltest.Key}
		request := model.Request{
			System:     system,
			Messages:   []model.Message{{Role: model.User, Text: question, Media: []model.Media{{MimeType: "image/png", Base64: image}}}},
			Tools:      []model.Tool{{Name: "add", Description: description, Schema: schema}},
			ToolChoice: model.MustCall, MaxTokens: maxTokens, Temperature: new(temperature), Stop: []string{stop},
		}
		reply, err := endpoint.Ask(t.Context(), request, nil)
		must(t, err)
		calls := reply.Message.Calls
		request.Messages = append(request.Messages, reply.Message, model.Message{Role: model.User, Results: []model.ToolResult{
			{CallID: calls[0].ID, Name: "add", Text: sum}, {CallID: calls[1].ID, Name: "add", Text: complaint, IsError: true},
		}})
		_, err = endpoint.Ask(t.Context(), request, nil)
		must(t, err)
		if api == model.Gemini {
			calls[0].ID, calls[1].ID = "", "" // made up
		}
		return heard{reply.Message.Text, calls, reply.Usage}
	}
}

func agree(t *testing.T, sdk, adapter client) {
	wantReply, wantRequests := converse(t, sdk)
	reply, requests := converse(t, adapter)
	if wantReply.Text != turn.Text || wantReply.Usage != turn.Usage || len(wantRequests) != 2 {
		t.Errorf("in %d requests, the SDK heard %+v", len(wantRequests), wantReply)
	}
	if diff := cmp.Diff(wantReply, reply); diff != "" {
		t.Errorf("the replies differ (-SDK +ours):\n%s", diff)
	}
	if diff := cmp.Diff(wantRequests, requests); diff != "" {
		t.Errorf("the requests differ (-SDK +ours):\n%s", diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
