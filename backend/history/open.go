package history

import (
	"slices"

	"patchbay/backend/events"
	"patchbay/backend/recording"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

// OpenRecording adds the calls in a file to the history and returns them,
// oldest first. A broken file adds nothing, and no server is saved or started.
func (h *History) OpenRecording(path string) (added []wire.Call, err error) {
	opened, err := recording.ReadFile(path)
	if err != nil {
		return nil, reject.Invalid("%w", err)
	}
	defer h.data.Events.Changed(events.Calls)
	for _, server := range opened.Servers {
		// What a server has said of itself here outranks what a file says of it.
		if own, err := h.data.Store.Frames.Introduction(server.Name); err != nil {
			return nil, err
		} else if len(own) == 0 {
			h.data.StoreFrames(server.Name, 0, server.Frames...)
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
		if err := h.data.Store.Calls.AddPaired(calls); err != nil {
			return added, err
		}
		for i, call := range calls {
			h.data.StoreFrames(call.Server, call.ID, batch[i].Frames...)
		}
		if err := h.data.Journal.FinishPaired(calls); err != nil {
			return added, err
		}
		for _, call := range calls {
			added = append(added, call.Call)
		}
	}
	return added, nil
}
