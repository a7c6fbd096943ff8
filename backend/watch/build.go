package watch

import (
	"context"
	"strings"
	"time"

	"patchbay/backend/platform"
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
	var output lastBytes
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
	failure.Target, failure.Evidence = b.Command, wire.WithoutColours(output.String())
	return failure
}

type lastBytes struct {
	kept []byte
	cut  bool
}

func (l *lastBytes) Write(data []byte) (int, error) {
	l.kept = append(l.kept, data...)
	if extra := len(l.kept) - keptOutput; extra > 0 {
		l.kept, l.cut = l.kept[extra:], true
	}
	return len(data), nil
}

// String leaves out a line that was cut, which could end in part of a secret.
func (l *lastBytes) String() string {
	text := string(l.kept)
	if l.cut {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(text)
}
