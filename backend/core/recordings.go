package core

import (
	"slices"

	"patchbay/backend/recording"
	"patchbay/backend/wire"
)

func unfinished(call wire.Call) bool {
	return call.Outcome == wire.Queued || call.Outcome == wire.Running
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
			call.HasLoadReport = call.Reply != nil && call.Reply.Path == wire.LoadReportPath
			calls[i] = &wire.Paired{Call: call.Call, Reply: call.Reply}
		}
		if err := c.store.AddPaired(calls); err != nil {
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

// storeFrames takes frames that are already masked.
func (c *Core) storeFrames(server string, callID int64, frames []*wire.Frame) {
	log := c.journal.NewLog(server)
	for _, frame := range frames {
		frame.CallID = callID
		log.Record(frame, nil)
	}
}
