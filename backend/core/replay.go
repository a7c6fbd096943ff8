package core

import (
	"context"
	"errors"
	"strings"

	"patchbay/backend/diff"
	"patchbay/backend/load"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// Replay is a past call, ready to be made again.
type Replay struct {
	Request CallRequest `json:"request"`
	// Destructive names the tool that it calls, if the server marks that destructive.
	Destructive string `json:"destructive"`
	// Unlisted names it if the server's tools are not known, or do not include it.
	Unlisted string `json:"unlisted"`
	// Reachable is false when the server's name is neither saved nor a command
	// or URL that the user typed. Such a name must never be run as a command.
	Reachable bool `json:"reachable"`
	// OfLoad says that the past call was a load test, of which Request is one call.
	OfLoad bool `json:"ofLoad"`
}

// Replay returns the request behind a call, with the secrets that were kept. It
// may ask for the key. StartCall puts back those of the server's settings, or fails.
func (c *Core) Replay(ctx context.Context, id int64) (Replay, error) {
	call, err := c.Call(id)
	if err != nil {
		return Replay{}, err
	}
	// A file must not be able to name one of this machine's secrets and have it sent.
	if mask := wire.MaskPattern.FindString(call.Name + call.Arguments + call.Meta); mask != "" && call.Source == wire.FromRecording {
		return Replay{}, invalid("%s stands for a secret that the recording does not hold: edit the call and enter the value", mask)
	}
	var replay Replay
	if replay.Request, err = c.requestBehind(ctx, id, true); err != nil {
		return Replay{}, err
	}
	_, err = c.saved(call.Server)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Replay{}, err
	}
	replay.OfLoad = call.Source == wire.FromLoad || load.ReportOf(call.Reply) != nil
	typed := call.Source == wire.FromCLI && strings.ContainsAny(call.Server, ` /\`) && !wire.MaskPattern.MatchString(call.Server)
	replay.Reachable = err == nil || typed || call.Server == demoName
	if name, _ := replay.Request.toolCall(); name != "" {
		if tool, err := c.Definition(call.Server, registry.Tool, name); err != nil {
			replay.Unlisted = name
		} else if tool.Destructive {
			replay.Destructive = name
		}
	}
	return replay, nil
}

type diffKey struct{ before, after int64 }

// Diff returns how one finished call differs from another.
func (c *Core) Diff(before, after int64) ([]diff.Change, error) {
	return cached(&c.bodies, diffKey{before, after}, func() ([]diff.Change, int, error) {
		var sides [2]diff.Side
		for i, id := range []int64{before, after} {
			call, err := c.Call(id)
			if err != nil {
				return nil, 0, err
			} else if unfinished(call.Call) {
				return nil, 0, invalid("call %d has not ended yet", id)
			}
			sides[i] = c.sideOf(call)
		}
		changes := diff.Calls(sides[0], sides[1])
		const perChange = 160
		return changes, len(sides[0].Result) + len(sides[1].Result) + perChange*len(changes), nil
	})
}

func (c *Core) sideOf(call Result) diff.Side {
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
	if running := c.running(call.ID); running != nil {
		if stored, err := c.storedResult(call.ID); err == nil && stored.Reply != nil {
			side.Arguments, side.Result = stored.Arguments, stored.Reply.Value.Raw
		} else {
			side.Result = running.masker.Tagged(side.Result)
		}
	}
	return side
}
