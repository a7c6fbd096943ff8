package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"patchbay/backend/load"
	"patchbay/backend/mask"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Replay is a past call, ready to be made again.
type Replay struct {
	Request pool.Request `json:"request"`
	// Destructive names the tool that it calls, if the server marks that destructive.
	Destructive string `json:"destructive"`
	// Unlisted names it if the server's tools are not known, or do not include it.
	Unlisted string `json:"unlisted"`
	// Reachable is false when the server's name is neither saved nor a command
	// or URL that the user typed. Such a name must never be run as a command.
	Reachable bool `json:"reachable"`
	// Inherited says that the call holds a secret, and went to a removed server whose
	// name another has now. It takes the user's word to send it there.
	Inherited bool `json:"inherited"`
	// OfLoad says that the past call was a load test, of which Request is one call.
	OfLoad bool `json:"ofLoad"`
	// Caveat says that a setting may not be sent as the call had it, if that cannot be told.
	Caveat string `json:"caveat"`
}

// CheckServer refuses to replay a call on a server that has only the name of the one that it went to.
func (h *History) CheckServer(id int64, ref servers.Ref) error {
	call, err := h.data.Store.Calls.Get(id)
	if err == nil && ref.Origin == servers.InProject && call.Environment != ref.Environment {
		return reject.Invalid("call %d went to the environment %s, and this is %s", id, cmp.Or(call.Environment, "with no name"), cmp.Or(ref.Environment, "one with no name"))
	}
	if err == nil && call.Setting != "" && call.Setting != ref.Setting() {
		return reject.Invalid("call %d went to %s %s, which is not what that name means here", id, call.Server, call.Setting)
	}
	if errors.Is(err, reject.ErrNotFound) {
		return nil // it was not recorded, so it is this process's own
	}
	return err
}

// Replay returns the request behind a call, with the secrets that were kept. It
// may ask for the key. The pool puts back those of the server's settings as they were, or fails.
func (h *History) Replay(ctx context.Context, id int64) (Replay, error) {
	call, err := h.pool.Call(id)
	if err != nil {
		return Replay{}, err
	}
	// A file must not be able to name one of this machine's secrets and have it sent.
	if masked := wire.MaskPattern.FindString(call.Name + call.Arguments + call.Meta); masked != "" && call.Source == wire.FromRecording {
		return Replay{}, reject.Invalid("the mask %s stands for a secret that the recording does not hold: edit the call and enter the value", masked)
	}
	var replay Replay
	if replay.Request, err = h.requestBehind(ctx, id, true); err != nil {
		return Replay{}, err
	}
	if replay.Caveat, err = h.pinSettings(id, &replay.Request); err != nil {
		return Replay{}, err
	}
	replay.Request.Unconfirmed = false // that held for the past call alone
	_, err = h.data.Store.Servers.Get(call.Server)
	if err != nil && !errors.Is(err, reject.ErrNotFound) {
		return Replay{}, err
	}
	replay.OfLoad = call.Source == wire.FromLoad || load.ReportOf(call.Reply) != nil
	typed := call.Source == wire.FromCLI && strings.ContainsAny(call.Server, ` /\`) && !wire.MaskPattern.MatchString(call.Server)
	typed = typed && !h.servers.WasRemoved(call.Server)
	replay.Reachable = err == nil || typed || call.Server == servers.DemoName || h.servers.Named(call.Server).Origin == servers.InProject
	if replay.Reachable {
		if replay.Inherited, err = h.isInherited(call.Call); err != nil {
			return Replay{}, err
		}
	}
	if name, _ := replay.Request.ToolCall(); name != "" {
		if tool, err := h.pool.Definition(h.servers.Named(call.Server), registry.Tool, name); err != nil {
			replay.Unlisted = name
		} else if tool.Destructive {
			replay.Destructive = name
		}
	}
	return replay, nil
}

// isInherited says that a call holds a secret, and that its server has been removed since.
func (h *History) isInherited(call wire.Call) (bool, error) {
	if !wire.MaskPattern.MatchString(call.Name + call.Arguments + call.Meta) {
		return false, nil
	}
	return h.data.Store.Servers.RemovedSince(call.Server, call.StartedAt)
}

// pinSettings has the masks of settings mean the values that a call had, and not those that its server has now.
func (h *History) pinSettings(id int64, request *pool.Request) (caveat string, err error) {
	pins, err := mask.PinsOf(h.data.Store.Secrets, id)
	for _, text := range []*string{&request.Name, &request.Arguments, &request.Meta} {
		*text = pins.In(*text, func(untagged string) string {
			caveat = fmt.Sprintf("The history does not say which value %s had in that call, so the replay takes the server's present one.", untagged)
			return untagged
		})
	}
	return caveat, err
}

// Request returns the request behind a call, with the values of its masks where the key is at hand.
// The call of a removed server keeps its masks, since its form would send to whichever server has that name now.
func (h *History) Request(ctx context.Context, callID int64) (pool.Request, error) {
	call, err := h.data.Store.Calls.Get(callID)
	if err != nil && !errors.Is(err, reject.ErrNotFound) {
		return pool.Request{}, err
	}
	if inherited, err := h.isInherited(call.Call); inherited || err != nil {
		return pool.RequestOf(call.Call), err
	}
	return h.requestBehind(ctx, callID, false)
}

func (h *History) requestBehind(ctx context.Context, callID int64, mayAsk bool) (pool.Request, error) {
	if running := h.pool.Running(callID); running != nil {
		return running.RequestNow(), nil
	}
	call, err := h.data.Store.Calls.Get(callID)
	if err == nil {
		err = pool.CheckArguments(call.Call)
	}
	request := pool.RequestOf(call.Call)
	if err != nil || !wire.MaskPattern.MatchString(call.Name+call.Arguments+call.Meta) {
		return request, err
	}
	masks := h.masks(call.Server)
	revealed, err := masks.RevealCall(ctx, callID, mayAsk)
	request.Name, request.Arguments, request.Meta = revealed.In(call.Name), revealed.In(call.Arguments), revealed.In(call.Meta)
	// They are secrets in the next call too, though it may reach us by way of the page.
	request.Secrets = revealed.Secrets
	masks.Place(revealed.Secrets)
	return request, err
}
