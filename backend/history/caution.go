package history

import (
	"context"
	"errors"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// Caution notes in a replay whether its tool may destroy something. It connects
// if need be, since the server may have changed while only its cached list was at hand.
func (h *History) Caution(ctx context.Context, replay *Replay) error {
	name, _ := replay.Request.ToolCall()
	if name == "" {
		return nil
	}
	ref := h.servers.Named(replay.Request.Server)
	tool, _ := h.pool.Definition(ref, registry.Tool, name) // a missing tool is noted below
	if replay.Reachable && (tool == nil || !tool.Destructive) {
		list, err := h.pool.List(ctx, ref, registry.Tool)
		if errors.Is(err, wire.ErrNeedsPassphrase) {
			return err
		}
		tool = nil
		if err == nil {
			tool = list.Find(name)
		}
	}
	switch {
	case tool == nil:
		replay.Unlisted = name
	case tool.Destructive:
		replay.Destructive = name
	}
	return nil
}
