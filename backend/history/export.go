package history

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"patchbay/backend/mask"
	"patchbay/backend/pool"
	"patchbay/backend/recording"
	"patchbay/backend/reject"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Export writes the finished calls of a server, or of all for "", and
// returns how many. It masks them again with every secret that is known by now,
// and so fails if the key that seals some is locked.
func (h *History) Export(ctx context.Context, to io.Writer, server string) (int, error) {
	calls, err := h.Calls(store.Filter{Server: server, Limit: math.MaxInt32})
	if err != nil {
		return 0, err
	}
	calls = slices.DeleteFunc(calls, wire.Call.Unfinished)
	if len(calls) == 0 {
		return 0, reject.NotFound("there is nothing to export: the history has no finished call to %s", cmp.Or(server, "any server"))
	}
	slices.Reverse(calls)
	recalled, err := h.servers.Recall(ctx, true)
	if err != nil {
		return 0, reject.Invalid("nothing was exported, because the secrets to keep out of it cannot be opened: %w", err)
	}
	// First all is read, since a later call may show that an earlier one holds a secret.
	err = h.eachRecorded(calls, nil, func(masker *mask.Masker, texts []*string, _ func(*recording.Writer) error) error {
		for _, text := range texts {
			recalled.Learn(masker, *text)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	writer, err := recording.NewWriter(to)
	if err != nil {
		return 0, err
	}
	return len(calls), h.eachRecorded(calls, recalled, func(masker *mask.Masker, texts []*string, write func(*recording.Writer) error) error {
		for _, text := range texts {
			*text = masker.Tagged(*text)
		}
		return write(writer)
	})
}

// recordedVisitor takes a server's introduction or a call: its masker, its texts, and what writes it with those texts.
type recordedVisitor func(masker *mask.Masker, texts []*string, write func(*recording.Writer) error) error

// eachRecorded visits some calls in order, and before each server's first call its introduction.
func (h *History) eachRecorded(calls []wire.Call, recalled *mask.Recalled, visit recordedVisitor) error {
	maskers := map[string]func(pool.Request) *mask.Masker{}
	for _, listed := range calls {
		if maskers[listed.Server] == nil {
			maskers[listed.Server] = h.masks(listed.Server).ForRequests()
			frames, err := h.data.Store.Frames.Introduction(listed.Server)
			if err != nil {
				return err
			}
			err = visit(maskers[listed.Server](pool.Request{}).With(recalled), bodiesOf(frames), func(writer *recording.Writer) error {
				return writer.Server(&recording.Server{Name: listed.Server, Frames: frames})
			})
			if err != nil {
				return err
			}
		}
		call, err := h.recordedCall(listed.ID)
		if err != nil {
			return err
		}
		masker := maskers[listed.Server](pool.RequestOf(call.Call)).With(recalled)
		texts := append([]*string{&call.Arguments, &call.Meta, &call.Name}, bodiesOf(call.Frames)...)
		if call.Failure != nil {
			texts = append(texts, &call.Failure.Message, &call.Failure.Evidence, &call.Failure.Target)
		}
		for i := range call.Flaws {
			texts = append(texts, &call.Flaws[i].Message)
		}
		if err := visit(masker, texts, func(writer *recording.Writer) error { return writer.Call(call) }); err != nil {
			return err
		}
	}
	return nil
}

func bodiesOf(frames []*wire.Frame) (bodies []*string) {
	for _, frame := range frames {
		bodies = append(bodies, &frame.Body)
	}
	return bodies
}

func (h *History) recordedCall(id int64) (*recording.Call, error) {
	stored, err := h.data.Store.Calls.Get(id)
	if err != nil {
		return nil, err
	}
	frames, err := h.data.Store.Frames.OfCall(id)
	call := &recording.Call{Call: stored.Call}
	for i := range frames {
		call.Frames = append(call.Frames, &frames[i])
		if frames[i].ID == stored.ReplyFrame {
			call.Reply = &wire.Reply{Frame: &frames[i], Path: stored.ReplyPath}
		}
	}
	return call, err
}
