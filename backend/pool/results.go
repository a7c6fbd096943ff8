package pool

import (
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/memo"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// mostHeld bounds the finished calls whose unmasked results stay in memory. It holds for each
// source, and for automatic reads, apart: an app's polls must not push out the call that it shows.
const mostHeld = 50

// Result is a call and, once the server has answered, its reply.
type Result struct {
	wire.Call
	Progress *wire.Progress // the latest, while it runs
	Task     *wire.Task     // the latest status, if it became one and is still running
	Reply    *wire.Reply    // nil also for a message that was due no reply
	// Unanswered is why CallOptions.Answer could not settle a question.
	Unanswered error
}

// Running returns a call that this process is making, or whose result it holds; else nil.
func (p *Pool) Running(id int64) *Running {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls[id]
}

// Call returns a call with its reply. What comes from the store is masked.
func (p *Pool) Call(id int64) (Result, error) {
	if running := p.Running(id); running != nil {
		result := running.snapshot()
		result.Arguments, result.Meta = running.Masker.Tagged(result.Arguments), running.Masker.Tagged(result.Meta)
		return result, nil
	}
	return p.StoredCall(id)
}

// StoredCall is Call as the store has it, whatever this process holds.
func (p *Pool) StoredCall(id int64) (Result, error) {
	call, err := p.data.Store.Calls.Get(id)
	if err != nil || call.ReplyFrame == 0 {
		return Result{Call: call.Call}, err
	}
	reply, err := memo.Get(p.data.Memo, call.ReplyFrame, func() (*wire.Reply, int, error) {
		frame, err := p.data.Store.Frames.Get(call.ReplyFrame)
		return &wire.Reply{
			Frame: &frame, Path: call.ReplyPath, Value: gjson.Get(frame.Body, call.ReplyPath), IsError: call.Outcome == wire.RPCError,
		}, len(frame.Body), err
	})
	return Result{Call: call.Call, Reply: reply}, err
}

// retire takes a call that has ended out of the pool, or holds it in place of the oldest of its kind.
func (p *Pool) retire(running *Running, hold bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !hold {
		delete(p.calls, running.ID)
		return
	}
	p.held = append(p.held, running.ID)
	alike := slices.DeleteFunc(slices.Clone(p.held), func(id int64) bool {
		other := p.calls[id]
		return other.Options.Source != running.Options.Source || other.Request.Automatic != running.Request.Automatic
	})
	if len(alike) > mostHeld {
		delete(p.calls, alike[0])
		p.held = slices.DeleteFunc(p.held, func(id int64) bool { return id == alike[0] })
	}
}

// ForgetDeleted must follow the deletion of calls from the store.
func (p *Pool) ForgetDeleted() {
	p.dropDeleted()
	p.data.HistoryChanged()
}

func (p *Pool) dropDeleted() {
	p.DropHeld(func(id int64) bool {
		_, err := p.data.Store.Calls.Get(id)
		return id > 0 && errors.Is(err, reject.ErrNotFound)
	})
}

// FollowRename gives the finished calls in memory their server's new name, as the store has given its own.
func (p *Pool) FollowRename(from, to string) {
	p.Listener.Renamed(servers.SavedAs(from), servers.SavedAs(to))
	p.mu.Lock()
	held := xslices.Map(p.held, func(id int64) *Running { return p.calls[id] })
	p.mu.Unlock()
	for _, running := range held {
		call := running.snapshot()
		if call.Server != from {
			continue
		}
		// That of a removed server stays under its name.
		if isOfRemoved, _ := p.data.Store.Servers.RemovedSince(from, call.StartedAt); !isOfRemoved {
			running.update(func(result *Result) { result.Server = to })
		}
	}
}

// DropHeld lets go of the finished calls whose copies in memory are out of date.
func (p *Pool) DropHeld(outdated func(id int64) bool) {
	p.mu.Lock()
	held := slices.Clone(p.held)
	p.mu.Unlock()
	gone := slices.DeleteFunc(held, func(id int64) bool { return !outdated(id) }) // which may ask the store
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, id := range gone {
		delete(p.calls, id)
	}
	p.held = slices.DeleteFunc(p.held, func(id int64) bool { return slices.Contains(gone, id) })
}
