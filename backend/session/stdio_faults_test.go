package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/roster"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

func TestAFailedStartNamesItsStageEvidenceAndFix(t *testing.T) {
	unexecutable := filepath.Join(t.TempDir(), "server.js")
	Check(t, os.WriteFile(unexecutable, nil, 0o600))
	cases := []struct {
		server config.Server
		stage  wire.Stage
		says   []string
	}{
		{config.Server{Command: "no-such-program"}, wire.StageCommand, []string{"no-such-program", "PATH searched: /", "install"}},
		{config.Server{Command: "./no/such"}, wire.StageCommand, []string{"does not exist", "Working folder"}},
		{config.Server{Command: unexecutable}, wire.StageCommand, []string{"chmod +x"}},
		{config.Server{Command: "sh", Cwd: "/no/such/folder"}, wire.StageStart, []string{"/no/such/folder"}},
		{config.Server{Command: "sh", Args: []string{"-c", "echo Cannot find module x >&2; exit 3"}}, wire.StageStart,
			[]string{"exited with code 3", "Cannot find module x", "dependency is missing"}},
		{config.Server{Command: "sh", Args: []string{"-c", "kill -9 $$"}}, wire.StageStart, []string{"signal: killed"}},
		{config.Server{Command: "sh", Args: []string{"-c", "exec sleep 100 >&-"}}, wire.StageStart, []string{"closed its stdout"}},
		{config.Server{Command: "sleep", Args: []string{"100"}, ConnectTimeoutMs: 200}, wire.StageHandshake, []string{"timed out after 200ms"}},
		{Stdio("", mcptest.Options{Replies: map[string][]string{"initialize": {`"error":{"code":1,"message":"not today"}`}}}), wire.StageHandshake, []string{"not today"}},
	}
	for _, c := range cases {
		c.server.Name, c.server.Transport = "s", config.Stdio
		b := Open(t).Add(c.server)
		Contains(t, FailureOf(t, b.Call("s", "echo", ""), c.stage), c.says...)
		Equal(t, b.Server("s").Failure.Target, c.server.Target())
		b.Logs("s", "Could not connect ("+string(c.stage))
	}
}

func TestNoiseOnStdoutIsShownAndSurvived(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{Banner: []string{"Server ready!", `{"level":"info","msg":"up"}`, ""}}))
	for _, reply := range []string{OKReply + " ", "\uFEFF" + OKReply, OKReply + "\r", strings.Replace(OKReply, "$ID", `"$ID"`, 1), "[" + OKReply + "]"} {
		Equal(t, b.Text("s", "write", Lines("debug \xff output", `{"jsonrpc":"2.0","id":987,"result":{}}`, reply)), "ok")
	}
	b.Logs("s", "in stray  Server ready!", `in stray  {"level"`, "belongs on stderr", "id as a string", "names no request", "only revision 2025-03-26")
}

func TestABrokenReplyEndsOnlyItsCall(t *testing.T) {
	EveryWay(t, mcptest.Options{}, func(t *testing.T, b *Bench) {
		nested := func(levels int) string {
			return Lines(`{"jsonrpc":"2.0","id":$ID,"result":` + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) + `}`)
		}
		Contains(t, FailureOf(t, b.Call("s", "write", Lines(`{"jsonrpc":"2.0","id":$ID,"result":{"n":NaN}}`)), wire.StageCall), "not valid JSON")
		Contains(t, FailureOf(t, b.Call("s", "write", Lines(`{"jsonrpc":"2.0","id":$ID}`)), wire.StageCall), "not a JSON-RPC message")
		Contains(t, FailureOf(t, b.Call("s", "write", nested(1001)), wire.StageCall), "1,000 levels")
		Equal(t, b.Call("s", "write", nested(1000)).Outcome, wire.OK)
		Equal(t, b.Call("s", "write", Lines(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"?"}}`)).Reply.Code(), -32700)
		Equal(t, b.Text("s", "echo", ""), "{}")
	})
}

func TestAProbeThatHarmsAServerIsNotRepeatedUntilAnEdit(t *testing.T) {
	for _, probe := range []string{"exit", "deaf", "ignore"} {
		t.Run(probe, func(t *testing.T) {
			t.Parallel()
			log := filepath.Join(t.TempDir(), "starts")
			server := Stdio("s", mcptest.Options{Probe: probe, StartLog: log})
			b := Open(t).Add(server)
			Equal(t, b.Text("s", "echo", ""), "{}")
			Equal(t, Starts(t, log), 2)
			b = b.Restart()
			Equal(t, len(b.Seen("s", "server/discover")), 0)
			Equal(t, Starts(t, log), 3)
			if probe == "exit" {
				Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: server}))(t)
				b.Text("s", "echo", "")
				Equal(t, Starts(t, log), 5)
			}
		})
	}
}

func TestAServerThatStopsReadingBlocksNothing(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{})).Add(Stdio("other", mcptest.Options{}))
	b.Text("s", "echo", `{"stopReading":true}`)
	stuck := b.Start("s", "echo", `{"a":"`+strings.Repeat("x", 1<<20)+`"}`)
	b.Logs("s", `echo {"a":"xxx`)
	Equal(t, b.Text("other", "echo", ""), "{}")
	Check(t, b.Pool.Cancel(stuck.ID))
	Equal(t, Must(stuck.Wait())(t).Outcome, wire.Cancelled)
	b.Pool.Disconnect(b.Ref("s"))
	Equal(t, b.Text("s", "echo", ""), "{}")
}

func TestAFloodOfStderrIsBounded(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	Equal(t, b.Text("s", "flood", `{"stderr":50000}`), "flooded")
	b.Logs("s", "noise 49999", "were dropped here", "out request initialize")
	if kept := strings.Count(b.Log("s"), "\n"); kept > 2210 {
		t.Fatalf("%d frames were kept", kept)
	}
}

func TestListsSurviveTheirFaults(t *testing.T) {
	list := func(options mcptest.Options) (*registry.List, error) {
		// The window would list on connecting, and might use up the scripted replies first.
		b := Open(t, Headless).Add(Stdio("s", options))
		list, err := b.Pool.List(t.Context(), b.Ref("s"), registry.Tool)
		Equal(t, b.Text("s", "echo", ""), "{}")
		Equal(t, b.Server("s").Status, session.Connected)
		return list, err
	}
	repeated := Must(list(mcptest.Options{PageSize: 2, RepeatCursor: true}))(t)
	Equal(t, len(repeated.Definitions), 4)
	Contains(t, repeated.Warnings[0], "repeated the cursor")

	odd := Must(list(mcptest.Options{Tools: []string{`{"name":"odd","inputSchema":true,"annotations":{"readOnlyHint":"yes"}}`, `7`}}))(t)
	Equal(t, len(odd.Definitions), len(mcptest.ToolNames)+2)
	Equal(t, len(odd.Find("odd").Problems), 2)

	Contains(t, Must(list(mcptest.Options{Capabilities: "{}"}))(t).Warnings[0], "does not declare")

	partial, err := list(mcptest.Options{Replies: map[string][]string{"tools/list": {
		`"result":{"tools":[{"name":"a"}],"nextCursor":""}`, `"error":{"code":1,"message":"page lost"}`,
	}}})
	Contains(t, err.Error(), "page lost")
	Equal(t, wire.AsFailure(err, "").Stage, wire.StageDiscovery)
	Equal(t, len(partial.Definitions), 1)
}
