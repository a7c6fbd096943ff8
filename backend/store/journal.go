package store

import (
	"path/filepath"
	"sync"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

const (
	batchDelay = 15 * time.Millisecond
	// Past this much unwritten, a server that floods a call waits for the disk.
	mostUnwrittenBytes  = 32 << 20
	frameOverhead       = 200
	batchesPerWriteback = 16
)

// Journal writes frames in batches, off the path of the calls that make them.
type Journal struct {
	// BeforeMasking, if it is set before the first frame, is called once for each batch.
	BeforeMasking func()

	store   *Store
	written func(callIDs map[int64]bool) // after each batch; 0 stands for frames outside calls

	writing sync.Mutex // held for a whole batch, so batches keep their order
	unended []ending   // what Finish could not write; under writing
	batches int        // under writing

	mu        sync.Mutex
	queue     []*entry
	unwritten int // bytes in queue that belong to calls
	dropped   int // entries in queue that are dropped
	delay     time.Duration
	timer     *time.Timer // set while a batch is due; an earlier flush leaves it, since setting one wakes a thread
	fired     bool
	closed    bool
}

type ending struct {
	call  wire.Call
	reply *wire.Reply
}

func (e ending) write(tx transaction) error {
	finished := Call{Call: e.call}
	if e.reply != nil {
		finished.ReplyFrame, finished.ReplyPath = e.reply.Frame.ID, e.reply.Path
	}
	return finishCall(tx, finished)
}

type entry struct {
	log    *Log
	frame  *wire.Frame                   // nil once dropped
	id     int64                         // set under Journal.writing
	masked func() (wire.Frame, []Secret) // nil once dropped

	replaces  *entry // the same line of stderr, as far as it had come
	droppable bool   // outside any call, and after the first frames of its log
}

// NewJournal returns a journal that calls written after each batch.
func (s *Store) NewJournal(written func(callIDs map[int64]bool)) *Journal {
	return &Journal{store: s, written: written, delay: batchDelay}
}

// Record queues a frame. Its ID is set when it is written. With no masking it is stored as it is.
func (l *Log) Record(frame *wire.Frame, masking Masking) {
	j := l.journal
	queued := &entry{log: l, frame: frame}
	queued.masked = sync.OnceValues(func() (stored wire.Frame, secrets []Secret) {
		if stored = *frame; masking != nil {
			secrets = masking(&stored)
		}
		return stored, secrets
	})
	j.mu.Lock()
	j.queue = append(j.queue, queued)
	l.follow(queued)
	if frame.CallID == 0 {
		j.dropped += l.bound(queued)
	} else {
		j.unwritten += len(frame.Body) + frameOverhead
	}
	if j.dropped > keptLatest && j.dropped > len(j.queue)/2 {
		j.compact()
	}
	// A reply is written with its call's end, straight after.
	full := j.unwritten > mostUnwrittenBytes && frame.Kind != wire.Result
	if j.timer == nil && !j.closed {
		j.timer = time.AfterFunc(j.delay, j.flushDue)
	}
	j.mu.Unlock()
	if full {
		_ = j.Flush() // the frames stay queued, and the call's end reports the error
	}
}

func (j *Journal) flushDue() {
	j.mu.Lock()
	j.fired = true
	j.mu.Unlock()
	_ = j.Flush() // the frames stay queued
}

func (j *Journal) compact() {
	kept := j.queue[:0]
	for _, queued := range j.queue {
		if queued.frame != nil {
			kept = append(kept, queued)
		}
	}
	clear(j.queue[len(kept):])
	j.queue, j.dropped = kept, 0
}

// Flush writes what is queued.
func (j *Journal) Flush() error { return j.flush(nil) }

// Finish writes what is queued and the end of a call, all or nothing. After
// an error, the next batch tries again.
func (j *Journal) Finish(call wire.Call, reply *wire.Reply) error {
	end := ending{call, reply}
	err := j.flush(end.write)
	if err != nil {
		j.writing.Lock()
		j.unended = append(j.unended, end)
		j.writing.Unlock()
	}
	return err
}

// Close writes what is queued and stops the batches.
func (j *Journal) Close() error {
	j.mu.Lock()
	j.closed = true
	if j.timer != nil {
		j.timer.Stop()
	}
	j.mu.Unlock()
	return j.Flush()
}

// batch is what one transaction writes.
type batch struct {
	entries []*entry
	frames  []*wire.Frame                   // of entries, which may be dropped meanwhile
	masked  []func() (wire.Frame, []Secret) // likewise
	trims   map[*Log]trim
	bytes   int
}

func (j *Journal) flush(also func(transaction) error) error {
	j.writing.Lock()
	defer j.writing.Unlock()
	next := j.take()
	if len(next.entries) == 0 && len(j.unended) == 0 && also == nil {
		return nil
	}
	// Masking may need the key, which is not to be waited for under the database's lock.
	if j.BeforeMasking != nil {
		j.BeforeMasking()
	}
	for _, masked := range next.masked {
		masked()
	}
	began := time.Now()
	callIDs := map[int64]bool{}
	err := j.store.write(func(tx transaction) error {
		if err := j.writeBatch(tx, next, callIDs); err != nil || also == nil {
			return err
		}
		return also(tx)
	})
	j.mu.Lock()
	// Under a flood, leave the database to others most of the time.
	j.delay = min(max(batchDelay, 3*time.Since(began)), time.Second)
	if err != nil {
		j.putBack(next)
	}
	j.mu.Unlock()
	if err == nil {
		j.unended = nil
		j.written(callIDs)
		j.batches++
		if j.batches%batchesPerWriteback == 0 {
			// SQLite syncs its log within some call's write, every 80 or so. It holds no lock on that file.
			go platform.StartWriteback(filepath.Join(j.store.dir, databaseFile+"-wal"))
		}
	}
	return err
}

func (j *Journal) take() batch {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.fired {
		j.timer, j.fired = nil, false
	}
	j.compact()
	next := batch{entries: j.queue, trims: map[*Log]trim{}, bytes: j.unwritten}
	j.queue, j.unwritten = nil, 0
	for _, queued := range next.entries {
		next.frames, next.masked = append(next.frames, queued.frame), append(next.masked, queued.masked)
		if _, seen := next.trims[queued.log]; !seen {
			next.trims[queued.log] = queued.log.takeTrim()
		}
	}
	return next
}

// putBack keeps a batch that could not be written for the next try, within
// the bound on memory.
func (j *Journal) putBack(failed batch) {
	for i, queued := range failed.entries {
		queued.id, failed.frames[i].ID = 0, 0 // those ids will go to other frames
	}
	if j.unwritten+failed.bytes <= mostUnwrittenBytes {
		j.queue, j.unwritten = append(failed.entries, j.queue...), j.unwritten+failed.bytes
	}
}

func (j *Journal) writeBatch(tx transaction, next batch, callIDs map[int64]bool) (err error) {
	writer := j.store.Frames.newFrameWriter(tx)
	for i, queued := range next.entries {
		// The gap is after a log's first frames, which this batch may hold too.
		if trim, due := next.trims[queued.log]; due && queued.droppable {
			delete(next.trims, queued.log)
			if err := queued.log.applyTrim(tx, writer, trim); err != nil {
				return err
			}
		}
		frame := next.frames[i]
		stored, secrets := next.masked[i]()
		if queued.id, err = writer.addInPlaceOf(queued.replaces, queued.log.server, stored, secrets); err != nil {
			return err
		}
		frame.ID, callIDs[frame.CallID] = queued.id, true
	}
	for _, end := range j.unended {
		if end.reply != nil && end.reply.Frame.ID == 0 {
			continue // its reply was too large to hold on to, so it reads as interrupted
		}
		if err := end.write(tx); err != nil {
			return err
		}
	}
	return nil
}
