package core

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"patchbay/backend/mask"
	"patchbay/backend/recording"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// ExportRecording writes the finished calls of a server, or of all for "", and
// returns how many. It masks them again with every secret that is known by now,
// and so fails if the key that seals some is locked.
func (c *Core) ExportRecording(ctx context.Context, to io.Writer, server string) (int, error) {
	calls, err := c.History(HistoryFilter{Server: server, Limit: math.MaxInt32})
	if err != nil {
		return 0, err
	}
	if calls = slices.DeleteFunc(calls, unfinished); len(calls) == 0 {
		return 0, notFound("there is nothing to export: the history has no finished call to %s", cmp.Or(server, "any server"))
	}
	slices.Reverse(calls)
	recalled, err := c.recall(ctx, true)
	if err != nil {
		return 0, invalid("nothing was exported, because the secrets to keep out of it cannot be opened: %w", err)
	}
	// First all is read, since a later call may show that an earlier one holds a secret.
	learn := func(masker *mask.Masker, text string) string {
		recalled.Learn(masker, text)
		return text
	}
	if err := c.writeRecording(io.Discard, calls, nil, learn); err != nil {
		return 0, err
	}
	return len(calls), c.writeRecording(to, calls, recalled, (*mask.Masker).Tagged)
}

// writeRecording writes calls, each text of them as change returns it.
func (c *Core) writeRecording(to io.Writer, calls []wire.Call, recalled *mask.Recalled, change func(*mask.Masker, string) string) error {
	writer, err := recording.NewWriter(to)
	if err != nil {
		return err
	}
	marks := map[string]func(string) store.Marks{}
	for _, listed := range calls {
		p := c.peer(listed.Server)
		if marks[p.name] == nil {
			marks[p.name] = p.marks()
			frames, err := c.store.Introduction(p.name)
			masker := p.masks.Masker(marks[p.name]("")).With(recalled)
			for _, frame := range frames {
				frame.Body = change(masker, frame.Body)
			}
			if err := cmp.Or(err, writer.Server(&recording.Server{Name: p.name, Frames: frames})); err != nil {
				return err
			}
		}
		call, err := c.recordedCall(listed.ID)
		if err != nil {
			return err
		}
		masker := p.maskerFor(requestOf(call.Call), marks[p.name]).With(recalled)
		call.Arguments, call.Meta, call.Name = change(masker, call.Arguments), change(masker, call.Meta), change(masker, call.Name)
		for _, frame := range call.Frames {
			frame.Body = change(masker, frame.Body)
		}
		call.Failure = call.Failure.Masked(masker.Mask)
		if err := writer.Call(call); err != nil {
			return err
		}
	}
	return nil
}

func (c *Core) recordedCall(id int64) (*recording.Call, error) {
	stored, err := c.storedCall(id)
	if err != nil {
		return nil, err
	}
	frames, err := c.store.CallFrames(id)
	call := &recording.Call{Call: stored.Call}
	for i := range frames {
		call.Frames = append(call.Frames, &frames[i])
		if frames[i].ID == stored.ReplyFrame {
			call.Reply = &wire.Reply{Frame: &frames[i], Path: stored.ReplyPath}
		}
	}
	return call, err
}
