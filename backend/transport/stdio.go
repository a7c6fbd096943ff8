package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

const (
	exitGrace      = 500 * time.Millisecond // after stdin closes
	terminateGrace = 2 * time.Second        // after SIGTERM
	drainGrace     = 2 * time.Second        // for pipes held by a process that left the group
)

// Stdio is a child process that speaks a message a line.
type Stdio struct {
	receiver Receiver
	cmd      *exec.Cmd
	group    *platform.Group
	stdin    *os.File
	outbox   outbox
	stderr   tail

	closing atomic.Bool
	stop    func() // begins the shutdown
	done    chan struct{}
}

// StartStdio starts the server. See command for paths.
func StartStdio(server config.Server, paths []func() string, receiver Receiver) (*Stdio, error) {
	cmd, err := command(server, paths)
	if err != nil {
		return nil, err
	}
	// Our own pipes, since Cmd.Wait closes its own with output still unread.
	childIn, stdin, errIn := os.Pipe()
	stdout, childOut, errOut := os.Pipe()
	stderr, childErr, errErr := os.Pipe()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, childErr
	var group *platform.Group
	if err = errors.Join(errIn, errOut, errErr); err == nil {
		group, err = platform.StartGroup(cmd)
	}
	closeFiles(childIn, childOut, childErr)
	if err != nil {
		closeFiles(stdin, stdout, stderr)
		return nil, wire.Failf(wire.StageStart, "the server could not be started: %v", err).
			WithHint("Check that the file is a program for this system, and that a script's #! line names an installed interpreter.")
	}
	note(receiver, fmt.Sprintf("Started process %d: %s", cmd.Process.Pid, server.Target()))
	stopped, stop := context.WithCancel(context.Background())
	conn := &Stdio{receiver: receiver, cmd: cmd, group: group, stdin: stdin, outbox: outbox{to: stdin}, stop: stop, done: make(chan struct{})}
	go conn.supervise(stopped, stdout, stderr)
	return conn, nil
}

// Send queues a line, so a server that has stopped reading blocks nobody.
func (c *Stdio) Send(_ context.Context, message Message) <-chan error {
	if message.Answered == nil {
		return c.outbox.send(message.Body)
	}
	c.outbox.request(message.Body)
	return nil // the reply may come for as long as the process lives
}

// Starting reports whether the server has yet to read what was sent, as while
// npx is still downloading it.
func (c *Stdio) Starting() bool { return platform.Unread(c.stdin) }

// Stderr returns the last lines that the server wrote there.
func (c *Stdio) Stderr() string { return c.stderr.String() }

// Close ends the process and all that it started.
func (c *Stdio) Close() {
	c.closing.Store(true)
	c.stop()
	<-c.done
}

func (c *Stdio) supervise(stopped context.Context, stdout, stderr *os.File) {
	defer close(c.done)
	var readers sync.WaitGroup
	readers.Go(func() { c.readStdout(stdout); c.stop() })
	readers.Go(func() { c.readStderr(stderr) })
	exited := inBackground(func() { _ = c.cmd.Wait() })
	select {
	case <-exited:
	case <-stopped.Done():
	}
	byItself := c.shutDown(exited)
	drained := inBackground(readers.Wait)
	within(drained, drainGrace)
	closeFiles(stdout, stderr)
	<-drained
	c.stop()

	ending := describeExit(c.cmd.ProcessState)
	// A clean exit on request is no news, and the store may be closed by now.
	if state := c.cmd.ProcessState; !c.closing.Load() || !byItself || state == nil || !state.Success() {
		note(c.receiver, fmt.Sprintf("Process %d %s", c.cmd.Process.Pid, ending))
	}
	if c.closing.Load() {
		return
	}
	if !byItself {
		ending = "closed its stdout"
	}
	c.receiver.Lost(&wire.Failure{Message: "the server " + ending, Evidence: c.Stderr(), Hint: exitHint(c.cmd.ProcessState, c.Stderr())})
}

// shutDown closes stdin, then signals the group, then kills it. It reports
// whether the leader went without a signal.
func (c *Stdio) shutDown(exited <-chan struct{}) (byItself bool) {
	within(c.outbox.flushed(), exitGrace) // a last cancellation may be queued
	closeFiles(c.stdin)
	byItself = within(exited, exitGrace)
	c.group.Terminate()
	deadline := time.Now().Add(terminateGrace)
	within(exited, terminateGrace)
	for !c.group.Empty() && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
	c.group.Close()
	<-exited
	return byItself
}

func (c *Stdio) readStdout(stdout io.Reader) {
	for line, err := range newLineReader(stdout, wire.MaxFrameBytes).all {
		c.outbox.heard()
		switch {
		case errors.Is(err, errLineTooLong):
			c.receiver.Oversize(line)
		case strings.TrimSpace(line) == "":
		case err != nil && wire.CheckJSON(line) != nil:
			// Cut short by the end of the process, which Lost explains better.
			c.receiver.Log(wire.Text(wire.In, wire.Stray, line))
		case errors.Is(err, io.EOF) && wire.Peek(line).Kind != wire.Stray:
			c.receiver.Log(wire.Text("", wire.Warning, "The last message on stdout has no line break after it, so hosts never read it.").Blame(wire.TransportRule, ""))
			c.receiver.Message(line)
		default:
			c.receiver.Message(line)
		}
	}
}

func (c *Stdio) readStderr(stderr io.Reader) {
	const longestLine = 1 << 20
	var secrets secret.Stream
	stderr = &unfinishedLines{source: stderr, show: func(line string) {
		frame := wire.Text(wire.In, wire.Stderr, secrets.Unfinished(line))
		frame.Unfinished = true
		c.receiver.Log(frame)
	}}
	for line, err := range newLineReader(stderr, longestLine).all {
		tooLong := errors.Is(err, errLineTooLong)
		frame := StderrFrame(&secrets, Piece{Text: line, Cut: err != nil && !tooLong})
		if tooLong {
			frame.Body += "… (cut: the line is longer than 1 MiB)"
		}
		switch {
		case frame.Body == "":
		case frame.Cut:
			// The receiver knows the secrets, and takes the start of one off the frame's end.
			c.receiver.Log(frame)
			c.stderr.add(frame.Body)
		default:
			c.stderr.add(frame.Body)
			c.receiver.Log(frame)
		}
	}
}

// StderrFrame returns the next line of stderr without its colours, and without the secrets that span lines.
func StderrFrame(secrets *secret.Stream, line Piece) *wire.Frame {
	hide := secrets.Line
	if line.Cut {
		hide = secrets.Unfinished
	}
	frame := wire.Text(wire.In, wire.Stderr, hide(wire.WithoutColours(line.Text)))
	frame.Cut = line.Cut
	return frame
}

func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe has nothing to lose
	}
}

func inBackground(work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() { defer close(done); work() }()
	return done
}

// within reports whether the channel yields in time.
func within[T any](done <-chan T, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
