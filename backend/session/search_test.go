package session_test

import (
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

type refuser func(http.ResponseWriter, wire.Message)

func status(code int) refuser {
	return func(w http.ResponseWriter, _ wire.Message) { http.Error(w, "not here", code) }
}

func rpcError(code int) refuser {
	return func(w http.ResponseWriter, message wire.Message) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"Unrecognized field"}}`, message.ID.Raw, code)
	}
}

// refusals has ways to refuse a request, by what the log then says.
var refusals = map[string]refuser{
	"400 Bad Request": status(400), "403 Forbidden": status(403), "500 Internal": status(500),
	"202 Accepted":          status(202),
	"200 OK":                func(http.ResponseWriter, wire.Message) {},
	"Unrecognized field":    rpcError(wire.CodeInternal),
	"closed the connection": func(http.ResponseWriter, wire.Message) { panic(http.ErrAbortHandler) },
}

// refusing is the server "s", which refuses the messages that it picks.
func refusing(t *testing.T, options mcptest.Options, refuse refuser, picks func(wire.Message) bool) config.Server {
	return Served(t, "s", Faulty(options, func(w http.ResponseWriter, r *http.Request, message wire.Message) bool {
		switch {
		case r.Method == http.MethodGet:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case picks(message):
			refuse(w, message)
		default:
			return false
		}
		return true
	}))
}

func isProbe(message wire.Message) bool { return message.Method == "server/discover" }

func TestAProbeThatIsDeniedLeadsToInitialize(t *testing.T) {
	t.Parallel()
	for _, code := range []int{401, 403} {
		for _, headers := range [][]config.Pair{bearer, {{Name: "X-Api-Key", Value: "header-secret"}}} {
			server := refusing(t, mcptest.Options{}, status(code), isProbe)
			server.Headers = headers
			b := Open(t).Add(server)
			Equal(t, b.Text("s", "echo", ""), "{}")
			b.Logs("s", fmt.Sprint("Trying initialize for 2025-11-25, since the server answered ", code))
			b.Use("s", config.Server{Protocol: wire.Revision20260728})
			Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageAuth), fmt.Sprint(code))
		}
	}
}

func TestANeedToSignInIsNotHiddenByARefusedInitialize(t *testing.T) {
	t.Parallel()
	server := refusing(t, mcptest.Options{Revision: wire.Revision20260728}, status(401), isProbe)
	Contains(t, FailureOf(t, Open(t).Add(server).Call("s", "echo", ""), wire.StageAuth), "wants you to sign in", "refused initialize")
}

func TestARefusedInitializeLeadsToAnOlderRevisionUnlessPinned(t *testing.T) {
	t.Parallel()
	for says, refuse := range refusals {
		b := Open(t).Add(refusing(t, mcptest.Options{Revision: wire.Revision20250326}, refuse, func(message wire.Message) bool {
			return message.Params.Get("capabilities.elicitation").Exists()
		}))
		Equal(t, b.Text("s", "echo", ""), "{}")
		b.Logs("s", "Trying initialize for 2025-06-18, since", "Trying initialize for 2025-03-26, since", says)
		b.Use("s", config.Server{Protocol: wire.Revision20250618})
		Contains(t, b.Call("s", "echo", "").Failure.Message, says)
	}
}

func TestAServerThatRefusesEveryWayIsShownByItsFirstRefusal(t *testing.T) {
	t.Parallel()
	for code, want := range map[int]int32{500: 4, 401: 1, 404: 1, 429: 1} {
		var handshakes atomic.Int32
		server := refusing(t, mcptest.Options{}, status(code), func(message wire.Message) bool {
			if message.Method == "initialize" {
				handshakes.Add(1)
			}
			return true
		})
		server.Headers = bearer
		Contains(t, Open(t).Add(server).Call("s", "echo", "").Failure.Message, fmt.Sprint(code), "initialize (POST /mcp)")
		Equal(t, handshakes.Load(), want)
	}
}

func TestAProcessThatExitsOnInitializeIsOfferedAnOlderRevision(t *testing.T) {
	t.Parallel()
	server := Stdio("s", mcptest.Options{Revision: wire.Revision20250618})
	const filter = `while read -r line; do case $line in *'"protocolVersion":"2025-11-25"'*) exit;; esac; printf '%s\n' "$line"; done | "$@"`
	server.Command, server.Args = "sh", append([]string{"-c", filter, "sh", server.Command}, server.Args...)
	b := Open(t).Add(server)
	Equal(t, b.Text("s", "echo", ""), "{}")
	b.Logs("s", "Trying initialize for 2025-06-18, since the server exited")
}

func TestAnyRefusalOfAPostLeadsToSSE(t *testing.T) {
	t.Parallel()
	streaming := func(w http.ResponseWriter, _ wire.Message) {
		send, _ := mcptest.EventStream(w)
		send("/messages\nevent: endpoint")
	}
	for _, refuse := range []refuser{status(401), status(403), status(200), status(501), rpcError(wire.CodeMethodNotFound), streaming} {
		old := mcptest.SSEHandler(mcptest.Options{Revision: wire.Revision20241105})
		server := Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet || r.URL.Path != "/mcp" {
				old.ServeHTTP(w, r)
				return
			}
			Faulty(mcptest.Options{}, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
				refuse(w, message)
				return true
			}).ServeHTTP(w, r)
		}))
		server.Headers = bearer
		b := Open(t).Add(server)
		Equal(t, b.Text("s", "echo", ""), "{}")
		Equal(t, b.Server("s").Info.Transport, config.SSE)
	}
}

func TestASilentGetStreamDoesNotHideARefusal(t *testing.T) {
	t.Parallel()
	options := mcptest.Options{Replies: map[string][]string{"initialize": {`"error":{"code":1,"message":"not today"}`}}}
	failure := FailureOf(t, Open(t).Add(Served(t, "s", mcptest.Handler(options))).Call("s", "echo", ""), wire.StageHandshake)
	Contains(t, failure, "initialize for 2025-11-25: not today")
}

func TestAFailureNamesTheEndpointThatAnSSEServerGave(t *testing.T) {
	t.Parallel()
	for _, first := range []config.Transport{config.HTTP, config.SSE} {
		server := Served(t, "s", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet {
				http.NotFound(w, r)
				return
			}
			send, _ := mcptest.EventStream(w)
			send("/messages/?session=1\nevent: endpoint")
			<-r.Context().Done()
		}))
		server.Transport = first
		Contains(t, FailureOf(t, Open(t).Add(server).Call("s", "echo", ""), wire.StageHTTP), "404 Not Found to initialize (POST /messages/)", "path prefix")
	}
}

func TestAPathThatHasWorkedIsNotBlamed(t *testing.T) {
	t.Parallel()
	for _, code := range []int{404, 405} {
		b := flakyTasks(t, TaskServer(wire.Revision20260728, taskCompleted), wire.CallTool, answerWithStatus(code), firstTurn)
		Lacks(t, FailureOf(t, b.Call("s", "long", ""), wire.StageHTTP), "URL")
	}
	b := flakyTasks(t, TaskServer(wire.Revision20260728, taskCompleted), "tasks/get", answerWithStatus(404), firstTurn)
	Contains(t, FailureOf(t, b.Call("s", "long", ""), wire.StageHTTP), "404 Not Found to tasks/get", "has answered earlier requests")
}

func TestAnErrorOf2026EndsTheSearchAndItsHintWorks(t *testing.T) {
	t.Parallel()
	b := Open(t).Add(refusing(t, mcptest.Options{}, rpcError(wire.CodeHeaderMismatch), isProbe))
	Contains(t, FailureOf(t, b.Call("s", "echo", ""), wire.StageHandshake), "server/discover", "--protocol 2025-11-25")
	b.Use("s", config.Server{Protocol: wire.Revision20251125})
	Equal(t, b.Text("s", "echo", ""), "{}")
}

func TestARequestFromA2026ServerGetsNoResponse(t *testing.T) {
	t.Parallel()
	options := mcptest.Options{Revision: wire.Revision20260728}
	for _, server := range []config.Server{Stdio("s", options), Served(t, "s", mcptest.Handler(options))} {
		b := Open(t).Add(server)
		asking := `{"hold":true,"lines":["{\"jsonrpc\":\"2.0\",\"id\":\"q\",\"method\":\"roots/list\"}"]}`
		Contains(t, FailureOf(t, b.Call("s", "write", asking), wire.StageCall), "roots/list", "input_required")
		Equal(t, b.Text("s", "echo", ""), "{}")
		Equal(t, strings.Contains(b.Log("s"), "out result"), false)
	}
}
