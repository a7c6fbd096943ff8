package cli

import (
	"context"
	"io"
	"os"
	"time"
)

// lastWords is how long a stream may take over one write after an interrupt.
const lastWords = time.Second

type outcome[T any] struct {
	value T
	err   error
}

// inBackground runs a read or write that cannot be called off, so that its caller can stop waiting.
func inBackground[T any](blocking func() (T, error)) <-chan outcome[T] {
	done := make(chan outcome[T], 1)
	go func() {
		value, err := blocking()
		done <- outcome[T]{value, err}
	}()
	return done
}

// interruptible keeps a reader that has stalled, such as a pager, from holding off Ctrl-C and SIGTERM.
type interruptible struct {
	w           io.Writer
	interrupted <-chan struct{}
	stalled     bool
}

// newInterruptible returns a regular file as it is: it has no reader to wait for, and each write is spared two hand-offs.
func newInterruptible(ctx context.Context, file *os.File) io.Writer {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return file
	}
	return &interruptible{w: file, interrupted: ctx.Done()}
}

func (i *interruptible) Write(data []byte) (int, error) {
	if i.stalled {
		return 0, context.Canceled
	}
	done := inBackground(func() (int, error) { return i.w.Write(data) })
	select {
	case written := <-done:
		return written.value, written.err
	case <-i.interrupted:
	}
	select {
	case written := <-done:
		return written.value, written.err
	case <-time.After(lastWords):
		i.stalled = true
		return 0, context.Canceled
	}
}
