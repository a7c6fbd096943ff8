package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"patchbay/backend/datafolder"
	"patchbay/backend/events"
	"patchbay/backend/mask"
	"patchbay/backend/memo"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// Running is a call that this process makes. Its exported fields never change.
type Running struct {
	ID      int64
	Request Request // unmasked
	Options CallOptions
	Masker  *mask.Masker // knows the secrets of this call

	peer         *peer
	data         *datafolder.Folder
	unrecorded   bool
	storedName   string // as its row has it
	cancel       context.CancelFunc
	endWork      func()
	done         chan struct{}
	awaitsReply  atomic.Bool
	loggedBefore int64 // its peer's count when its turn came

	mu     sync.Mutex
	result Result
	flaws  []wire.Flaw
	err    error
}

// Done is closed when the call has ended, and is stored.
func (r *Running) Done() <-chan struct{} { return r.done }

// Wait returns the finished call with its reply unmasked. An error means that
// it could not be recorded; the result is good all the same.
func (r *Running) Wait() (Result, error) {
	<-r.done
	return r.snapshot(), r.err
}

// RequestNow is Request under the name that its server has by now.
func (r *Running) RequestNow() Request {
	request := r.Request
	request.Server = r.snapshot().Server
	return request
}

func (r *Running) snapshot() Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.result
}

func (r *Running) update(change func(*Result)) {
	r.mu.Lock()
	change(&r.result)
	r.mu.Unlock()
	r.publish()
}

func (r *Running) publish() {
	if !r.Options.IsAttempt {
		r.data.Events.ChangedFor(events.Calls, r.ID)
	}
}

// saw takes a frame of the call.
func (r *Running) saw(frame *wire.Frame) {
	if frame.Direction != wire.In || frame.Kind != wire.Notification {
		return
	}
	if r.Options.OnNotification != nil {
		r.Options.OnNotification(strings.TrimPrefix(frame.Body, "\uFEFF"))
	}
	if progress := wire.ProgressOf(frame); progress != nil {
		r.update(func(result *Result) { result.Progress = progress })
	}
}

func (r *Running) run(ctx context.Context, turn *session.Turn) {
	defer r.peer.leaveIfDue()
	defer close(r.done)
	link := r.peer.link
	if via := r.Options.Via; via != nil {
		link = via.link
		defer via.Close()
	}
	defer turn.Leave()
	defer r.cancel()
	var reply *wire.Reply
	var sent time.Time
	err := turn.Wait(ctx)
	r.loggedBefore = r.peer.logged.Load()
	if err == nil {
		err = r.peer.withSession(ctx, link, func(s *session.Session) error {
			prepared, err := r.prepare(ctx, s)
			if err == nil {
				r.update(func(result *Result) { result.Outcome = wire.Running })
				sent = time.Now()
				reply, err = r.send(ctx, s, prepared, turn)
				r.noteSkillRead(s, prepared, reply)
			}
			return err
		})
	}
	if r.Request.WantsBlocks && reply != nil {
		go reply.Blocks()
	}
	r.finish(r.conclude(reply, sent, err))
}

func (r *Running) send(ctx context.Context, s *session.Session, prepared session.Request, turn *session.Turn) (*wire.Reply, error) {
	if sender := r.Options.Sender; sender != nil {
		return nil, sender.Send(ctx, r, s, prepared)
	}
	prepared.OnTask = func(task wire.Task) {
		turn.Leave()
		r.update(func(result *Result) { result.Task = &task })
		if onTask := r.peer.pool.options.OnTask; onTask != nil {
			onTask(task)
		}
	}
	r.awaitsReply.Store(true)
	defer r.awaitsReply.Store(false)
	return s.Do(ctx, prepared)
}

// conclude returns how the call has ended. sent is zero if it never was.
func (r *Running) conclude(reply *wire.Reply, sent time.Time, err error) Result {
	result := r.snapshot()
	result.Progress, result.Task, result.Reply = nil, nil, reply
	result.Flaws = r.flawsSoFar()
	if !sent.IsZero() {
		result.Duration = time.Since(sent)
	}
	refusal, _ := errors.AsType[*session.Refusal](err)
	switch {
	case err == nil:
		result.Outcome = reply.Outcome()
		if reply != nil {
			result.Size = len(reply.Value.Raw)
		}
	case errors.Is(err, context.Canceled), errors.Is(err, session.ErrClosed), refusal != nil && refusal.ByUser:
		result.Outcome = wire.Cancelled
		result.Declined = refusal != nil && refusal.ByUser
	default:
		result.Outcome = wire.Failed
		result.Failure = r.peer.explain(err, wire.StageCall).Masked(r.Masker.Mask)
	}
	if r.Options.Sender != nil && !sent.IsZero() {
		r.Options.Sender.Conclude(r, &result)
		if !r.unrecorded {
			r.data.StoreFrames(result.Server, r.ID, result.Reply.Frame)
		}
		return result
	}
	if result.Outcome == wire.Cancelled {
		// There is no answer to lose, so Cancel need not wait for the store.
		r.update(func(current *Result) { *current = result })
	}
	if sent.IsZero() {
		r.err = r.recordArguments(r.Request, r.peer.masks.knownSchema(r.Request.Subject()), wire.Queued)
	}
	return result
}

// record writes to the store, unless the call is kept out of the history.
func (r *Running) record(write func() error) error {
	if r.unrecorded {
		return nil
	}
	if err := write(); err != nil {
		return fmt.Errorf("the call could not be recorded: %w", err)
	}
	return nil
}

// finish stores the end of a call before anyone is shown its answer.
func (r *Running) finish(result Result) {
	stored := result.Call
	if result.Declined {
		stored.Failure = &wire.Failure{Stage: wire.StageCall, Code: wire.Declined, Message: "the sampling request was declined"}
	}
	r.err = cmp.Or(r.record(func() error { return r.data.Journal.Finish(stored, result.Reply) }), r.err)
	r.err = cmp.Or(r.err, r.record(func() error { return r.maskLogsAgain(stored) }))
	pool, reply := r.peer.pool, result.Reply
	hold := false
	if pool.options.HoldsResults && !r.Options.IsAttempt {
		// The store's copy serves, unless it is masked or missing.
		hold = r.err != nil || r.unrecorded || reply != nil && r.Masker.Changed()
		if !hold && reply != nil {
			// The window is about to ask for it, and need not read back what was just written.
			_, _ = memo.Get(r.data.Memo, reply.Frame.ID, func() (*wire.Reply, int, error) { return reply, len(reply.Frame.Body), nil })
		}
		if r.err != nil && result.Failure == nil {
			result.Failure = wire.AsFailure(r.err, wire.StageCall)
		}
	}
	pool.depart(r)
	r.update(func(current *Result) { *current = result })
	r.awaitVerdict(result)
	pool.retire(r, hold)
	if result.Method == wire.Subscribe || result.Method == wire.Unsubscribe {
		r.peer.changed()
	}
	if r.Request.Automatic && !r.unrecorded {
		r.boundRereads()
	}
}
