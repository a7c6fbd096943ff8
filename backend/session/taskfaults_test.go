package session_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

const (
	taskWorking   = `"status":"working"`
	taskCompleted = `"status":"completed","result":` + FinalResult
)

func inTaskRevisions(t *testing.T, test func(t *testing.T, revision string)) {
	for _, revision := range []string{wire.Revision20251125, wire.Revision20260728} {
		t.Run(revision, func(t *testing.T) { test(t, revision) })
	}
}

type pollFault func(w http.ResponseWriter, request wire.Message)

func answerWithStatus(status int) pollFault {
	return func(w http.ResponseWriter, _ wire.Message) { http.Error(w, "Not now", status) }
}

func answerWithError(status, code int) pollFault {
	return func(w http.ResponseWriter, request wire.Message) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"Not now"}}`, request.ID.Raw, code)
	}
}

// flakyTasks serves options, but fails the requests of a method whose turn, from 1, fails says.
func flakyTasks(t *testing.T, options mcptest.Options, method string, fail pollFault, fails func(turn int32) bool) *Bench {
	var turns atomic.Int32
	server := Served(t, "s", Faulty(options, func(w http.ResponseWriter, _ *http.Request, request wire.Message) bool {
		hit := request.Method == method && fails(turns.Add(1))
		if hit {
			fail(w, request)
		}
		return hit
	}))
	return Open(t).Add(server)
}

func firstTurn(turn int32) bool { return turn == 1 }

func TestATaskSurvivesAFailedPoll(t *testing.T) {
	inTaskRevisions(t, func(t *testing.T, revision string) {
		faults := []pollFault{
			answerWithStatus(http.StatusServiceUnavailable), answerWithStatus(http.StatusOK),
			answerWithError(http.StatusTooManyRequests, -32000), answerWithError(http.StatusOK, wire.CodeInternal),
			func(http.ResponseWriter, wire.Message) { panic(http.ErrAbortHandler) },
		}
		next := func(w http.ResponseWriter, request wire.Message) {
			fail := faults[0]
			faults = faults[1:]
			fail(w, request)
		}
		count := int32(len(faults))
		polls := append(strings.Fields(strings.Repeat(taskWorking+" ", len(faults))), taskCompleted)
		b := flakyTasks(t, TaskServer(revision, polls...), "tasks/get", next, func(turn int32) bool { return turn%2 == 1 && turn < 2*count })
		Equal(t, b.Text("s", "long", ""), "done")
		Equal(t, strings.Count(b.Log("s"), "tasks/get failed"), int(count))
		Equal(t, strings.Count(b.Log("s"), "out request tools/call"), 1)
		Lacks(t, b.Log("s"), "tasks/cancel")
	})
}

func TestATasksResultAndAnswersAreTriedAgain(t *testing.T) {
	b := flakyTasks(t, TaskServer(wire.Revision20251125, taskCompleted), "tasks/result", answerWithStatus(http.StatusGatewayTimeout), firstTurn)
	Equal(t, b.Text("s", "long", ""), "done")

	b = flakyTasks(t, TaskServer(wire.Revision20251125, taskCompleted), "tasks/result", answerWithError(http.StatusOK, wire.CodeInternal), firstTurn)
	Equal(t, b.Call("s", "long", "").Reply.Code(), wire.CodeInternal) // the tool's own error

	asking := TaskServer(wire.Revision20260728, `"status":"input_required","inputRequests":{"k":`+Form+`}`)
	b = flakyTasks(t, asking, "tasks/update", answerWithStatus(http.StatusBadGateway), firstTurn)
	b.Start("s", "long", "")
	Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Decline}))
	b.Logs("s", "in result tasks/update")
}

func TestATaskThatWeGiveUpOnIsCancelled(t *testing.T) {
	inTaskRevisions(t, func(t *testing.T, revision string) {
		b := flakyTasks(t, TaskServer(revision, taskCompleted), "tasks/get", answerWithStatus(http.StatusBadRequest), firstTurn)
		Contains(t, FailureOf(t, b.Call("s", "long", ""), wire.StageHTTP), "400")
		b.Logs("s", "in result tasks/cancel")

		b = flakyTasks(t, TaskServer(revision, taskCompleted), "tasks/get", answerWithError(http.StatusOK, wire.CodeInvalidParams), firstTurn)
		Equal(t, b.Call("s", "long", "").Reply.Code(), wire.CodeInvalidParams)
		b.Logs("s", "in result tasks/cancel")
	})
}

func TestRetryAfterIsKeptEvenPastTheTimeout(t *testing.T) {
	server := Served(t, "s", Faulty(TaskServer(wire.Revision20260728, taskCompleted), func(w http.ResponseWriter, _ *http.Request, request wire.Message) bool {
		if request.Method == "tasks/get" {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return request.Method == "tasks/get"
	}))
	server.CallTimeoutMs = 1000
	b := Open(t).Add(server)
	Contains(t, FailureOf(t, b.Call("s", "long", ""), wire.StageCall), "timed out", "the last tasks/get failed", "503")
	b.Logs("s", "in result tasks/cancel")
	Equal(t, strings.Count(b.Log("s"), "out request tasks/get"), 1)
}

func TestAnIntervalLongerThanTheTimeoutIsKept(t *testing.T) {
	inTaskRevisions(t, func(t *testing.T, revision string) {
		t.Parallel()
		options := TaskServer(revision, taskCompleted)
		made := &options.Replies[wire.CallTool][0]
		*made = strings.NewReplacer(`Interval":1,`, `Interval":1200,`, `IntervalMs":1,`, `IntervalMs":1200,`).Replace(*made)
		server := Stdio("s", options)
		server.CallTimeoutMs = 1000
		b := Open(t).Add(server)
		result := b.Call("s", "long", "")
		Equal(t, TextOf(t, result), "done")
		frames := Must(b.History.CallFrames(result.ID))(t)
		Equal(t, frames[2].Method, "tasks/get")
		Equal(t, frames[2].At.Sub(frames[0].At) >= 1200*time.Millisecond, true)
	})
}

func TestAnAnswerNamesTheTaskThatItsQuestionDid(t *testing.T) {
	const related = `{"io.modelcontextprotocol/related-task":{"taskId":"t"}}`
	options := TaskServer(wire.Revision20251125, `"status":"input_required"`)
	for _, meta := range []string{related, ""} { // the stream alone may say whose it is
		question := wire.Set(gjson.Get(Form, "params").Raw, "_meta", meta)
		answers := make(chan string, 1)
		server := Served(t, "s", Faulty(options, func(w http.ResponseWriter, r *http.Request, message wire.Message) bool {
			switch {
			case message.Method == "tasks/result":
				send, end := mcptest.EventStream(w)
				defer end()
				send(`{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":` + question + `}`)
				<-r.Context().Done()
			case message.Kind == wire.Result:
				answers <- message.Value.Raw
				w.WriteHeader(http.StatusAccepted)
			default:
				return false
			}
			return true
		}))
		b := Open(t).Add(server)
		b.Start("s", "long", "")
		Check(t, b.Pool.Questions.Answer(b.Question().ID, pool.Answer{Action: pool.Decline}))
		Equal(t, <-answers, `{"action":"decline","_meta":`+related+`}`)
	}
}

func TestAskingForATaskThatCannotBeWarns(t *testing.T) {
	const tasks = `{"tools":{},"tasks":{"requests":{"tools":{"call":{}}}},"extensions":{"io.modelcontextprotocol/tasks":{}}}`
	for _, test := range []struct{ revision, capabilities, want string }{
		{wire.Revision20250618, "", "Revision 2025-06-18 has no tasks"},
		{wire.Revision20251125, "", "The server does not declare"},
		{wire.Revision20251125, tasks, "The tool does not declare"},
		{wire.Revision20260728, "", "The server does not declare"},
		{wire.Revision20260728, tasks, "the server alone decides"},
	} {
		b := Open(t).Add(Stdio("s", mcptest.Options{Revision: test.revision, Capabilities: test.capabilities}))
		result := b.Request(pool.Request{Server: "s", Method: wire.CallTool, Name: "echo", Arguments: "{}", AsTask: true})
		Equal(t, result.Outcome, wire.OK)
		b.Logs("s", test.want)
		Equal(t, b.Seen("s", wire.CallTool)[0].Get("params.task").Exists(), false)
	}
}
