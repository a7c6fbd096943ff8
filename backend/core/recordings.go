package core

import (
	"cmp"
	"io"
	"math"
	"slices"

	"patchbay/backend/recording"
	"patchbay/backend/wire"
)

func unfinished(call wire.Call) bool {
	return call.Outcome == wire.Queued || call.Outcome == wire.Running
}

// ExportRecording writes the finished calls of a server, or of all for "", and
// returns how many. It reads only the store, where secrets are already masked.
func (c *Core) ExportRecording(to io.Writer, server string) (int, error) {
	calls, err := c.History(HistoryFilter{Server: server, Limit: math.MaxInt32})
	if err != nil {
		return 0, err
	}
	if calls = slices.DeleteFunc(calls, unfinished); len(calls) == 0 {
		return 0, notFound("there is nothing to export: the history has no finished call to %s", cmp.Or(server, "any server"))
	}
	writer, err := recording.NewWriter(to)
	if err != nil {
		return 0, err
	}
	introduced := map[string]bool{}
	for _, call := range slices.Backward(calls) {
		if !introduced[call.Server] {
			introduced[call.Server] = true
			frames, err := c.store.Introduction(call.Server)
			if err == nil {
				err = writer.Server(&recording.Server{Name: call.Server, Frames: frames})
			}
			if err != nil {
				return 0, err
			}
		}
		if err := c.exportCall(writer, call.ID); err != nil {
			return 0, err
		}
	}
	return len(calls), nil
}

func (c *Core) exportCall(writer *recording.Writer, id int64) error {
	stored, err := c.storedCall(id)
	if err != nil {
		return err
	}
	frames, err := c.store.CallFrames(id)
	if err != nil {
		return err
	}
	call := &recording.Call{Call: stored.Call}
	for i := range frames {
		if call.Frames = append(call.Frames, &frames[i]); frames[i].ID == stored.ReplyFrame {
			call.Reply = &wire.Reply{Frame: &frames[i], Path: stored.ReplyPath}
		}
	}
	return writer.Call(call)
}

// OpenRecording adds the calls in a file to the history and returns them,
// oldest first. A broken file adds nothing, and no server is saved or started.
func (c *Core) OpenRecording(path string) (added []wire.Call, err error) {
	opened, err := recording.ReadFile(path)
	if err != nil {
		return nil, invalid("%w", err)
	}
	defer c.events.publish(CallsChanged, 0)
	for _, server := range opened.Servers {
		// What a server has said of itself here outranks what a file says of it.
		if own, err := c.store.Introduction(server.Name); err != nil {
			return nil, err
		} else if len(own) == 0 {
			c.storeFrames(server.Name, 0, server.Frames)
		}
	}
	const callsInTransaction = 200
	for batch := range slices.Chunk(opened.Calls, callsInTransaction) {
		calls := make([]*wire.Paired, len(batch))
		for i, call := range batch {
			call.Source = wire.FromRecording
			calls[i] = &wire.Paired{Call: call.Call, Reply: call.Reply}
		}
		if err := c.store.AddPaired(calls, alreadyMasked); err != nil {
			return added, err
		}
		for i, call := range calls {
			c.storeFrames(call.Server, call.ID, batch[i].Frames)
		}
		if err := c.journal.FinishPaired(calls); err != nil {
			return added, err
		}
		for _, call := range calls {
			added = append(added, call.Call)
		}
	}
	return added, nil
}

func alreadyMasked(text string) string { return text }

func (c *Core) storeFrames(server string, callID int64, frames []*wire.Frame) {
	log := c.journal.NewLog(server, alreadyMasked)
	for _, frame := range frames {
		frame.CallID = callID
		log.Record(frame)
	}
}
