package session_test

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

func TestAnOddReplyIsNamed(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	Equal(t, b.Text("s", "write", Lines(strings.Replace(OKReply, "$ID", "$ID.0", 1))), "ok")
	Equal(t, b.Text("s", "write", Lines("Sending "+strings.Replace(OKReply, "ok", "logged", 1), OKReply, OKReply)), "ok")
	Equal(t, b.Call("s", "write", Lines(`{"jsonrpc":"2.0","id":$ID,"result":null}`)).Outcome, wire.OK)
	b.Logs("s", "in another form", "text before a message", "No request is waiting", "tools/call is not an object")
}

func TestDyingInsideAReplyGivesTheExitCode(t *testing.T) {
	const script = `read request; printf '{"jsonrpc":"2.0","id":1,"resu'; echo out of memory >&2; exit 9`
	b := Open(t).Add(config.Server{Name: "s", Transport: config.Stdio, Command: "sh", Args: []string{"-c", script}, Protocol: wire.Revision20251125})
	Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageStart), "exited with code 9", "out of memory")
	b.Logs("s", `"resu`)
}

func TestAnErrorFromRunningACallIsNotALostSession(t *testing.T) {
	for status, message := range map[int]string{http.StatusBadRequest: "the browser session crashed", http.StatusNotFound: "no such order"} {
		var runs atomic.Int32
		b := Open(t).Add(Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, _ *http.Request, request wire.Message) bool {
			if tool(request) != "pay" {
				return false
			}
			runs.Add(1)
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32000,"message":%q}}`, request.ID.Raw, message)
			return true
		})))
		Equal(t, b.Call("s", "pay", "").Outcome, wire.RPCError)
		Equal(t, runs.Load(), 1)
	}
}

func TestAResponseWithNoReplySaysWhatCame(t *testing.T) {
	b := Open(t).Add(Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, r *http.Request, request wire.Message) bool {
		switch tool(request) {
		case "hangUp":
			panic(http.ErrAbortHandler)
		case "loop":
			http.Redirect(w, r, "/mcp", http.StatusTemporaryRedirect)
		case "unframed":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, `{"not":"an event"}`)
		default:
			return false
		}
		return true
	})))
	for name, says := range map[string]string{"hangUp": "closed the connection", "loop": "in a loop", "unframed": `{"not":"an event"}`} {
		Contains(t, FailureOf(t, b.Call("s", name, ""), wire.StageHTTP), says)
	}
}

func TestACompressedReplyIsRead(t *testing.T) {
	b := Open(t).Add(Served(t, "s", Faulty(mcptest.Options{}, func(w http.ResponseWriter, _ *http.Request, request wire.Message) bool {
		if tool(request) == "" {
			return false
		}
		w.Header().Set("Content-Encoding", "gzip")
		compressed := gzip.NewWriter(w)
		fmt.Fprint(compressed, strings.Replace(OKReply, "$ID", request.ID.Raw, 1))
		return compressed.Close() == nil
	})))
	Equal(t, b.Text("s", "echo", ""), "ok")
}
