package platform

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestAGroupEndsThoughWeDieBeforeItsWatchdogHasItsID(t *testing.T) {
	for _, leader := range []string{"stays", "exits"} {
		output, theirs, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("/bin/sh", "-c", `sleep 3600 & echo; [ $0 = exits ] || wait`, leader)
		cmd.Stdout = theirs
		group, err := guard(cmd)
		if _ = theirs.Close(); err != nil {
			t.Fatal(err)
		}
		_, _ = bufio.NewReader(output).ReadByte()
		if leader == "exits" {
			_ = cmd.Wait()
		}
		_ = group.lifeline.Close() // as the kernel would
		_ = output.SetReadDeadline(time.Now().Add(time.Minute))
		if _, err := io.ReadAll(output); err != nil {
			t.Errorf("a member outlives a leader that %s: %v", leader, err)
		}
		group.Close()
		_, _ = cmd.Wait(), output.Close()
	}
}
