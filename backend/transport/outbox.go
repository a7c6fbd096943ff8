package transport

import (
	"os"
	"runtime"
	"sync"

	"patchbay/backend/platform"
)

// outbox writes lines in order, without making senders wait. Those that gather
// meanwhile leave in one write, which spares both processes a system call each.
type outbox struct {
	to *os.File

	mu      sync.Mutex
	lines   []byte
	written chan error // closed once lines are written; nil while there are none
	writing bool
	awaited int // a guess at the replies that are due: requests, less the lines that have come
}

// send queues a line. The channel is closed when it is written, or cannot be.
func (o *outbox) send(line string) <-chan error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lines = append(append(o.lines, line...), '\n')
	return o.schedule()
}

// request queues a line that is due a reply. With no other under way there is nothing
// to gather, so what the pipe takes at once is spared the wait for a goroutine.
func (o *outbox) request(line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lines = append(append(o.lines, line...), '\n')
	o.awaited++
	if o.awaited == 1 && !o.writing {
		o.lines = o.lines[platform.WriteNow(o.to, o.lines):]
	}
	if len(o.lines) == 0 {
		o.lines = nil
		return
	}
	o.schedule()
}

// heard notes a line from the other side.
func (o *outbox) heard() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.awaited = max(0, o.awaited-1)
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
