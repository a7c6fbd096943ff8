package transport

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
)

// tail keeps the last lines of stderr as evidence for a failure.
type tail struct {
	mu    sync.Mutex
	lines []string
}

func (t *tail) add(line string) {
	// Whole or not at all: a secret cut in two could no longer be masked.
	const longest, most = 4 << 10, 20
	if len(line) > longest {
		line = fmt.Sprintf("(a line of %d bytes; see the wire log)", len(line))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines = append(t.lines, line)
	t.lines = t.lines[max(0, len(t.lines)-most):]
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(t.lines, "\n")
}

func describeExit(state *os.ProcessState) string {
	if state == nil {
		return "ended"
	}
	if state.Exited() {
		return fmt.Sprintf("exited with code %d", state.ExitCode())
	}
	return "was ended by " + strings.Replace(state.String(), "signal: ", "a signal: ", 1)
}

var exitHints = []struct{ stderr, hint string }{
	{`npm (ERR!|error) (code )?E?404`, "npm has no such package: check its name."},
	{`Cannot find (module|package)|MODULE_NOT_FOUND|ModuleNotFoundError|can't open file`,
		"A file or dependency is missing: check the path and the working folder, and build or install the server first."},
	{`Cannot connect to the Docker daemon`, "Start Docker."},
	{`EADDRINUSE|address already in use`, "The server wants a port that is taken. If it speaks HTTP, add its URL in place of its command."},
	{`(?i)environment variable|api[_ -]?key|token.*(required|missing|not set)`,
		"The server may need an environment variable. It gets only those in its definition, not your shell's."},
	{`(?i)(not found|No such file or directory)\s*$`, "A program or file that the server needs was not found: check its PATH and working folder."},
}

func exitHint(state *os.ProcessState, stderr string) string {
	for _, known := range exitHints {
		if regexp.MustCompile(known.stderr).MatchString(stderr) {
			return known.hint
		}
	}
	if state != nil && state.Success() {
		return "A stdio server must keep running and reading stdin. Check that this command starts one; docker run needs -i."
	}
	return "Run the command in a terminal to see why it stops."
}
