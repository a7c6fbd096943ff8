package tap

import (
	"context"
	"errors"
	"io"
	"time"
)

const afterExitFor = 50 * time.Millisecond // how long to wait on a pipe that the server's own children keep open

// interruptible is a pipe whose read can be called off, which each system does in its own way.
type interruptible interface {
	io.Reader
	interrupt()
	// resume makes ready for another read, and reports whether bytes wait for it.
	resume() bool
}

// draining reads a pipe to its end or, once the server has exited, until it is empty.
type draining struct {
	pipe    interruptible
	running context.Context // ends with the server
}

func (d draining) Read(into []byte) (int, error) {
	returned := make(chan struct{})
	stop := context.AfterFunc(d.running, func() { d.interruptUntil(returned) })
	n, err := d.pipe.Read(into)
	stop()
	close(returned)
	if err != nil && !errors.Is(err, io.EOF) && d.pipe.resume() {
		err = nil
	}
	return n, err
}

// interruptUntil keeps trying, since Windows calls off only a read that has begun.
func (d draining) interruptUntil(returned <-chan struct{}) {
	for {
		select {
		case <-returned:
			return
		case <-time.After(afterExitFor):
			d.pipe.interrupt()
		}
	}
}
