package coretest

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"patchbay/backend/platform"
)

// PID returns the process id that a tool answers with: "pid" for the server's, "spawn" for a new child's.
func (b *Bench) PID(server, tool string) int {
	b.T.Helper()
	return Must(strconv.Atoi(b.Text(server, tool, "")))(b.T)
}

// Starts counts the processes that have written to a server's StartLog.
func Starts(t *testing.T, log string) int {
	content, _ := os.ReadFile(log)
	return strings.Count(string(content), "\n")
}

// Gone reports whether a process has ended. A zombie has: where init does not reap, an orphan stays one.
func Gone(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return !platform.Alive(pid) || strings.Contains(string(stat), ") Z ")
}
