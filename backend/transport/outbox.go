package transport

import "sync"

// outbox runs writes one after another, in order, without making senders wait.
type outbox struct {
	mu   sync.Mutex
	last chan struct{} // closed when the latest write has ended
}

func (o *outbox) send(write func() error) <-chan error {
	result, finished := make(chan error, 1), make(chan struct{})
	o.mu.Lock()
	previous := o.last
	o.last = finished
	o.mu.Unlock()
	go func() {
		defer close(finished)
		if previous != nil {
			<-previous
		}
		result <- write()
	}()
	return result
}
