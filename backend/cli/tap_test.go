//go:build unix

package cli_test

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func withHost(t *testing.T, variables ...string) func(*testscript.Env) error {
	return func(env *testscript.Env) error {
		env.Vars = append(append(env.Vars, "HOST="+absolute(t, "testdata/host.cjs")), variables...)
		return nil
	}
}

func TestTapScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, testscript.Params{Dir: "testdata/tap", Setup: withHost(t)})
}

func TestTapOnAURL(t *testing.T) {
	t.Parallel()
	for transport, path := range map[string]string{"streamableHttp": "mcp", "sse": "sse"} {
		t.Run(transport, func(t *testing.T) {
			url := strings.TrimSuffix(serveNode(t, "--require", "./testdata/loopback.cjs", everything, transport), "mcp") + path
			runScripts(t, testscript.Params{Files: []string{"testdata/each/tap.txtar"}, Setup: withHost(t, "URL="+url)})
		})
	}
}

func TestTapPassesALockedStoreAndMarksTheGap(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	run := func(input string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "patchbay", args...)
		cmd.Env = append(os.Environ(), "PATCHBAY_HOME="+home, "GORACE=atexit_sleep_ms=0", "DBUS_SESSION_BUS_ADDRESS=disabled:")
		cmd.Stdin = strings.NewReader(input)
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v: %s", args, err, output)
		}
		return string(output)
	}
	run("", "add", "shop", "--", "cat")
	db, err := sql.Open("sqlite", "file:"+filepath.Join(home, "patchbay.db")+"?_txlock=immediate")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	lock, err := db.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	sent := strings.Repeat(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"brew"}}`+"\n", 5000)
	if got := run(sent, "tap", "shop", "--", "cat"); got != sent {
		t.Errorf("the host got %d bytes, want the %d that it sent", len(got), len(sent))
	}
	if err := lock.Rollback(); err != nil {
		t.Fatal(err)
	}
	if log := run("", "wire", "shop"); !strings.Contains(log, "A gap in the recording") {
		t.Errorf("the wire log marks no gap:\n%s", log)
	}
}
