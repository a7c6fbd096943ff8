//go:build !windows

package tap

import (
	"fmt"
	"os"
	"syscall"
)

var passedSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM}

// ExitAs ends this process as the server ended: with its code, or by its signal.
func ExitAs(state *os.ProcessState) {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		// Go would answer some signals with a stack trace and ignore others; a shell just dies.
		_ = syscall.Exec("/bin/sh", []string{"sh", "-c", fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", status.Signal(), 128+status.Signal())}, nil)
		os.Exit(128 + int(status.Signal()))
	}
	os.Exit(state.ExitCode())
}
