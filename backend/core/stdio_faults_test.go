package core_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/roster"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

func TestAFailedStartNamesItsStageEvidenceAndFix(t *testing.T) {
	unexecutable := filepath.Join(t.TempDir(), "server.js")
	check(t, os.WriteFile(unexecutable, nil, 0o600))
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
		{stdio("", mcptest.Options{Replies: map[string][]string{"initialize": {`"error":{"code":1,"message":"not today"}`}}}), wire.StageHandshake, []string{"not today"}},
	}
	for _, c := range cases {
		c.server.Name, c.server.Transport = "s", config.Stdio
		b := open(t).add(c.server)
		contains(t, failureOf(t, b.call("s", "echo", ""), c.stage), c.says...)
		equal(t, b.server("s").Failure.Target, c.server.Target())
		b.logs("s", "Could not connect ("+string(c.stage))
	}
}

func TestNoiseOnStdoutIsShownAndSurvived(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{Banner: []string{"Server ready!", `{"level":"info","msg":"up"}`, ""}}))
	for _, reply := range []string{okReply + " ", "\uFEFF" + okReply, okReply + "\r", strings.Replace(okReply, "$ID", `"$ID"`, 1), "[" + okReply + "]"} {
		equal(t, b.text("s", "write", lines("debug \xff output", `{"jsonrpc":"2.0","id":987,"result":{}}`, reply)), "ok")
	}
	b.logs("s", "in stray  Server ready!", `in stray  {"level"`, "belongs on stderr", "id as a string", "names no request", "only revision 2025-03-26")
}

func TestABrokenReplyEndsOnlyItsCall(t *testing.T) {
	everyWay(t, mcptest.Options{}, func(t *testing.T, b *bench) {
		nested := func(levels int) string {
			return lines(`{"jsonrpc":"2.0","id":$ID,"result":` + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) + `}`)
		}
		contains(t, failureOf(t, b.call("s", "write", lines(`{"jsonrpc":"2.0","id":$ID,"result":{"n":NaN}}`)), wire.StageCall), "not valid JSON")
		contains(t, failureOf(t, b.call("s", "write", lines(`{"jsonrpc":"2.0","id":$ID}`)), wire.StageCall), "not a JSON-RPC message")
		contains(t, failureOf(t, b.call("s", "write", nested(1001)), wire.StageCall), "1,000 levels")
		equal(t, b.call("s", "write", nested(1000)).Outcome, wire.OK)
		equal(t, b.call("s", "write", lines(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"?"}}`)).Reply.Code(), -32700)
		equal(t, b.text("s", "echo", ""), "{}")
	})
}

func TestAProbeThatHarmsAServerIsNotRepeatedUntilAnEdit(t *testing.T) {
	for _, probe := range []string{"exit", "deaf", "ignore"} {
		t.Run(probe, func(t *testing.T) {
			t.Parallel()
			log := filepath.Join(t.TempDir(), "starts")
			server := stdio("s", mcptest.Options{Probe: probe, StartLog: log})
			b := open(t).add(server)
			equal(t, b.text("s", "echo", ""), "{}")
			equal(t, starts(t, log), 2)
			b = b.restart()
			equal(t, len(b.seen("s", "server/discover")), 0)
			equal(t, starts(t, log), 3)
			if probe == "exit" {
				must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: server}))(t)
				b.text("s", "echo", "")
				equal(t, starts(t, log), 5)
			}
		})
	}
}

func TestAServerThatStopsReadingBlocksNothing(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{})).add(stdio("other", mcptest.Options{}))
	b.text("s", "echo", `{"stopReading":true}`)
	stuck := b.start("s", "echo", `{"a":"`+strings.Repeat("x", 1<<20)+`"}`)
	b.logs("s", `echo {"a":"xxx`)
	equal(t, b.text("other", "echo", ""), "{}")
	check(t, b.Pool.Cancel(stuck.ID))
	equal(t, must(stuck.Wait())(t).Outcome, wire.Cancelled)
	b.Pool.Disconnect(b.ref("s"))
	equal(t, b.text("s", "echo", ""), "{}")
}

func TestAFloodOfStderrIsBounded(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	equal(t, b.text("s", "flood", `{"stderr":50000}`), "flooded")
	b.logs("s", "noise 49999", "were dropped here", "out request initialize")
	if kept := strings.Count(b.log("s"), "\n"); kept > 2210 {
		t.Fatalf("%d frames were kept", kept)
	}
}

func TestListsSurviveTheirFaults(t *testing.T) {
	list := func(options mcptest.Options) (*registry.List, error) {
		// The window would list on connecting, and might use up the scripted replies first.
		b := open(t, headless).add(stdio("s", options))
		list, err := b.Pool.List(t.Context(), b.ref("s"), registry.Tool)
		equal(t, b.text("s", "echo", ""), "{}")
		equal(t, b.server("s").Status, session.Connected)
		return list, err
	}
	repeated := must(list(mcptest.Options{PageSize: 2, RepeatCursor: true}))(t)
	equal(t, len(repeated.Definitions), 4)
	contains(t, repeated.Warnings[0], "repeated the cursor")

	odd := must(list(mcptest.Options{Tools: []string{`{"name":"odd","inputSchema":true,"annotations":{"readOnlyHint":"yes"}}`, `7`}}))(t)
	equal(t, len(odd.Definitions), len(mcptest.ToolNames)+2)
	equal(t, len(odd.Find("odd").Problems), 2)

	contains(t, must(list(mcptest.Options{Capabilities: "{}"}))(t).Warnings[0], "does not declare")

	partial, err := list(mcptest.Options{Replies: map[string][]string{"tools/list": {
		`"result":{"tools":[{"name":"a"}],"nextCursor":""}`, `"error":{"code":1,"message":"page lost"}`,
	}}})
	contains(t, err.Error(), "page lost")
	equal(t, wire.AsFailure(err, "").Stage, wire.StageDiscovery)
	equal(t, len(partial.Definitions), 1)
}
