//go:build unix

package cli_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"patchbay/backend/cli"
	"patchbay/backend/mcptest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"patchbay":    func() { exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
		"mcptest":     mcptest.Main,
		"browser":     browser,
		"flow-editor": flowEditor,
	})
}

// exit spares a server the second that the race detector sleeps for on leaving.
// A server does not inherit GORACE, which turns that off for a command.
func exit(code int) {
	if os.Getenv("GORACE") == "" {
		syscall.Exit(code)
	}
	os.Exit(code)
}

func TestScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, testscript.Params{Dir: "testdata/script"})
}

// runScripts runs the real command against real servers. Each script has a
// data folder of its own, no display and no keyring.
func runScripts(t *testing.T, params testscript.Params) {
	t.Helper()
	more := params.Setup
	params.RequireExplicitExec = true
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("HOME", env.WorkDir)
		env.Setenv("SHELL", "/bin/sh")
		env.Setenv("TERM", "xterm")
		env.Setenv("PATCHBAY_HOME", filepath.Join(env.WorkDir, "data"))
		env.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
		env.Setenv("GORACE", "atexit_sleep_ms=0")
		env.Setenv("EVERYTHING", absolute(t, everything))
		env.Values[jobsKey{}] = map[string]*job{}
		if more != nil {
			return more(env)
		}
		return nil
	}
	params.Cmds = map[string]func(*testscript.TestScript, bool, []string){
		"exits": exits, "stored": stored,
		"start": start, "await": await, "type": typeInto, "signal": signalJob, "finish": finish, "gone": gone,
	}
	testscript.Run(t, params)
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// exits CODE COMMAND... is exec for a command that must end with this code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	checkExit(ts, ts.Exec(args[1], args[2:]...), args[0])
}

func checkExit(ts *testscript.TestScript, err error, want string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != want {
		ts.Fatalf("exit code %d (%v), want %s", code, err, want)
	}
}

// [!] stored TEXT looks for text in every file of the data folder.
func stored(ts *testscript.TestScript, negated bool, args []string) {
	found := ""
	ts.Check(filepath.WalkDir(ts.Getenv("PATCHBAY_HOME"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(args[0])) {
			found = path
		}
		return err
	}))
	if negated && found != "" {
		ts.Fatalf("%q is in %s", args[0], found)
	}
	if !negated && found == "" {
		ts.Fatalf("%q is not in the data folder", args[0])
	}
}
