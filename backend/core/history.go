package core

import (
	"errors"

	"github.com/tidwall/gjson"

	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// The store's own filters and rows serve the faces as they are.
type (
	// HistoryFilter picks calls.
	HistoryFilter = store.Filter
	// FrameFilter picks frames.
	FrameFilter = store.FrameFilter
	// FrameRow is a frame without its body.
	FrameRow = store.FrameRow
)

// History returns calls, newest first, without arguments or failures.
func (c *Core) History(filter HistoryFilter) ([]wire.Call, error) {
	if filter.Search != "" {
		c.searched.Store(true)
	}
	calls, err := c.store.CallsByTime(filter)
	if errors.Is(err, store.ErrNoWords) {
		err = invalid("%w", err)
	}
	return calls, err
}

// Call returns a call with its reply. What comes from the store is masked.
func (c *Core) Call(id int64) (Result, error) {
	if running := c.running(id); running != nil {
		result := running.snapshot()
		result.Arguments, result.Meta = running.masker.Tagged(result.Arguments), running.masker.Tagged(result.Meta)
		return result, nil
	}
	return c.storedResult(id)
}

func (c *Core) storedResult(id int64) (Result, error) {
	call, err := c.storedCall(id)
	if err != nil || call.ReplyFrame == 0 {
		return Result{Call: call.Call}, err
	}
	reply, err := cached(&c.bodies, call.ReplyFrame, func() (*wire.Reply, int, error) {
		frame, err := c.store.Frame(call.ReplyFrame)
		return &wire.Reply{
			Frame: &frame, Path: call.ReplyPath, Value: gjson.Get(frame.Body, call.ReplyPath), IsError: call.Outcome == wire.RPCError,
		}, len(frame.Body), err
	})
	return Result{Call: call.Call, Reply: reply}, err
}

func (c *Core) storedCall(id int64) (store.Call, error) {
	call, err := c.store.Call(id)
	if errors.Is(err, store.ErrNotFound) {
		err = notFound("there is no call %d in the history", id)
	}
	return call, err
}

// CallFrames returns every frame of a call, with bodies, oldest first.
func (c *Core) CallFrames(id int64) ([]wire.Frame, error) { return c.store.CallFrames(id) }

// FrameRows returns a page of frames, oldest first, and how many match in all.
func (c *Core) FrameRows(filter FrameFilter) (rows []FrameRow, total int, err error) {
	return c.store.FrameRows(filter)
}

// Counterpart returns the id of a logged request's reply or of a logged
// reply's request, and 0 when the log holds none.
func (c *Core) Counterpart(frameID int64) (int64, error) {
	frame, err := c.store.Counterpart(frameID)
	if errors.Is(err, store.ErrNotFound) {
		return 0, nil
	}
	return frame.ID, err
}
