package core_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/load"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func (b *bench) startLoad(tool, arguments string, calls int) *pool.Running {
	b.t.Helper()
	test := must(b.Load.Prepare(b.ref("s"), load.Plan{Calls: calls, Concurrency: 4}))(b.t)
	return must(test.Start(b.t.Context(), pool.Request{Method: wire.CallTool, Name: tool, Arguments: arguments}))(b.t)
}

func (b *bench) endOfLoad(running *pool.Running) (pool.Result, load.Summary) {
	b.t.Helper()
	return must(running.Wait())(b.t), must(b.Load.Report(running.ID))(b.t).Summary
}

func TestLoadPassesTheQueueAndCancelsQuestions(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		t.Parallel()
		held := b.hold("s")
		result, summary := b.endOfLoad(b.startLoad("ask", `{"method":"elicitation/create","params":{"message":"Sure?"}}`, 12))
		equal(t, result.Outcome, wire.OK)
		equal(t, summary.Calls, 12)
		equal(t, summary.Questions, 12)
		equal(t, len(b.Pool.Questions.Open()), 0)
		equal(t, must(b.Pool.Call(held.ID))(t).Outcome, wire.Running)
		equal(t, len(must(b.History.Calls(store.Filter{Limit: 100}))(t)), 2)
		equal(t, strings.Contains(b.log("s"), "elicitation/create"), false)
	})
}

func TestLoadMasksSecretsInArgumentsAndCauses(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	const secret = "opensesameplease"
	refusal := `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32000,"message":"bad key ` + secret + `"}}`
	result, summary := b.endOfLoad(b.startLoad("write", wire.Set(lines(refusal), "api_key", wire.Quote(secret)), 9))
	equal(t, result.Outcome, wire.ToolError)
	equal(t, summary.Errors[0].Count, 9)
	equal(t, summary.Errors[0].Code, -32000)
	contains(t, summary.Errors[0].Message, "bad key")
	b.nowhereStored(secret)
}

func TestLoadEndsWithItsServerAndSparesTheSession(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	pid := b.pid("s", "pid")
	result, summary := b.endOfLoad(b.startLoad("exit", `{"code":7,"stderr":"out of memory"}`, load.MostCalls))
	contains(t, failureOf(t, result, wire.StageCall), "7", "out of memory")
	equal(t, summary.Failed > 0 && summary.Failed <= 4, true)
	equal(t, b.pid("s", "pid"), pid)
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
	b := open(t).add(config.Server{Name: "s", Transport: config.HTTP, URL: server.URL + "/mcp"})
	running := b.startLoad("echo", "", load.MostCalls)
	eventually(t, "many calls were shed", func() bool { return shed.Load() > 50 })
	_ = server.Config.Close()
	result, summary := b.endOfLoad(running)
	equal(t, result.Outcome, wire.Failed)
	equal(t, summary.Errors[0].Code, http.StatusServiceUnavailable)
}

func TestCancelledLoadKeepsWhatItMeasured(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	running := b.startLoad("echo", "", load.MostCalls)
	eventually(t, "calls were made", func() bool { return must(b.Load.Report(running.ID))(t).Summary.Calls > 10 })
	b = b.restart()
	equal(t, must(b.Pool.Call(running.ID))(t).Outcome, wire.Cancelled)
	summary := must(b.Load.Report(running.ID))(t).Summary
	equal(t, summary.Calls > 10 && summary.Failed == 0, true)
}

func TestLoadRunsNoImportedCommandUnapproved(t *testing.T) {
	b := open(t)
	command, args := mcptest.Command(mcptest.Options{})
	entry := must(json.Marshal(map[string]any{"command": command, "args": args}))(t)
	candidates, _ := b.preview(servers.ImportSource{Text: `{"mcpServers":{"s":` + string(entry) + `}}`})
	_, _, err := b.Roster.Import(t.Context(), candidates, []roster.Choice{{Index: 0}}, false)
	check(t, err)
	result := must(b.startLoad("echo", "", 1).Wait())(t)
	contains(t, failureOf(t, result, wire.StageSettings), pool.ErrUnapproved.Error())
}
