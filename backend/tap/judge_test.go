package tap

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// verdicts keeps the warnings, and the flaws that each call had when it ended.
type verdicts struct {
	memory
	lines []string
}

func (v *verdicts) Record(step wire.Step, frames ...*wire.Frame) {
	if step.Ended {
		v.lines = append(v.lines, fmt.Sprint("ended with ", len(step.Call.Flaws)))
	}
	for _, frame := range frames {
		if frame.Fault.Kind != "" {
			v.lines = append(v.lines, fmt.Sprint(step.Call != nil, " ", frame.Body))
		}
	}
}

func (v *verdicts) expect(t *testing.T, r *Recorder, want ...string) {
	t.Helper()
	r.Close()
	if whole, _ := r.Wait(time.Minute); !whole || !slices.Equal(v.lines, want) {
		t.Fatalf("got %q", v.lines)
	}
}

func TestATapJudgesByTheRevisionAgreed(t *testing.T) {
	sink := &verdicts{}
	r := NewRecorder(func() Sink { return sink })
	host, server := r.lines(wire.Out), r.lines(wire.In)
	exchange := func(request, reply string) {
		host.pass([]byte(`{"jsonrpc":"2.0","id":1,` + request + "}\n"))
		server.pass([]byte(`{"jsonrpc":"2.0","id":1,` + reply + "}\n"))
	}
	const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`
	exchange(`"method":"server/discover","params":{`+modern+`}`, `"error":"what?"`)
	exchange(`"method":"initialize"`, `"result":{"protocolVersion":"2025-06-18","capabilities":{}}`)
	exchange(`"method":"tools/call","params":{"name":"t"}`, `"result":{"content":[]}`)
	for range 2 {
		exchange(`"method":"tools/call","params":{"name":"t",`+modern+`}`, `"result":{"content":[]}`)
	}
	host.end()
	server.end()
	const untyped = `true result.resultType: expected "complete", got nothing`
	sink.expect(t, r, "false result.serverInfo: expected an object, got nothing", "ended with 0", "ended with 1", untyped, "ended with 1", untyped)
}

func TestATapJudgesHTTP(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); wire.Peek(string(body)).Kind == wire.Request {
			fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":{"content":[]}}`)
		}
	}))
	defer server.Close()
	sink := &verdicts{}
	r := NewRecorder(func() Sink { return sink })
	proxy, err := r.Proxy(config.Server{Transport: config.HTTP, URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	for _, members := range []string{`"method":"notifications/initialized"`, `"id":1,"method":"tools/call","params":{"name":"t"}`} {
		request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1/", strings.NewReader(`{"jsonrpc":"2.0",`+members+`}`))
		request.Header.Set("Accept", "application/json, text/event-stream")
		proxy.ServeHTTP(httptest.NewRecorder(), request)
	}
	sink.expect(t, r, "false HTTP status for a notification or a response: expected 202, got 200",
		`true Content-Type of the reply: expected application/json or text/event-stream, got "text/plain"`, "ended with 1")
}

// hasty answers once it has a request's bytes, and never reads on to their end.
type hasty struct{}

func (hasty) RoundTrip(request *http.Request) (*http.Response, error) {
	_, err := io.ReadFull(request.Body, make([]byte, request.ContentLength))
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, err
}

func TestARequestIsKnownBeforeItsAnswer(t *testing.T) {
	sink := &verdicts{}
	r := NewRecorder(func() Sink { return sink })
	request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1/", strings.NewReader(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := (&watcher{recorder: r, next: hasty{}}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	sink.expect(t, r, "false HTTP status for a notification or a response: expected 202, got 200")
}
