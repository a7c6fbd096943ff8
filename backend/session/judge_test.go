package session_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/demo"
	"patchbay/backend/inspect"
	"patchbay/backend/mcptest"
	"patchbay/backend/mock"
	"patchbay/backend/pool"
	"patchbay/backend/recording"
	"patchbay/backend/wire"
)

// faults gathers the frames that blame a server.
type faults struct {
	mu     sync.Mutex
	frames []wire.Frame
}

func watchFaults(t *testing.T, server config.Server) (*Bench, *faults) {
	seen := &faults{}
	b := Open(t, func(o *core.Options) {
		o.Pool.OnFrame = func(frame wire.Frame) {
			seen.mu.Lock()
			defer seen.mu.Unlock()
			if frame.Fault.Kind != "" {
				seen.frames = append(seen.frames, frame)
			}
		}
	})
	return b.Add(server), seen
}

// of returns a line for each fault of these calls, or with none of all.
func (f *faults) of(calls ...int64) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var lines strings.Builder
	for _, frame := range f.frames {
		if len(calls) == 0 || slices.Contains(calls, frame.CallID) {
			fmt.Fprintln(&lines, frame.Fault.Kind, frame.Fault.Method, frame.Body)
		}
	}
	return lines.String()
}

func resultLine(result string) string { return `{"jsonrpc":"2.0","id":$ID,"result":` + result + `}` }

func TestEachCallHasItsOwnFlawsBeforeItEnds(t *testing.T) {
	b, seen := watchFaults(t, Stdio("s", mcptest.Options{}))
	const log = `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info"}}`
	for range 2 {
		result := b.Call("s", "write", Lines(log, log, resultLine(`{"content":"hello"}`)))
		Equal(t, seen.of(result.ID), "invalid-message notifications/message params.data: expected a value, got nothing\n"+
			"invalid-message tools/call result.content: expected an array, got a string\n")
	}
	Equal(t, seen.of(b.Call("s", "echo", "").ID), "")
}

func TestALargeReplyIsJudgedOnTheSide(t *testing.T) {
	b, seen := watchFaults(t, Stdio("s", mcptest.Options{}))
	result := b.Call("s", "write", Lines(resultLine(`{"content":"`+strings.Repeat("x", 300<<10)+`"}`)))
	if result.Reply.Judged == nil {
		t.Fatal("it was judged first")
	}
	<-result.Reply.Judged
	Contains(t, seen.of(result.ID), "result.content: expected an array")
}

func TestAServerOf2026SendsNoRequests(t *testing.T) {
	b, seen := watchFaults(t, Stdio("s", mcptest.Options{Revision: wire.Revision20260728}))
	Contains(t, seen.of(b.Call("s", "write", Lines(resultLine(`{"content":[]}`))).ID), "result.resultType")
	// The request ends its call, so a reply after it may come too late to be judged.
	result := b.Call("s", "write", Lines(`{"jsonrpc":"2.0","id":"q","method":"roots/list"}`, resultLine(`{"content":[]}`)))
	Contains(t, seen.of(result.ID), "a server sends no requests")
}

func TestTheProbeGetsNoServerBlamed(t *testing.T) {
	for _, refusal := range []string{
		`{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"no"}}`, `{"id":1,"error":"no"}`, `{"jsonrpc":"2.0","id":"1","result":null}`,
		`{"jsonrpc":"2.0","id":77,"result":{}}`, `{"jsonrpc":"2.0","id":1,"error":`, "Unknown method",
	} {
		b, seen := watchFaults(t, Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, _ *http.Request, request wire.Message) bool {
			if request.Method == "server/discover" {
				fmt.Fprint(w, refusal)
			}
			return request.Method == "server/discover"
		})))
		_, _ = b.Start("s", "echo", "").Wait()
		Equal(t, seen.of(), "")
	}
}

func TestTheRulesOfHTTPAreHeld(t *testing.T) {
	b, seen := watchFaults(t, Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, request wire.Message) bool {
		switch {
		case request.Method == "initialize":
			w.Header().Set("Mcp-Session-Id", "a b")
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}}`, request.ID.Raw)
		case request.Kind == wire.Notification:
			w.WriteHeader(http.StatusNoContent)
		case tool(request) != "":
			fmt.Fprint(w, strings.Replace(OKReply, "$ID", request.ID.Raw, 1))
		default:
			return false
		}
		return true
	})))
	Contains(t, seen.of(b.Call("s", "echo", "").ID), "transport-rule tools/call Content-Type")
	Contains(t, seen.of(0), "transport-rule initialize Mcp-Session-Id", "result.serverInfo", "expected 202, got 204")
}

func TestSoundServersAreNotBlamed(t *testing.T) {
	node := func(name string, args ...string) config.Server {
		script := Must(filepath.Abs("../../frontend/node_modules/@modelcontextprotocol/" + name + "/dist/index.js"))(t)
		return config.Server{Name: "s", Transport: config.Stdio, Command: "node", Args: append([]string{script}, args...)}
	}
	type sound struct {
		config.Server
		tool string
	}
	servers := map[string]sound{
		"everything":  {node("server-everything", "stdio"), "get-tiny-image"},
		"filesystem":  {node("server-filesystem", t.TempDir()), "list_allowed_directories"},
		"an app":      {node("server-budget-allocator", "--stdio"), "get-budget-data"},
		"test server": {Stdio("s", mcptest.Options{Revision: wire.Revision20260728}), "echo"},
	}
	mocked := Must(mock.New(&recording.Recording{Servers: []*recording.Server{{Name: "s"}}}, ""))(t)
	for name, handler := range map[string]http.Handler{"demo": demo.Handler(), "mock": mocked} {
		server := Served(t, "s", handler)
		for _, server.Protocol = range wire.Revisions {
			servers[name+" "+server.Protocol] = sound{server, "echo"}
		}
	}
	for name, server := range servers {
		t.Run(name, func(t *testing.T) {
			b, seen := watchFaults(t, server.Server)
			Must(b.Inspect.Check(t.Context(), b.Ref("s"), inspect.CheckOptions{}))(t)
			b.Call("s", server.tool, "")
			b.Call("s", "no such tool", "")
			b.Do(wire.ReadResource, "no://such", "")
			b.Request(pool.Request{Method: "no/such"})
			Lacks(t, seen.of(), string(wire.InvalidMessage), string(wire.TransportRule), string(wire.MalformedFrame), string(wire.IgnoredAdvice))
		})
	}
}
