package core_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/roster"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func starts(t *testing.T, log string) int {
	content, _ := os.ReadFile(log)
	return strings.Count(string(content), "\n")
}

func TestFiftyFirstCallsShareOneProcessAndKeepTheirOrder(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	b := open(t).add(stdio("s", mcptest.Options{StartLog: log}))
	var callers sync.WaitGroup
	for i := range 50 {
		callers.Go(func() {
			arguments := fmt.Sprintf(`{"n":%d}`, i)
			if got := b.text("s", "echo", arguments); got != arguments {
				t.Errorf("call %d got %s", i, got)
			}
		})
	}
	callers.Wait()
	equal(t, starts(t, log), 1)

	history := must(b.History.Calls(store.Filter{Server: "s", Limit: 100}))(t)
	equal(t, len(history), 50)
	slices.Reverse(history)
	received := b.seen("s", "tools/call")
	for i, call := range history {
		equal(t, received[i].Get("params.arguments").Raw, must(b.Pool.Call(call.ID))(t).Arguments)
		if i > 0 && call.StartedAt.Before(history[i-1].StartedAt) {
			t.Fatalf("call %d is out of order in time", call.ID)
		}
	}
}

func TestASlowServerDelaysNoOther(t *testing.T) {
	b := open(t).add(stdio("busy", mcptest.Options{})).add(stdio("quick", mcptest.Options{}))
	b.add(stdio("starting", mcptest.Options{Gate: filepath.Join(t.TempDir(), "never")}))
	held, starting := b.hold("busy"), b.start("starting", "echo", "")
	equal(t, b.text("quick", "echo", `{"a":1}`), `{"a":1}`)
	equal(t, must(b.Pool.Call(held.ID))(t).Outcome, wire.Running)
	equal(t, must(b.Pool.Call(starting.ID))(t).Reply, nil)
}

func TestAWaitingCallIsVisibleAndCanBeCancelled(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	held, dropped, last := b.hold("s"), b.start("s", "echo", `{"n":"dropped"}`), b.start("s", "echo", `{"n":"last"}`)
	equal(t, must(b.History.Calls(store.Filter{Limit: 1}))(t)[0].Outcome, wire.Queued)
	check(t, b.Pool.Cancel(dropped.ID))
	equal(t, must(dropped.Wait())(t).Outcome, wire.Cancelled)
	equal(t, must(b.Pool.Call(dropped.ID))(t).Arguments, `{"n":"dropped"}`)
	equal(t, must(b.Pool.Call(last.ID))(t).Outcome, wire.Queued)
	check(t, b.Pool.Cancel(held.ID))
	equal(t, textOf(t, must(last.Wait())(t)), `{"n":"last"}`)
	equal(t, len(b.seen("s", "tools/call")), 3)
}

func TestOneWaiterGivingUpLeavesTheAttemptToTheOthers(t *testing.T) {
	gate, log := filepath.Join(t.TempDir(), "gate"), filepath.Join(t.TempDir(), "starts")
	b := open(t).add(stdio("s", mcptest.Options{Gate: gate, StartLog: log}))
	first, second := b.start("s", "echo", ""), b.start("s", "echo", "")
	eventually(t, "it has started", func() bool { return starts(t, log) == 1 })
	check(t, b.Pool.Cancel(first.ID))
	equal(t, must(first.Wait())(t).Outcome, wire.Cancelled)
	equal(t, b.server("s").Status, session.Connecting)
	check(t, os.WriteFile(gate, nil, 0o600))
	equal(t, textOf(t, must(second.Wait())(t)), "{}")
	equal(t, starts(t, log), 1)
}

func TestDisconnectCancelsAnAttempt(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	b := open(t).add(stdio("s", mcptest.Options{Gate: filepath.Join(t.TempDir(), "never"), StartLog: log}))
	connected := make(chan error)
	go func() { connected <- b.Pool.Connect(context.Background(), b.ref("s")) }()
	eventually(t, "it has started", func() bool { return starts(t, log) == 1 })
	b.Pool.Disconnect(b.ref("s"))
	equal(t, errors.Is(<-connected, context.Canceled), true)
	equal(t, b.server("s").Status, session.Disconnected)
	var pid int
	must(fmt.Sscan(string(must(os.ReadFile(log))(t)), &pid))(t)
	equal(t, gone(pid), true)
}

func TestADeadServerIsExplainedAndStartedAgain(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	first := b.pid("s", "pid")
	equal(t, b.pid("s", "pid"), first)
	b.pid("s", "spawn") // which keeps the pipes open after its parent
	died := b.call("s", "exit", `{"code":7,"stderr":"out of tea"}`)
	contains(t, failureOf(t, died, wire.StageCall), "exited with code 7", "out of tea")
	eventually(t, "it shows as failed", func() bool { return b.server("s").Status == session.Failed })
	if b.pid("s", "pid") == first {
		t.Fatal("the same process answered")
	}
}

func TestNoProcessIsLeft(t *testing.T) {
	endings := map[string]func(b *bench){
		"disconnect": func(b *bench) { b.Pool.Disconnect(b.ref("s")) },
		"remove":     func(b *bench) { must(b.Roster.Remove(context.Background(), "s"))(b.t) },
		"quit":       func(b *bench) { check(b.t, b.Close()) },
		"edit": func(b *bench) {
			must(b.Roster.Save(context.Background(), roster.Edit{PreviousName: "s", Server: stdio("s", mcptest.Options{})}))(b.t)
		},
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := open(t).add(stdio("s", mcptest.Options{Stubborn: true}))
			child, grandchild := b.pid("s", "pid"), b.pid("s", "spawn")
			held, waiting := b.hold("s"), b.start("s", "echo", "")
			end(b)
			equal(t, gone(child), true)
			eventually(t, "the grandchild is gone", func() bool { return gone(grandchild) })
			equal(t, must(held.Wait())(t).Outcome, wire.Cancelled)
			equal(t, must(waiting.Wait())(t).Outcome, wire.Cancelled)
		})
	}
}

func TestAKilledProcessLeavesNoServerAndAnInterruptedCall(t *testing.T) {
	if home := os.Getenv("VICTIM_HOME"); home != "" {
		b := open(t, at(home)).add(stdio("s", mcptest.Options{Stubborn: true}))
		child, grandchild := b.pid("s", "pid"), b.pid("s", "spawn")
		held := b.hold("s")
		fmt.Println(child, grandchild)
		_, _ = held.Wait()
	}
	home := t.TempDir()
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), "VICTIM_HOME="+home, "TMPDIR="+t.TempDir())
	output := must(victim.StdoutPipe())(t)
	check(t, victim.Start())
	var child, grandchild int
	_, err := fmt.Fscan(output, &child, &grandchild)
	check(t, errors.Join(err, victim.Process.Kill()))
	_ = victim.Wait()
	eventually(t, "both are gone", func() bool { return gone(child) && gone(grandchild) })
	history := must(open(t, at(home)).History.Calls(store.Filter{Limit: 5}))(t)
	equal(t, history[0].Outcome, wire.Interrupted)
	equal(t, history[1].Outcome, wire.OK)
}

func TestAChildGetsTheBaselineAndTheLoginShellsPath(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Symlink(must(os.Executable())(t), filepath.Join(dir, "only-in-login-path")))
	shell := filepath.Join(dir, "shell")
	check(t, os.WriteFile(shell, []byte("#!/bin/sh\necho Welcome\nexport FROM_PROFILE=profile PATH="+dir+":/usr/bin\nexec /bin/sh -c \"$2\"\n"), 0o700))
	t.Setenv("SHELL", shell)
	t.Setenv("OURS", "not for children")
	for _, desktop := range []bool{true, false} {
		server := stdio("s", mcptest.Options{})
		server.Command = "only-in-login-path"
		server.Env = []config.Pair{{Name: "A", Value: "${FROM_PROFILE}"}, {Name: "B", Value: "${UNSET:-b}"}, {Name: "C", Value: "$${C}"}}
		env := open(t, func(o *core.Options) { o.Pool.UsesLoginPath = desktop }).add(server).text("s", "env", "")
		contains(t, env, "PATH="+dir+":", "HOME=", "A=profile", "B=b", "C=${C}")
		if strings.Contains(env, "OURS") || strings.Contains(env, "FROM_PROFILE") || strings.Contains(env, "PATCHBAY") {
			t.Fatalf("a variable of ours reached the child:\n%s", env)
		}
	}
}
