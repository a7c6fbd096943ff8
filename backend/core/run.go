package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// mostKept bounds the finished calls whose unmasked results stay in memory.
const mostKept = 50

func (c *Core) run(ctx context.Context, running *Running, request CallRequest, turn *session.Turn) {
	defer close(running.done)
	defer turn.Leave()
	defer running.cancel()
	var reply *wire.Reply
	var sent time.Time
	err := turn.Wait(ctx)
	if err == nil {
		err = running.record(func() error { return c.store.MarkRunning(running.ID) })
		running.update(func(result *Result) { result.Outcome = wire.Running })
	}
	if err == nil {
		err = running.peer.withSession(ctx, func(s *session.Session) error {
			prepared, err := c.prepareCall(ctx, s, running, request)
			prepared.OnTask = func(task wire.Task) {
				turn.Leave()
				running.update(func(result *Result) { result.Task = &task })
				if c.options.OnTask != nil {
					c.options.OnTask(task)
				}
			}
			if err == nil {
				sent = time.Now()
				reply, err = s.Do(ctx, prepared)
			}
			return err
		})
	}
	if request.WantsBlocks && reply != nil {
		go reply.Blocks()
	}
	result := running.snapshot()
	if !sent.IsZero() {
		result.Duration = time.Since(sent)
	}
	result.Progress, result.Task, result.Reply = nil, nil, reply
	refusal, _ := errors.AsType[*session.Refusal](err)
	switch {
	case err == nil:
		if result.Outcome = reply.Outcome(); reply != nil {
			result.Size = len(reply.Value.Raw)
		}
	case errors.Is(err, context.Canceled), errors.Is(err, session.ErrClosed), refusal != nil && refusal.ByUser:
		result.Outcome = wire.Cancelled
	default:
		result.Outcome, result.Failure = wire.Failed, running.explain(err)
	}
	if result.Outcome == wire.Cancelled {
		// There is no answer to lose, so Cancel need not wait for the store.
		running.update(func(current *Result) { *current = result })
	}
	if sent.IsZero() {
		running.err = c.recordArguments(running, request, running.peer.knownSchema(request.subject()))
	}
	c.finish(running, result)
	if request.Automatic && !running.unrecorded {
		c.boundRereads(running)
	}
}

// explain returns the call's failure as it may be shown and stored.
func (r *Running) explain(err error) *wire.Failure {
	return r.peer.explain(err, wire.StageCall).Masked(r.masker.Mask)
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
func (c *Core) finish(running *Running, result Result) {
	running.err = cmp.Or(running.record(func() error { return c.journal.Finish(result.Call, result.Reply) }), running.err)
	// The store's copy serves, unless it is masked or missing.
	keep := c.options.Desktop && (running.err != nil || running.unrecorded || result.Reply != nil && running.masker.Changed())
	if reply := result.Reply; c.options.Desktop && !keep && reply != nil {
		// The window is about to ask for it, and need not read back what was just written.
		_, _ = cached(&c.bodies, reply.Frame.ID, func() (*wire.Reply, int, error) { return reply, len(reply.Frame.Body), nil })
	}
	if running.err != nil && result.Failure == nil && c.options.Desktop {
		result.Failure = wire.AsFailure(running.err, wire.StageCall)
	}
	c.depart(running)
	c.mu.Lock()
	if !keep {
		delete(c.calls, running.ID)
	} else if c.kept = append(c.kept, running.ID); len(c.kept) > mostKept {
		delete(c.calls, c.kept[0])
		c.kept = c.kept[1:]
	}
	c.mu.Unlock()
	running.update(func(current *Result) { *current = result })
	if result.Method == wire.Subscribe || result.Method == wire.Unsubscribe {
		running.peer.changed()
	}
}
