package session_test

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

// Some SDKs answer a cancelled call with an error, which may overtake their receipt of the cancellation.
func TestTheReplyToACancellationIsNotTheCallsOutcome(t *testing.T) {
	usual := mcptest.Handler(mcptest.Options{})
	called, cancelled := make(chan struct{}), make(chan struct{})
	server := Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch gjson.GetBytes(body, "method").Str {
		case wire.CallTool:
			send, end := mcptest.EventStream(w)
			defer end()
			close(called)
			<-cancelled
			send(wire.Object("jsonrpc", `"2.0"`, "id", gjson.GetBytes(body, "id").Raw, "result", `{"isError":true,"content":[]}`))
		case "notifications/cancelled":
			close(cancelled)
			<-t.Context().Done()
		default:
			r.Body = io.NopCloser(bytes.NewReader(body))
			usual.ServeHTTP(w, r)
		}
	}))
	server.Protocol = wire.Revision20251125
	b := Open(t).Add(server)
	running := b.Start("s", "echo", "")
	<-called
	Check(t, b.Pool.Cancel(running.ID))
	Equal(t, Must(running.Wait())(t).Outcome, wire.Cancelled)
}
