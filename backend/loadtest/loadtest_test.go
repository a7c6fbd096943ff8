package loadtest_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/load"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func startLoad(b *Bench, tool, arguments string, calls int) *pool.Running {
	b.T.Helper()
	test := Must(b.Load.Prepare(b.Ref("s"), load.Plan{Calls: calls, Concurrency: 4}))(b.T)
	return Must(test.Start(b.T.Context(), pool.Request{Method: wire.CallTool, Name: tool, Arguments: arguments}))(b.T)
}

func endOfLoad(b *Bench, running *pool.Running) (pool.Result, load.Summary) {
	b.T.Helper()
	return Must(running.Wait())(b.T), Must(b.Load.Report(running.ID))(b.T).Summary
}

func TestLoadPassesTheQueueAndCancelsQuestions(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		t.Parallel()
		held := b.Hold("s")
		result, summary := endOfLoad(b, startLoad(b, "ask", `{"method":"elicitation/create","params":{"message":"Sure?"}}`, 12))
		Equal(t, result.Outcome, wire.OK)
		Equal(t, summary.Calls, 12)
		Equal(t, summary.Questions, 12)
		Equal(t, len(b.Pool.Questions.Open()), 0)
		Equal(t, Must(b.Pool.Call(held.ID))(t).Outcome, wire.Running)
		Equal(t, len(Must(b.History.Calls(store.Filter{Limit: 100}))(t)), 2)
		Equal(t, strings.Contains(b.Log("s"), "elicitation/create"), false)
	})
}

func TestLoadMasksSecretsInArgumentsAndCauses(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	const secret = "opensesameplease"
	refusal := `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32000,"message":"bad key ` + secret + `"}}`
	result, summary := endOfLoad(b, startLoad(b, "write", wire.Set(Lines(refusal), "api_key", wire.Quote(secret)), 9))
	Equal(t, result.Outcome, wire.ToolError)
	Equal(t, summary.Errors[0].Count, 9)
	Equal(t, summary.Errors[0].Code, -32000)
	Contains(t, summary.Errors[0].Message, "bad key")
	b.NowhereStored(secret)
}

func TestLoadEndsWithItsServerAndSparesTheSession(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	pid := b.PID("s", "pid")
	result, summary := endOfLoad(b, startLoad(b, "exit", `{"code":7,"stderr":"out of memory"}`, load.MostCalls))
	Contains(t, FailureOf(t, result, wire.StageCall), "7", "out of memory")
	Equal(t, summary.Failed > 0 && summary.Failed <= 4, true)
	Equal(t, b.PID("s", "pid"), pid)
}

func TestLoadCountsShedCallsAndEndsWhenNobodyListens(t *testing.T) {
	handler := mcptest.Handler(mcptest.Options{Revision: wire.Revision20260728})
	var shed atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") != wire.CallTool {
			handler.ServeHTTP(w, r)
			return
		}
		_, _ = io.Copy(io.Discard, r.Body)
		shed.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	b := Open(t).Add(config.Server{Name: "s", Transport: config.HTTP, URL: server.URL + "/mcp"})
	running := startLoad(b, "echo", "", load.MostCalls)
	Eventually(t, "many calls were shed", func() bool { return shed.Load() > 50 })
	_ = server.Config.Close()
	result, summary := endOfLoad(b, running)
	Equal(t, result.Outcome, wire.Failed)
	Equal(t, summary.Errors[0].Code, http.StatusServiceUnavailable)
}

func TestCancelledLoadKeepsWhatItMeasured(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	running := startLoad(b, "echo", "", load.MostCalls)
	Eventually(t, "calls were made", func() bool { return Must(b.Load.Report(running.ID))(t).Summary.Calls > 10 })
	b = b.Restart()
	Equal(t, Must(b.Pool.Call(running.ID))(t).Outcome, wire.Cancelled)
	summary := Must(b.Load.Report(running.ID))(t).Summary
	Equal(t, summary.Calls > 10 && summary.Failed == 0, true)
}

func TestLoadRunsNoImportedCommandUnapproved(t *testing.T) {
	b := Open(t)
	command, args := mcptest.Command(mcptest.Options{})
	entry := Must(json.Marshal(map[string]any{"command": command, "args": args}))(t)
	candidates, _ := b.Preview(servers.ImportSource{Text: `{"mcpServers":{"s":` + string(entry) + `}}`})
	_, _, err := b.Roster.Import(t.Context(), candidates, []roster.Choice{{Index: 0}}, false)
	Check(t, err)
	result := Must(startLoad(b, "echo", "", 1).Wait())(t)
	Contains(t, FailureOf(t, result, wire.StageSettings), pool.ErrUnapproved.Error())
}
