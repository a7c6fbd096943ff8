package core

import (
	"sync"

	"patchbay/backend/check"
	"patchbay/backend/wire"
)

// inspection is what is known of a server's problems on its latest connection.
type inspection struct {
	mu        sync.Mutex
	frames    *check.Observer // nil before the first connection
	revisions []check.Finding
}

// begin forgets the last connection, and returns what takes the frames of the next.
func (i *inspection) begin(p *peer) func(*wire.Frame) {
	frames := &check.Observer{Mask: p.masker.Mask}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.frames, i.revisions = frames, nil
	return func(frame *wire.Frame) {
		if frames.Observe(frame) {
			p.core.events.publish(ServersChanged, 0)
		}
	}
}
