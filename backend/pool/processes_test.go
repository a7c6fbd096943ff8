package pool_test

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
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/roster"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestFiftyFirstCallsShareOneProcessAndKeepTheirOrder(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	b := Open(t).Add(Stdio("s", mcptest.Options{StartLog: log}))
	var callers sync.WaitGroup
	for i := range 50 {
		callers.Go(func() {
			arguments := fmt.Sprintf(`{"n":%d}`, i)
			if got := b.Text("s", "echo", arguments); got != arguments {
				t.Errorf("call %d got %s", i, got)
			}
		})
	}
	callers.Wait()
	Equal(t, Starts(t, log), 1)

	history := Must(b.History.Calls(store.Filter{Server: "s", Limit: 100}))(t)
	Equal(t, len(history), 50)
	slices.Reverse(history)
	received := b.Seen("s", "tools/call")
	for i, call := range history {
		Equal(t, received[i].Get("params.arguments").Raw, Must(b.Pool.Call(call.ID))(t).Arguments)
		if i > 0 && call.StartedAt.Before(history[i-1].StartedAt) {
			t.Fatalf("call %d is out of order in time", call.ID)
		}
	}
}

func TestASlowServerDelaysNoOther(t *testing.T) {
	b := Open(t).Add(Stdio("busy", mcptest.Options{})).Add(Stdio("quick", mcptest.Options{}))
	b.Add(Stdio("starting", mcptest.Options{Gate: filepath.Join(t.TempDir(), "never")}))
	held, starting := b.Hold("busy"), b.Start("starting", "echo", "")
	Equal(t, b.Text("quick", "echo", `{"a":1}`), `{"a":1}`)
	Equal(t, Must(b.Pool.Call(held.ID))(t).Outcome, wire.Running)
	Equal(t, Must(b.Pool.Call(starting.ID))(t).Reply, nil)
}

func TestAWaitingCallIsVisibleAndCanBeCancelled(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	held, dropped, last := b.Hold("s"), b.Start("s", "echo", `{"n":"dropped"}`), b.Start("s", "echo", `{"n":"last"}`)
	Equal(t, Must(b.History.Calls(store.Filter{Limit: 1}))(t)[0].Outcome, wire.Queued)
	Check(t, b.Pool.Cancel(dropped.ID))
	Equal(t, Must(dropped.Wait())(t).Outcome, wire.Cancelled)
	Equal(t, Must(b.Pool.Call(dropped.ID))(t).Arguments, `{"n":"dropped"}`)
	Equal(t, Must(b.Pool.Call(last.ID))(t).Outcome, wire.Queued)
	Check(t, b.Pool.Cancel(held.ID))
	Equal(t, TextOf(t, Must(last.Wait())(t)), `{"n":"last"}`)
	Equal(t, len(b.Seen("s", "tools/call")), 3)
}

func TestOneWaiterGivingUpLeavesTheAttemptToTheOthers(t *testing.T) {
	gate, log := filepath.Join(t.TempDir(), "gate"), filepath.Join(t.TempDir(), "starts")
	b := Open(t).Add(Stdio("s", mcptest.Options{Gate: gate, StartLog: log}))
	first, second := b.Start("s", "echo", ""), b.Start("s", "echo", "")
	Eventually(t, "it has started", func() bool { return Starts(t, log) == 1 })
	Check(t, b.Pool.Cancel(first.ID))
	Equal(t, Must(first.Wait())(t).Outcome, wire.Cancelled)
	Equal(t, b.Server("s").Status, session.Connecting)
	Check(t, os.WriteFile(gate, nil, 0o600))
	Equal(t, TextOf(t, Must(second.Wait())(t)), "{}")
	Equal(t, Starts(t, log), 1)
}

func TestDisconnectCancelsAnAttempt(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	b := Open(t).Add(Stdio("s", mcptest.Options{Gate: filepath.Join(t.TempDir(), "never"), StartLog: log}))
	connected := make(chan error)
	go func() { connected <- b.Pool.Connect(context.Background(), b.Ref("s")) }()
	Eventually(t, "it has started", func() bool { return Starts(t, log) == 1 })
	b.Pool.Disconnect(b.Ref("s"))
	Equal(t, errors.Is(<-connected, context.Canceled), true)
	Equal(t, b.Server("s").Status, session.Disconnected)
	var pid int
	Must(fmt.Sscan(string(Must(os.ReadFile(log))(t)), &pid))(t)
	Equal(t, Gone(pid), true)
}

func TestADeadServerIsExplainedAndStartedAgain(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	first := b.PID("s", "pid")
	Equal(t, b.PID("s", "pid"), first)
	b.PID("s", "spawn") // which keeps the pipes open after its parent
	died := b.Call("s", "exit", `{"code":7,"stderr":"out of tea"}`)
	Contains(t, FailureOf(t, died, wire.StageCall), "exited with code 7", "out of tea")
	Eventually(t, "it shows as failed", func() bool { return b.Server("s").Status == session.Failed })
	if b.PID("s", "pid") == first {
		t.Fatal("the same process answered")
	}
}

func TestNoProcessIsLeft(t *testing.T) {
	endings := map[string]func(b *Bench){
		"disconnect": func(b *Bench) { b.Pool.Disconnect(b.Ref("s")) },
		"remove":     func(b *Bench) { Must(b.Roster.Remove(context.Background(), "s"))(b.T) },
		"quit":       func(b *Bench) { Check(b.T, b.Close()) },
		"edit": func(b *Bench) {
			Must(b.Roster.Save(context.Background(), roster.Edit{PreviousName: "s", Server: Stdio("s", mcptest.Options{})}))(b.T)
		},
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := Open(t).Add(Stdio("s", mcptest.Options{Stubborn: true}))
			child, grandchild := b.PID("s", "pid"), b.PID("s", "spawn")
			held, waiting := b.Hold("s"), b.Start("s", "echo", "")
			end(b)
			Equal(t, Gone(child), true)
			Eventually(t, "the grandchild is gone", func() bool { return Gone(grandchild) })
			Equal(t, Must(held.Wait())(t).Outcome, wire.Cancelled)
			Equal(t, Must(waiting.Wait())(t).Outcome, wire.Cancelled)
		})
	}
}

func TestAKilledProcessLeavesNoServerAndAnInterruptedCall(t *testing.T) {
	if home := os.Getenv("VICTIM_HOME"); home != "" {
		b := Open(t, At(home)).Add(Stdio("s", mcptest.Options{Stubborn: true}))
		child, grandchild := b.PID("s", "pid"), b.PID("s", "spawn")
		held := b.Hold("s")
		fmt.Println(child, grandchild)
		_, _ = held.Wait()
	}
	home := t.TempDir()
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), "VICTIM_HOME="+home, "TMPDIR="+t.TempDir())
	output := Must(victim.StdoutPipe())(t)
	Check(t, victim.Start())
	var child, grandchild int
	_, err := fmt.Fscan(output, &child, &grandchild)
	Check(t, errors.Join(err, victim.Process.Kill()))
	_ = victim.Wait()
	Eventually(t, "both are gone", func() bool { return Gone(child) && Gone(grandchild) })
	history := Must(Open(t, At(home)).History.Calls(store.Filter{Limit: 5}))(t)
	Equal(t, history[0].Outcome, wire.Interrupted)
	Equal(t, history[1].Outcome, wire.OK)
}

func TestACallIsQueuedUntilItsServerHasConnected(t *testing.T) {
	dir := t.TempDir()
	gate, starts := filepath.Join(dir, "gate"), filepath.Join(dir, "starts")
	b := Open(t).Add(Stdio("s", mcptest.Options{Gate: gate, StartLog: starts}))
	call := b.Start("s", "echo", "{}")
	Eventually(t, "the server has started", func() bool { return Starts(t, starts) == 1 })
	Equal(t, Must(b.Pool.StoredCall(call.ID))(t).Outcome, wire.Queued)
	Check(t, os.WriteFile(gate, nil, 0o600))
	Equal(t, Must(call.Wait())(t).Outcome, wire.OK)
}

func TestAChildGetsTheBaselineAndTheLoginShellsPath(t *testing.T) {
	dir := t.TempDir()
	Check(t, os.Symlink(Must(os.Executable())(t), filepath.Join(dir, "only-in-login-path")))
	shell := filepath.Join(dir, "shell")
	Check(t, os.WriteFile(shell, []byte("#!/bin/sh\necho Welcome\nexport FROM_PROFILE=profile PATH="+dir+":/usr/bin\nexec /bin/sh -c \"$2\"\n"), 0o700))
	t.Setenv("SHELL", shell)
	t.Setenv("OURS", "not for children")
	for _, desktop := range []bool{true, false} {
		server := Stdio("s", mcptest.Options{})
		server.Command = "only-in-login-path"
		server.Env = []config.Pair{{Name: "A", Value: "${FROM_PROFILE}"}, {Name: "B", Value: "${UNSET:-b}"}, {Name: "C", Value: "$${C}"}}
		env := Open(t, func(o *core.Options) { o.Pool.UsesLoginPath = desktop }).Add(server).Text("s", "env", "")
		Contains(t, env, "PATH="+dir+":", "HOME=", "A=profile", "B=b", "C=${C}")
		if strings.Contains(env, "OURS") || strings.Contains(env, "FROM_PROFILE") || strings.Contains(env, "PATCHBAY") {
			t.Fatalf("a variable of ours reached the child:\n%s", env)
		}
	}
}
