package transport

import (
	"io"
	"runtime"
	"sync"
)

// outbox writes lines in order, without making senders wait. Those that gather
// meanwhile leave in one write, which spares both processes a system call each.
type outbox struct {
	to io.Writer

	mu      sync.Mutex
	lines   []byte
	written chan error // closed once lines are written; nil while there are none
	writing bool
}

// send queues a line. The channel is closed when it is written, or cannot be.
func (o *outbox) send(line string) <-chan error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lines = append(append(o.lines, line...), '\n')
	return o.schedule()
}

// flushed returns a channel that is closed once all that is queued has been written.
func (o *outbox) flushed() <-chan error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.schedule()
}

func (o *outbox) schedule() <-chan error {
	if o.written == nil {
		o.written = make(chan error)
	}
	if !o.writing {
		o.writing = true
		go o.drain()
	}
	return o.written
}

func (o *outbox) drain() {
	for {
		runtime.Gosched() // senders that are ready to run join this write
		o.mu.Lock()
		lines, written := o.lines, o.written
		o.lines, o.written, o.writing = nil, nil, written != nil
		o.mu.Unlock()
		if written == nil {
			return
		}
		// A broken pipe means the end of the process, which Lost reports better.
		_, _ = o.to.Write(lines)
		close(written)
	}
}
