package converse

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/mask"
	"patchbay/backend/model"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const (
	// mostCalls are made of one turn's.
	mostCalls = 32
	// longestResult is how many bytes of a result a model is sent.
	longestResult = 100 << 10
)

// CallState is where a model's call stands.
type CallState string

// The states. Those from OK to CallCancelled are the outcomes of a call that was made.
const (
	Pending       CallState = "pending"
	Asking        CallState = "asking" // for the user's approval
	Running       CallState = "running"
	OK            CallState = "ok"
	ToolError     CallState = "toolError"
	RPCError      CallState = "rpcError"
	NoAnswer      CallState = "failed"
	CallCancelled CallState = "cancelled"
	NotAllowed    CallState = "notAllowed"
	UnknownTool   CallState = "unknownTool"
	BadArguments  CallState = "badArguments"
	NotRun        CallState = "notRun"
)

// Call is one that a model has asked for.
type Call struct {
	Asked  model.ToolCall `json:"asked"`
	Server string         `json:"server"` // its label; empty for an unknown tool
	Tool   string         `json:"tool"`   // the server's name for it
	State  CallState      `json:"state"`
	CallID int64          `json:"callId"` // in the history; zero unless it was begun
	Told   string         `json:"told"`   // what the model is sent as its result

	// Result is that of a call that was made. It is not masked, and not stored.
	Result *pool.Result `json:"-"`
}

func (t Toolbox) callOf(asked model.ToolCall) Call {
	call := Call{Asked: asked, Tool: asked.Name, State: Pending}
	offer := t.Find(asked.Name)
	if offer == nil {
		call.State, call.Told = UnknownTool, fmt.Sprintf("There is no tool called %q.", asked.Name)
		return call
	}
	call.Server, call.Tool = offer.Server.String(), offer.Definition.Name
	if err := wire.CheckJSON(argumentsOf(asked)); err != nil {
		call.State, call.Told = BadArguments, fmt.Sprintf("The arguments are %v.", err)
	} else if !gjson.Parse(argumentsOf(asked)).IsObject() {
		call.State, call.Told = BadArguments, "The arguments must be a JSON object."
	}
	return call
}

func argumentsOf(asked model.ToolCall) string {
	return cmp.Or(strings.TrimSpace(asked.Arguments), "{}")
}

func (c Call) result() model.ToolResult {
	result := model.ToolResult{CallID: c.Asked.ID, Name: c.Asked.Name, Text: c.Told, IsError: c.State != OK}
	switch {
	case c.Told != "":
	case c.State == OK:
		result.Text = "(no content)"
	case c.CallID != 0:
		result.Text = "The call ended with no result. It may have run."
	default:
		result.Text = "The call was not made."
	}
	return result
}

// callAll makes a turn's calls in order. written has them as the model wrote them, without masks.
// It returns why the answer cannot go on, if it cannot.
func (e *Engine) callAll(ctx context.Context, setup Setup, calls []Call, written []model.ToolCall, tell func()) End {
	for i := range min(len(calls), mostCalls) {
		call := &calls[i]
		if call.State != Pending || ctx.Err() != nil {
			continue
		}
		offer := setup.Tools.Find(call.Asked.Name)
		// Before, so that the user is not asked in vain; and after, since an approval can take any time.
		change := e.changeOf(setup, offer)
		if change == "" && e.isAllowed(ctx, setup, offer, call, tell) {
			if change = e.changeOf(setup, offer); change == "" {
				e.call(ctx, setup, offer, call, argumentsOf(written[i]), tell)
			}
		}
		if change != "" {
			call.State, call.Told = NotRun, setup.Mask(change)+", so the call was not made."
			return ServerChanged
		}
		tell()
		mayHaveWritten := call.State == NoAnswer && call.Result != nil && !setup.Tools.Find(call.Asked.Name).Definition.ReadOnly
		if (mayHaveWritten || call.State == CallCancelled && !call.Result.Declined) && ctx.Err() == nil {
			return CutShort
		}
	}
	return ""
}

// changeOf says how an offer's server has changed since it was listed, if it has.
func (e *Engine) changeOf(setup Setup, offer *Offer) string {
	was, now := offer.Server, offer.Server
	if setup.ByLabel {
		now = e.servers.Named(was.String())
	}
	switch {
	case was.Environment != "" && now.Environment != "" && now.Environment != was.Environment:
		return fmt.Sprintf("The environment was changed from %s to %s meanwhile", was.Environment, now.Environment)
	case now.ID != was.ID || e.servers.Masked(was).Essence() != offer.target:
		return "The server was edited or removed meanwhile"
	}
	return ""
}

func (e *Engine) isAllowed(ctx context.Context, setup Setup, offer *Offer, call *Call, tell func()) bool {
	// The server may have changed its mind since it was listed.
	now, err := e.pool.Definition(offer.Server, registry.Tool, offer.Definition.Name)
	if err != nil {
		now = &registry.Definition{Name: offer.Definition.Name}
	}
	allowed := offer.Definition.MayRunUnasked(setup.Allow) && now.MayRunUnasked(setup.Allow)
	if !allowed && setup.Approve != nil {
		call.State = Asking
		tell()
		allowed = setup.Approve(ctx, offer, *call)
	}
	switch {
	case ctx.Err() != nil:
		call.State = NotRun
	case !allowed:
		call.State, call.Told = NotAllowed, "The user did not allow this call."
	default:
		return true
	}
	return false
}

func (e *Engine) call(ctx context.Context, setup Setup, offer *Offer, call *Call, arguments string, tell func()) {
	options := pool.CallOptions{}
	if setup.Options != nil {
		options = setup.Options(offer)
	}
	options.Source = wire.FromModel
	options.OnStarted = func(id int64) {
		call.State, call.CallID = Running, id
		tell()
	}
	// A model's text is untrusted: a mask in it must not become a secret.
	request := pool.Request{Method: wire.CallTool, Name: offer.Definition.Name, Arguments: mask.Disarm(arguments)}
	running, err := e.pool.Start(ctx, offer.Server, request, options)
	if err != nil {
		call.State, call.Told = NoAnswer, setup.Mask(err.Error())
		return
	}
	result, _ := running.Wait() // one that could not be recorded is still a result
	call.State, call.Result = CallState(result.Outcome), &result
	if result.Reply != nil {
		running.Masker.DeclareReply(result.Reply.Value.Raw) // a long one may not have been read yet
	}
	setup.Hidden.Take(running.Masker, request.Arguments, result.Reply)
	// The call's own masker knows its tool's marks and password fields.
	call.Asked.Arguments = running.Masker.Mask(call.Asked.Arguments)
	call.Told = setup.Mask(running.Masker.Mask(textOf(result)))
	if len(call.Told) > longestResult {
		call.Told = wire.Clip(call.Told, longestResult) + fmt.Sprintf("\n(The result has %d bytes, and was cut here.)", len(call.Told))
	}
}

// textOf returns a result as a model reads it. Images and files are only named, since no rule can find a secret in them.
func textOf(result pool.Result) string {
	switch {
	case result.Failure != nil:
		return result.Failure.Message
	case result.Declined:
		return "The user declined the sampling request of this call, which ended it."
	case result.Reply == nil:
		return ""
	case result.Reply.IsError:
		return wire.DescribeError(result.Reply.Value)
	}
	var parts []string
	hasText := false
	for _, block := range result.Reply.Blocks() {
		hasText = hasText || block.Kind == wire.TextBlock
		if block.Base64 {
			parts = append(parts, fmt.Sprintf("(%s, not shown)", strings.TrimSpace(cmp.Or(block.MimeType, string(block.Kind))+" "+block.URI)))
		} else {
			parts = append(parts, block.Payload.String())
		}
	}
	if structured := result.Reply.Member("structuredContent").Raw; !hasText && structured != "" {
		parts = append(parts, structured)
	}
	return strings.Join(parts, "\n")
}
