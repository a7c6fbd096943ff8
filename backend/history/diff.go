package history

import (
	"patchbay/backend/diff"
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
			sides[i] = h.sideOf(call)
		}
		changes := diff.Calls(sides[0], sides[1])
		const perChange = 160
		return changes, len(sides[0].Result) + len(sides[1].Result) + perChange*len(changes), nil
	})
}

func (h *History) sideOf(call pool.Result) diff.Side {
	var failure string
	if call.Failure != nil {
		failure = wire.Quote(call.Failure.Message)
	}
	side := diff.Side{Arguments: call.Arguments, Call: wire.Object(
		"server", wire.Quote(call.Server), "method", wire.Quote(call.Method), "name", wire.Quote(call.Name),
		"_meta", call.Meta, "outcome", wire.Quote(string(call.Outcome)), "failure", failure,
	)}
	if call.Reply == nil {
		return side
	}
	side.Result = call.Reply.Value.Raw
	// A recent reply is still unmasked, and would differ from its stored twin.
	if running := h.pool.Running(call.ID); running != nil {
		if stored, err := h.pool.StoredCall(call.ID); err == nil && stored.Reply != nil {
			side.Arguments, side.Result = stored.Arguments, stored.Reply.Value.Raw
		} else {
			side.Result = running.Masker.Tagged(side.Result)
		}
	}
	return side
}
