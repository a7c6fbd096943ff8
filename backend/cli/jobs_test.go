//go:build unix

package cli_test

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"patchbay/backend/platform"
)

// patience only bounds a failing test; a passing one never waits this long.
const patience = time.Minute

// job is a background command. Unlike testscript's own, its output can be read
// while it runs, and it can have a terminal.
type job struct {
	cmd      *exec.Cmd
	terminal *os.File
	done     chan struct{}
	err      error
}

type jobsKey struct{}

func jobs(ts *testscript.TestScript) map[string]*job {
	return ts.Value(jobsKey{}).(map[string]*job)
}

// start [-tty] NAME COMMAND... sends both outputs to the file NAME.
func start(ts *testscript.TestScript, _ bool, args []string) {
	onTerminal := args[0] == "-tty"
	if onTerminal {
		args = args[1:]
	}
	log, err := os.Create(ts.MkAbs(args[0]))
	ts.Check(err)
	j := &job{cmd: exec.Command(args[1], args[2:]...), done: make(chan struct{})}
	j.cmd.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "HOME", "SHELL", "TERM", "NO_COLOR", "BROWSER", "PATCHBAY_HOME", "PATCHBAY_PASSPHRASE", "DBUS_SESSION_BUS_ADDRESS", "GORACE"} {
		j.cmd.Env = append(j.cmd.Env, name+"="+ts.Getenv(name))
	}
	if onTerminal {
		j.terminal, err = pty.StartWithSize(j.cmd, &pty.Winsize{Rows: 40, Cols: 120})
	} else {
		j.cmd.Stdout, j.cmd.Stderr = log, log
		err = j.cmd.Start()
	}
	ts.Check(err)
	go func() {
		defer close(j.done)
		defer log.Close()
		if onTerminal {
			defer j.terminal.Close()
			_, _ = io.Copy(log, j.terminal) // ends in an error when the command hangs up
		}
		j.err = j.cmd.Wait()
	}()
	jobs(ts)[args[0]] = j
	ts.Defer(func() {
		_ = j.cmd.Process.Kill()
		<-j.done
	})
}

// await FILE PATTERN [VAR] waits for a match, and keeps its text in VAR.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[1])
	var text []byte
	if !eventually(func() bool {
		text, _ = os.ReadFile(ts.MkAbs(args[0]))
		return pattern.Match(text)
	}) {
		ts.Fatalf("no match for %s in:\n%s", pattern, text)
	}
	if len(args) > 2 {
		ts.Setenv(args[2], string(pattern.Find(text)))
	}
}

// type [-n] NAME TEXT... types a line at a job's terminal, or pastes several. -n leaves out the last Enter.
func typeInto(ts *testscript.TestScript, _ bool, args []string) {
	end := "\n"
	if args[0] == "-n" {
		args, end = args[1:], ""
	}
	_, err := jobs(ts)[args[0]].terminal.WriteString(strings.Join(args[1:], "\n") + end)
	ts.Check(err)
}

// signal NAME INT|TERM
func signalJob(ts *testscript.TestScript, _ bool, args []string) {
	signals := map[string]os.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM}
	ts.Check(jobs(ts)[args[0]].cmd.Process.Signal(signals[args[1]]))
}

// finish NAME CODE waits for a job to end with this code.
func finish(ts *testscript.TestScript, _ bool, args []string) {
	j := jobs(ts)[args[0]]
	select {
	case <-j.done:
	case <-time.After(patience):
		ts.Fatalf("still running:\n%s", ts.ReadFile(args[0]))
	}
	ts.Logf("%s", ts.ReadFile(args[0]))
	checkExit(ts, j.err, args[1])
}

// gone FILE waits until the process whose id is in the file has ended.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(args[0])))
	ts.Check(err)
	if !eventually(func() bool { return !platform.Alive(pid) }) {
		ts.Fatalf("process %d is still there", pid)
	}
}

func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}
