package tap

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/secret"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

const (
	slabBytes = 1 << 20
	leastRead = 64 << 10
)

// Run starts a command with our environment, passes the streams and signals
// between it and the host, and returns how it ended.
func (r *Recorder) Run(words []string, stdin io.Reader, stdout io.WriteCloser, stderr io.Writer) (*os.ProcessState, error) {
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, platform.ExceptIgnoredHangup(passedSignals...)...)
	defer signal.Stop(signals)
	// The kernel ties the server to the thread that starts it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd, pipes, err := start(words)
	if err != nil {
		failure := wire.AsFailure(err, wire.StageStart)
		r.queue.force(func(at time.Time) { r.note(at, wire.Warning, "The tap could not start the server: "+failure.Message) })
		return nil, failure
	}
	signal.Notify(signals, passedSignals...) // the server may yet choose to catch a hangup
	running, exit := context.WithCancel(context.Background())
	defer exit()
	var output sync.WaitGroup
	go func() {
		pump(pipes[0], stdin, r.lines(wire.Out))
		_ = pipes[0].Close()
	}()
	output.Go(func() {
		pump(stdout, draining{outputPipe{pipes[1]}, running}, r.lines(wire.In))
		_, _ = pipes[1].Close(), stdout.Close()
	})
	output.Go(func() {
		var secrets secret.Stream
		pump(stderr, draining{outputPipe{pipes[2]}, running}, &stream{queue: r.queue, split: transport.SplitLines, take: func(piece transport.Piece, at time.Time) {
			frame := transport.StderrFrame(&secrets, piece)
			frame.At = at
			r.sink.Record(wire.Step{}, frame)
		}})
		_ = pipes[2].Close()
	})
	done := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		exit()
		output.Wait()
		done <- err
	}()
	for {
		select {
		case received := <-signals:
			// With the server gone, only a host that has stopped reading keeps us here.
			if cmd.Process.Signal(received) != nil && running.Err() != nil {
				return r.exited(cmd.ProcessState), nil
			}
		case err := <-done:
			if cmd.ProcessState == nil {
				return nil, err
			}
			return r.exited(cmd.ProcessState), nil
		}
	}
}

func (r *Recorder) exited(state *os.ProcessState) *os.ProcessState {
	r.queue.force(func(at time.Time) {
		r.abandon(nil, wire.Failed, wire.Failf(wire.StageCall, "the server ended before it answered (%s)", state), at)
		r.note(at, wire.Note, "The tapped server ended ("+state.String()+").")
	})
	return state
}

// start returns our ends of the command's stdin, stdout and stderr.
func start(words []string) (cmd *exec.Cmd, ours [3]*os.File, err error) {
	if cmd = exec.Command(words[0], words[1:]...); errors.Is(cmd.Err, exec.ErrDot) {
		cmd.Err = nil // the host's PATH says so
	}
	cmd.SysProcAttr = diesWithUs()
	if err := platform.WrapBatchFile(cmd); err != nil {
		return nil, ours, err
	}
	var theirs [3]*os.File
	for i := range ours {
		if ours[i], theirs[i], err = os.Pipe(); err != nil {
			return nil, ours, err
		}
		widen(ours[i])
		if i == 0 {
			ours[i], theirs[i] = theirs[i], ours[i]
		}
		defer theirs[i].Close()
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
	return cmd, ours, cmd.Start()
}

func (r *Recorder) lines(direction wire.Direction) *stream {
	return &stream{queue: r.queue, split: transport.SplitLines, take: func(piece transport.Piece, at time.Time) {
		r.read(piece, direction, wire.Route{}, nil, at)
	}}
}

// pump copies until either side ends. It reads into fresh memory, which the
// recorder shares with no copy.
func pump(to io.Writer, from io.Reader, seen *stream) {
	defer seen.end()
	var slab []byte
	for {
		if len(slab) < leastRead {
			slab = make([]byte, slabBytes)
		}
		n, err := from.Read(slab)
		if n > 0 {
			seen.pass(slab[:n])
			if _, err := to.Write(slab[:n]); err != nil {
				return
			}
			slab = slab[n:]
		}
		if err != nil {
			return
		}
	}
}
