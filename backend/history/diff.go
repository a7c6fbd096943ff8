package history

import (
	"fmt"

	"patchbay/backend/diff"
	"patchbay/backend/mask"
	"patchbay/backend/memo"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

type diffKey struct{ before, after int64 }

// Diff returns how one finished call differs from another.
func (h *History) Diff(before, after int64) ([]diff.Change, error) {
	return memo.Get(h.data.Memo, diffKey{before, after}, func() ([]diff.Change, int, error) {
		var sides [2]diff.Side
		for i, id := range []int64{before, after} {
			call, err := h.pool.Call(id)
			if err != nil {
				return nil, 0, err
			} else if call.Unfinished() {
				return nil, 0, reject.Invalid("call %d has not ended yet", id)
			}
			if err := pool.CheckArguments(call.Call); err != nil {
				return nil, 0, err
			}
			if sides[i], err = h.sideOf(call); err != nil {
				return nil, 0, err
			}
		}
		changes := diff.Calls(sides[0], sides[1])
		const perChange = 160
		return changes, len(sides[0].Result) + len(sides[1].Result) + perChange*len(changes), nil
	})
}

// sideOf gives a call's texts with masks that are equal only where the values are.
func (h *History) sideOf(call pool.Result) (diff.Side, error) {
	pins, err := mask.PinsOf(h.data.Store.Secrets, call.ID)
	arguments, meta, result := h.maskedTexts(call)
	pinned := func(text string) string {
		return pins.In(text, func(untagged string) string {
			return fmt.Sprintf("%s (call %d does not say which value)", untagged, call.ID)
		})
	}
	var failure string
	if call.Failure != nil {
		failure = wire.Quote(call.Failure.Message)
	}
	return diff.Side{Arguments: pinned(arguments), Result: pinned(result), Call: wire.Object(
		"server", wire.Quote(call.Server), "method", wire.Quote(call.Method), "name", pinned(wire.Quote(call.Name)),
		"_meta", pinned(meta), "outcome", wire.Quote(string(call.Outcome)), "failure", failure,
	)}, err
}

// maskedTexts prefers the store's, since a recent call is still unmasked, and would differ from its stored twin.
func (h *History) maskedTexts(call pool.Result) (arguments, meta, result string) {
	if running := h.pool.Running(call.ID); running != nil {
		stored, err := h.pool.StoredCall(call.ID)
		if err != nil || stored.Unfinished() || stored.Reply == nil && call.Reply != nil {
			pinned := running.Masker.Pinned
			return pinned(running.Request.Arguments), pinned(running.Request.Meta), pinned(resultOf(call))
		}
		call = stored
	}
	return call.Arguments, call.Meta, resultOf(call)
}

func resultOf(call pool.Result) string {
	if call.Reply == nil {
		return ""
	}
	return call.Reply.Value.Raw
}
