package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
)

// memoryCapKiB bounds what the command may map for its data, which is all but its code.
const memoryCapKiB = "1500000"

// TestLimitsHoldUnderAMemoryCap builds the command, since the race detector multiplies memory.
func TestLimitsHoldUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	built := filepath.Join(t.TempDir(), "patchbay")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", built, "../cmd/patchbay")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	script := absolute(t, "testdata/boundless.cjs")
	for transport, server := range map[string]string{"stdio": config.JoinWords([]string{"node", script}), "events": serveNode(t, script, "http")} {
		for _, c := range []struct{ command, method, limit string }{
			{"send", "endless", "256 MiB"},
			{"send", "deep", "1,000 levels"},
			{"tools", "", "10,000 pages"},
		} {
			t.Run(transport+"/"+c.limit, func(t *testing.T) {
				words := append([]string{"-c", "ulimit -d " + memoryCapKiB + ` && exec "$@"`, "sh", built, c.command, server}, strings.Fields(c.method)...)
				cmd := exec.CommandContext(t.Context(), "sh", words...)
				cmd.Env = append(os.Environ(), "PATCHBAY_HOME="+t.TempDir())
				output, _ := cmd.CombinedOutput()
				if code := cmd.ProcessState.ExitCode(); code != 3 || !strings.Contains(string(output), c.limit) {
					t.Fatalf("exit code %d: %.2000s", code, output)
				}
			})
		}
	}
}
