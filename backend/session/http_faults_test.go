package session_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func tool(message wire.Message) string { return message.Params.Get("name").Str }

var bearer = []config.Pair{{Name: "Authorization", Value: "Bearer header-secret"}}

func TestRedirectsKeepCredentialsWithinTheOrigin(t *testing.T) {
	var reached atomic.Bool
	elsewhere := Served(t, "", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	server := Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, message wire.Message) bool {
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
	b := Open(t).Add(server)
	Equal(t, b.Text("s", "echo", ""), "{}")
	Contains(t, FailureOf(t, b.Call("s", "away", ""), wire.StageHTTP), "308", elsewhere.URL)
	Equal(t, reached.Load(), false)
	Equal(t, b.Server("s").Definition.URL, server.URL)
}

func TestALostSessionIsInitialisedAgainOnce(t *testing.T) {
	for status, body := range map[int]string{404: "", 400: `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`} {
		var lost, forEver atomic.Bool
		var handshakes atomic.Int32
		server := Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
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
		b := Open(t).Add(server)
		b.Text("s", "echo", "")
		lost.Store(true)
		Equal(t, b.Text("s", "echo", `{"n":2}`), `{"n":2}`)
		b.Logs("s", "lost our session")
		forEver.Store(true)
		Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageHTTP), fmt.Sprint(status))
		Equal(t, handshakes.Load(), 3)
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
			server := Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, _ wire.Message) bool {
				if r.Method == http.MethodGet {
					get(w, r)
				}
				return r.Method == http.MethodGet
			}))
			b := Open(t).Add(server)
			b.Text("s", "echo", "")
			b.Logs("s", note)
			Equal(t, b.Text("s", "echo", ""), "{}")
		})
	}
}

// A server drops the question that a first call draws, if its GET stream is not yet open.
func TestTheGetStreamGetsAHeadStartOnTheFirstCall(t *testing.T) {
	server := Served(t, "s", Faulty(mcptest.Options{}, func(_ http.ResponseWriter, r *http.Request, _ wire.Message) bool {
		if r.Method == http.MethodGet {
			<-r.Context().Done()
		}
		return r.Method == http.MethodGet
	}))
	b := Open(t).Add(server)
	b.Text("s", "echo", "")
	sent := func(search string) time.Time {
		rows, _, err := b.History.FrameRows(store.FrameFilter{Server: "s", Search: search, Count: 1})
		if Check(t, err); len(rows) == 0 {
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
		server := Served(t, "s", Faulty(mcptest.Options{Revision: revision}, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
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
		b := Open(t).Add(server)
		Contains(t, FailureOf(t, b.Call("s", "500", ""), wire.StageHTTP), "500", "database is down")
		Contains(t, FailureOf(t, b.Call("s", "html", ""), wire.StageHTTP), "<html>Sign in", "not a web page")
		Contains(t, FailureOf(t, b.Call("s", "202", ""), wire.StageHTTP), "no reply")
		Contains(t, FailureOf(t, b.Call("s", "401", ""), wire.StageAuth), "401", "invalid_token")
		Contains(t, FailureOf(t, b.Call("s", "broken", ""), wire.StageHTTP), "ended before the reply", "Retry")
		Contains(t, FailureOf(t, b.Call("s", "dropped", ""), wire.StageHTTP), "closed the connection")
		Contains(t, FailureOf(t, b.Call("s", "huge", ""), wire.StageCall), "256 MiB")
		Equal(t, b.Call("s", "400", "").Reply.Code(), -32602)
		Equal(t, b.Text("s", "echo", ""), "{}")
		Equal(t, calls.Load(), 9)
		Equal(t, b.Server("s").Status, session.Connected)
	}
}

func TestABrokenStreamResumesOnlyBefore2026(t *testing.T) {
	for revision, want := range map[string]wire.Outcome{wire.Revision20250326: wire.OK, wire.Revision20260728: wire.Failed} {
		var id atomic.Value
		server := Served(t, "s", Faulty(mcptest.Options{Revision: revision}, func(w http.ResponseWriter, r *http.Request, message wire.Message) bool {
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
				send(strings.Replace(OKReply, "$ID", id.Load().(string), 1))
			default:
				return false
			}
			return true
		}))
		Equal(t, Open(t).Add(server).Call("s", "slow", "").Outcome, want)
	}
}

func TestEachHTTPTransportFallsBackToTheOther(t *testing.T) {
	old := Served(t, "s", mcptest.SSEHandler(mcptest.Options{Revision: wire.Revision20241105}))
	current := Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, _ wire.Message) bool {
		if r.Method == http.MethodGet {
			w.WriteHeader(http.StatusMethodNotAllowed)
		}
		return r.Method == http.MethodGet
	}))
	current.Transport = config.SSE
	for want, server := range map[config.Transport]config.Server{config.SSE: old, config.HTTP: current} {
		b := Open(t).Add(server)
		Equal(t, b.Text("s", "ask", `{"method":"ping"}`), "{}")
		Equal(t, b.Server("s").Info.Transport, want)
	}
	nothing := Served(t, "s", http.NotFoundHandler())
	Contains(t, FailureOf(t, Open(t).Add(nothing).Call("s", "echo", ""), wire.StageHTTP), "404", "/mcp")
}

func TestAnSSEEndpointInAnotherOriginIsRefused(t *testing.T) {
	elsewhere := Served(t, "", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was reached") }))
	server := Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		send, _ := mcptest.EventStream(w)
		send(elsewhere.URL + "\nevent: endpoint")
	}))
	server.Transport = config.SSE
	Contains(t, FailureOf(t, Open(t).Add(server).Call("s", "echo", ""), wire.StageHTTP), "not in its own origin")
}

func TestArgumentsAreMirroredIntoHeadersAndABadToolIsRejected(t *testing.T) {
	var header atomic.Pointer[http.Header]
	options := mcptest.Options{Revision: wire.Revision20260728, Tools: []string{
		`{"name":"sql é","inputSchema":{"properties":{"a.b":{"type":"string","x-mcp-header":"Region"},"none":{"type":"string","x-mcp-header":"None"},` +
			`"in":{"properties":{"n":{"type":"integer","x-mcp-header":"N"}}}}}}`,
		`{"name":"bad","inputSchema":{"properties":{"list":{"items":{"type":"string","x-mcp-header":"Item"}}}}}`,
	}}
	b := Open(t).Add(Served(t, "s", Faulty(options, func(_ http.ResponseWriter, r *http.Request, message wire.Message) bool {
		if message.Method == wire.CallTool {
			header.Store(&r.Header)
		}
		return false
	})))
	b.Text("s", "sql é", `{"a.b":" padded ","none":null,"in":{"n":-7}}`)
	var sent strings.Builder
	Check(t, header.Load().Write(&sent))
	Contains(t, sent.String(), "Mcp-Method: tools/call\r\nMcp-Name: =?base64?c3FsIMOp?=\r\nMcp-Param-N: -7\r\n"+
		"Mcp-Param-Region: =?base64?IHBhZGRlZCA=?=\r\nMcp-Protocol-Version: 2026-07-28\r\n")
	Contains(t, FailureOf(t, b.Call("s", "bad", ""), wire.StageDiscovery), "rejected", `"Item"`, "composer")
	Equal(t, TextOf(t, b.Do(wire.CallTool, "", `{"name":"bad","arguments":{}}`)), "{}")
}
