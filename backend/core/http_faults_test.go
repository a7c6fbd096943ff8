package core_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// faulty is a sound server but for the requests that fault says it has handled.
func faulty(options mcptest.Options, fault func(w http.ResponseWriter, r *http.Request, message wire.Message) bool) http.Handler {
	sound := mcptest.Handler(options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if !fault(w, r, wire.Peek(string(body))) {
			sound.ServeHTTP(w, r)
		}
	})
}

func tool(message wire.Message) string { return message.Params.Get("name").Str }

var bearer = []config.Pair{{Name: "Authorization", Value: "Bearer header-secret"}}

func TestRedirectsKeepCredentialsWithinTheOrigin(t *testing.T) {
	var reached atomic.Bool
	elsewhere := served(t, "", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	server := served(t, "s", faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, message wire.Message) bool {
		switch {
		case r.URL.Path == "/mcp":
			http.Redirect(w, r, "/mcp/", http.StatusTemporaryRedirect)
		case r.Header.Get("Authorization") != bearer[0].Value:
			w.WriteHeader(http.StatusUnauthorized)
		case tool(message) == "away":
			http.Redirect(w, r, elsewhere.URL, http.StatusPermanentRedirect)
		default:
			return false
		}
		return true
	}))
	server.Headers = bearer
	b := open(t).add(server)
	equal(t, b.text("s", "echo", ""), "{}")
	contains(t, failureOf(t, b.call("s", "away", ""), wire.StageHTTP), "308", elsewhere.URL)
	equal(t, reached.Load(), false)
	equal(t, b.server("s").Definition.URL, server.URL)
}

func TestALostSessionIsInitialisedAgainOnce(t *testing.T) {
	for status, body := range map[int]string{404: "", 400: `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`} {
		var lost, forEver atomic.Bool
		var handshakes atomic.Int32
		server := served(t, "s", faulty(mcptest.Options{}, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
			if message.Method == "initialize" {
				handshakes.Add(1)
				lost.Store(false)
			}
			refuse := message.Method == wire.CallTool && (lost.Load() || forEver.Load())
			if refuse {
				http.Error(w, body, status)
			}
			return refuse
		}))
		b := open(t).add(server)
		b.text("s", "echo", "")
		lost.Store(true)
		equal(t, b.text("s", "echo", `{"n":2}`), `{"n":2}`)
		b.logs("s", "lost our session")
		forEver.Store(true)
		contains(t, failureOf(t, b.call("s", "echo", ""), wire.StageHTTP), fmt.Sprint(status))
		equal(t, handshakes.Load(), 3)
	}
}

func TestTheGetStreamCannotHarmTheSession(t *testing.T) {
	faults := map[string]http.HandlerFunc{
		"No GET stream": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusMethodNotAllowed) },
		"out http  GET": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"keeps failing": func(w http.ResponseWriter, _ *http.Request) { mcptest.EventStream(w) },
	}
	for note, get := range faults {
		t.Run(note, func(t *testing.T) {
			t.Parallel()
			server := served(t, "s", faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, _ wire.Message) bool {
				if r.Method == http.MethodGet {
					get(w, r)
				}
				return r.Method == http.MethodGet
			}))
			b := open(t).add(server)
			b.text("s", "echo", "")
			b.logs("s", note)
			equal(t, b.text("s", "echo", ""), "{}")
		})
	}
}

// A server drops the question that a first call draws, if its GET stream is not yet open.
func TestTheGetStreamGetsAHeadStartOnTheFirstCall(t *testing.T) {
	server := served(t, "s", faulty(mcptest.Options{}, func(_ http.ResponseWriter, r *http.Request, _ wire.Message) bool {
		if r.Method == http.MethodGet {
			<-r.Context().Done()
		}
		return r.Method == http.MethodGet
	}))
	b := open(t).add(server)
	b.text("s", "echo", "")
	sent := func(search string) time.Time {
		rows, _, err := b.History.FrameRows(store.FrameFilter{Server: "s", Search: search, Count: 1})
		if check(t, err); len(rows) == 0 {
			t.Fatalf("the log has no %q", search)
		}
		return rows[0].At
	}
	if lead := sent(wire.CallTool).Sub(sent("GET http")); lead < 100*time.Millisecond {
		t.Errorf("the call followed the GET by only %s", lead)
	}
}

func TestABadResponseEndsOnlyItsCallAndIsNotSentAgain(t *testing.T) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		var calls atomic.Int32
		server := served(t, "s", faulty(mcptest.Options{Revision: revision}, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
			if message.Method == wire.CallTool {
				calls.Add(1)
			}
			switch tool(message) {
			case "500":
				http.Error(w, "database is down", http.StatusInternalServerError)
			case "html":
				fmt.Fprint(w, "<html>Sign in</html>")
			case "202":
				w.WriteHeader(http.StatusAccepted)
			case "401":
				w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
				w.WriteHeader(http.StatusUnauthorized)
			case "broken":
				mcptest.EventStream(w)
				fmt.Fprint(w, `data: {"jsonrpc":"2.0",`)
			case "dropped":
				panic(http.ErrAbortHandler)
			case "huge":
				w.Header().Set("Content-Length", fmt.Sprint(wire.MaxFrameBytes+1))
				fmt.Fprint(w, strings.Repeat(" ", 8192))
			case "400":
				http.Error(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32602,"message":"bad"}}`, http.StatusBadRequest)
			default:
				return false
			}
			return true
		}))
		server.Headers = bearer
		b := open(t).add(server)
		contains(t, failureOf(t, b.call("s", "500", ""), wire.StageHTTP), "500", "database is down")
		contains(t, failureOf(t, b.call("s", "html", ""), wire.StageHTTP), "<html>Sign in", "not a web page")
		contains(t, failureOf(t, b.call("s", "202", ""), wire.StageHTTP), "no reply")
		contains(t, failureOf(t, b.call("s", "401", ""), wire.StageAuth), "401", "invalid_token")
		contains(t, failureOf(t, b.call("s", "broken", ""), wire.StageHTTP), "ended before the reply", "Retry")
		contains(t, failureOf(t, b.call("s", "dropped", ""), wire.StageHTTP), "closed the connection")
		contains(t, failureOf(t, b.call("s", "huge", ""), wire.StageCall), "256 MiB")
		equal(t, b.call("s", "400", "").Reply.Code(), -32602)
		equal(t, b.text("s", "echo", ""), "{}")
		equal(t, calls.Load(), 9)
		equal(t, b.server("s").Status, session.Connected)
	}
}

func TestABrokenStreamResumesOnlyBefore2026(t *testing.T) {
	for revision, want := range map[string]wire.Outcome{wire.Revision20250326: wire.OK, wire.Revision20260728: wire.Failed} {
		var id atomic.Value
		server := served(t, "s", faulty(mcptest.Options{Revision: revision}, func(w http.ResponseWriter, r *http.Request, message wire.Message) bool {
			switch {
			case tool(message) == "slow":
				id.Store(message.ID.Raw)
				mcptest.EventStream(w)
				fmt.Fprint(w, "id: 1\rretry: 10\rdata:\r\r")
			case r.Header.Get("Last-Event-ID") == "1":
				mcptest.EventStream(w)
				fmt.Fprint(w, "id: 2\r\n\r\n")
			case r.Header.Get("Last-Event-ID") == "2":
				send, _ := mcptest.EventStream(w)
				send(strings.Replace(okReply, "$ID", id.Load().(string), 1))
			default:
				return false
			}
			return true
		}))
		equal(t, open(t).add(server).call("s", "slow", "").Outcome, want)
	}
}

func TestEachHTTPTransportFallsBackToTheOther(t *testing.T) {
	old := served(t, "s", mcptest.SSEHandler(mcptest.Options{Revision: wire.Revision20241105}))
	current := served(t, "s", faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, _ wire.Message) bool {
		if r.Method == http.MethodGet {
			w.WriteHeader(http.StatusMethodNotAllowed)
		}
		return r.Method == http.MethodGet
	}))
	current.Transport = config.SSE
	for want, server := range map[config.Transport]config.Server{config.SSE: old, config.HTTP: current} {
		b := open(t).add(server)
		equal(t, b.text("s", "ask", `{"method":"ping"}`), "{}")
		equal(t, b.server("s").Info.Transport, want)
	}
	nothing := served(t, "s", http.NotFoundHandler())
	contains(t, failureOf(t, open(t).add(nothing).call("s", "echo", ""), wire.StageHTTP), "404", "/mcp")
}

func TestAnSSEEndpointInAnotherOriginIsRefused(t *testing.T) {
	elsewhere := served(t, "", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was reached") }))
	server := served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		send, _ := mcptest.EventStream(w)
		send(elsewhere.URL + "\nevent: endpoint")
	}))
	server.Transport = config.SSE
	contains(t, failureOf(t, open(t).add(server).call("s", "echo", ""), wire.StageHTTP), "not in its own origin")
}

func TestArgumentsAreMirroredIntoHeadersAndABadToolIsRejected(t *testing.T) {
	var header atomic.Pointer[http.Header]
	options := mcptest.Options{Revision: wire.Revision20260728, Tools: []string{
		`{"name":"sql é","inputSchema":{"properties":{"a.b":{"type":"string","x-mcp-header":"Region"},"none":{"type":"string","x-mcp-header":"None"},` +
			`"in":{"properties":{"n":{"type":"integer","x-mcp-header":"N"}}}}}}`,
		`{"name":"bad","inputSchema":{"properties":{"list":{"items":{"type":"string","x-mcp-header":"Item"}}}}}`,
	}}
	b := open(t).add(served(t, "s", faulty(options, func(_ http.ResponseWriter, r *http.Request, message wire.Message) bool {
		if message.Method == wire.CallTool {
			header.Store(&r.Header)
		}
		return false
	})))
	b.text("s", "sql é", `{"a.b":" padded ","none":null,"in":{"n":-7}}`)
	var sent strings.Builder
	check(t, header.Load().Write(&sent))
	contains(t, sent.String(), "Mcp-Method: tools/call\r\nMcp-Name: =?base64?c3FsIMOp?=\r\nMcp-Param-N: -7\r\n"+
		"Mcp-Param-Region: =?base64?IHBhZGRlZCA=?=\r\nMcp-Protocol-Version: 2026-07-28\r\n")
	contains(t, failureOf(t, b.call("s", "bad", ""), wire.StageDiscovery), "rejected", `"Item"`, "composer")
	equal(t, textOf(t, b.do(wire.CallTool, "", `{"name":"bad","arguments":{}}`)), "{}")
}
