package tap

import (
	"sync"
	"time"
)

const (
	mostQueuedBytes = 128 << 20
	jobOverhead     = 256
	// Recording waits for a lull, so that it does not take the processor from a call.
	lull        = 25 * time.Millisecond
	longestWait = 250 * time.Millisecond
	// A large frame costs more to record, and its call takes longer, so it waits longer.
	waitPerMiB = 80 * time.Millisecond
)

// queue carries work from the host's path to the recorder. Adding never waits.
type queue struct {
	limit  int
	onDrop func(at time.Time, bytes int) // runs where work was refused
	wake   chan struct{}
	ended  chan struct{}

	mu     sync.Mutex
	jobs   []job
	bytes  int // of jobs, and of those taken but not yet done
	latest time.Time
	lost   *int // the bytes refused since the last job was taken on, if any were
}

type job struct {
	bytes int
	run   func(at time.Time)
	at    time.Time
}

// offer adds work that holds so many bytes, unless the queue is full.
func (q *queue) offer(bytes int, run func(at time.Time)) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.bytes+bytes+jobOverhead <= q.limit {
		q.lost = nil
		q.add(bytes, run)
		return true
	}
	if q.lost == nil {
		lost := new(int)
		q.lost = lost
		q.add(0, func(at time.Time) { q.onDrop(at, *lost) })
	}
	*q.lost += bytes
	return false
}

// force adds work that ends what an accepted offer began, so it is bounded too.
func (q *queue) force(run func(at time.Time)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.add(0, run)
}

func (q *queue) add(bytes int, run func(at time.Time)) {
	q.latest = time.Now()
	q.bytes += bytes + jobOverhead
	q.jobs = append(q.jobs, job{bytes + jobOverhead, run, q.latest})
	if len(q.jobs) == 1 {
		select {
		case q.wake <- struct{}{}:
		default:
		}
	}
}

// work waits for jobs and runs them. It reports whether more can come.
func (q *queue) work() (more bool) {
	select {
	case <-q.wake:
		more = q.awaitLull()
	case <-q.ended:
	}
	q.mu.Lock()
	jobs := q.jobs
	q.jobs, q.lost = nil, nil
	q.mu.Unlock()
	for i, next := range jobs {
		next.run(next.at)
		jobs[i] = job{}
		q.mu.Lock()
		q.bytes -= next.bytes
		q.mu.Unlock()
	}
	return more
}

func (q *queue) awaitLull() (more bool) {
	for began := time.Now(); ; {
		select {
		case <-q.ended:
			return false
		case <-time.After(lull):
		}
		q.mu.Lock()
		extra := time.Duration(q.bytes>>20) * waitPerMiB
		due := time.Since(q.latest) >= lull+extra || time.Since(began) >= longestWait+extra || q.bytes > q.limit/4
		q.mu.Unlock()
		if due {
			return true
		}
	}
}

// waiting returns the bytes of the work that is not yet done.
func (q *queue) waiting() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.bytes
}
