package watch

import (
	"bytes"
	"context"
	"strings"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

const (
	buildLimit = 10 * time.Minute
	keptOutput = 4 << 10
)

// Build is a command line for the system's shell.
type Build struct {
	Command string
	Dir     string
	Env     []string
}

func (b Build) run(ctx context.Context) error {
	cmd := platform.Shell(b.Command)
	var output lastLines
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = b.Dir, b.Env, &output, &output, time.Second
	limited, cancel := context.WithTimeout(ctx, buildLimit)
	defer cancel()
	group, err := platform.StartGroup(cmd)
	if err == nil {
		stop := context.AfterFunc(limited, group.Kill)
		if err = cmd.Wait(); cmd.ProcessState.Success() {
			err = nil // a daemon that it left may have held the output open
		}
		stop()
		group.Close()
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	failure := wire.Failf(wire.StageBuild, "the build failed: %v", err).WithHint("Save a file to build again.")
	if limited.Err() != nil {
		failure = wire.Failf(wire.StageBuild, "the build had not ended after %s", buildLimit).WithHint("Give a command that builds once and exits.")
	}
	failure.Target, failure.Evidence = b.Command, output.end()
	return failure
}

// lastLines keeps the end of a build's output. Each line passes through secrets first, since the BEGIN of a key may not be kept.
type lastLines struct {
	secrets secret.Stream
	kept    string
	line    []byte // that has not ended, up to one byte more than can be kept
}

func (l *lastLines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		text, ended := bytes.CutSuffix(piece, []byte("\n"))
		l.line = append(l.line, text[:min(len(text), keptOutput+1-len(l.line))]...)
		if ended {
			l.keep(l.secrets.Line)
		}
	}
	return len(data), nil
}

// keep takes a line whole or not at all, since a secret cut in two could not be masked.
func (l *lastLines) keep(hide func(string) string) {
	if line := hide(wire.WithoutColours(string(l.line))); len(l.line) <= keptOutput {
		l.kept += line + "\n"
	}
	l.line = l.line[:0]
	for len(l.kept) > keptOutput {
		_, l.kept, _ = strings.Cut(l.kept, "\n")
	}
}

// end returns what was kept, once the output is over.
func (l *lastLines) end() string {
	l.keep(l.secrets.Unfinished)
	return strings.TrimSpace(l.kept)
}
