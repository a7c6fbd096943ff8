package pool

import "sync"

// Of the automatic reads of one resource, the history keeps the latest, as the wire log does of a connection's frames.
const (
	mostRereads     = 2000
	mostRereadBytes = 16 << 20
)

// rereads is the automatic reads of a server that this process has recorded.
type rereads struct {
	mu         sync.Mutex
	byResource map[string][]reread // oldest first
}

type reread struct {
	id    int64
	bytes int
}

// add counts a read, and returns the ids of those that are now too old.
func (r *rereads) add(resource string, latest reread) (dropped []int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byResource == nil {
		r.byResource = map[string][]reread{}
	}
	reads := r.byResource[resource]
	reads = append(reads, latest)
	bytes := 0
	for _, read := range reads {
		bytes += read.bytes
	}
	if len(reads) > mostRereads || bytes > mostRereadBytes {
		// A quarter goes at once, since each deletion has every window load its history again.
		for len(reads) > 1 && (len(reads) > mostRereads*3/4 || bytes > mostRereadBytes*3/4) {
			dropped = append(dropped, reads[0].id)
			bytes -= reads[0].bytes
			reads = reads[1:]
		}
	}
	r.byResource[resource] = reads
	return dropped
}

// boundRereads follows an automatic read, and deletes earlier ones past the bounds.
func (r *Running) boundRereads() {
	resource := r.Request.Name + " " + r.Request.Arguments
	dropped := r.peer.rereads.add(resource, reread{id: r.ID, bytes: r.snapshot().Size})
	if len(dropped) > 0 {
		_ = r.data.Store.DeleteCalls(dropped) // at worst they stay until a prune
		r.peer.pool.ForgetDeleted()
	}
}
