package flowrun

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/converse"
	"patchbay/backend/eval"
	"patchbay/backend/model"
	"patchbay/backend/wire"
)

// replayer stands in for a model, with its recorded turns.
type replayer struct {
	turns []eval.Turn
	soFar func() (converse.Transcript, []eval.ID)

	// live, if set, takes over where the turns stop fitting. Starting again would make the calls so far twice.
	live model.Asker

	strayed string // why the rest of the turns answer what has not happened
}

func (r *replayer) Ask(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Reply, error) {
	transcript, ids := r.soFar()
	if r.strayed == "" {
		r.strayed = r.strayOf(transcript)
	}
	if r.strayed != "" && r.live != nil {
		return r.live.Ask(ctx, request, onDelta)
	}
	if r.strayed != "" {
		return model.Reply{}, errors.New(r.strayed)
	}
	turn := r.turns[len(transcript)].Filled(ids)
	reply := model.Reply{Message: model.Message{Role: model.Assistant, Text: turn.Text}, Ending: model.Finished, Usage: model.Usage{Input: turn.Tokens}}
	for i, call := range turn.Calls {
		reply.Ending = model.CallsTools
		reply.Message.Calls = append(reply.Message.Calls, model.ToolCall{ID: fmt.Sprint("call_", len(transcript), "_", i), Name: call.Tool, Arguments: withStandIns(call.Args, request)})
	}
	if turn.Ending != "" {
		reply.Ending = model.Ending(turn.Ending)
	}
	return reply, ctx.Err()
}

func (r *replayer) strayOf(transcript converse.Transcript) string {
	if len(transcript) >= len(r.turns) {
		return "the conversation now goes on past the last recorded turn"
	}
	if len(transcript) == 0 {
		return ""
	}
	for i, call := range transcript.Last().Calls {
		if was := r.turns[len(transcript)-1].Calls[i].Outcome; was != string(call.State) {
			const longest = 300
			return strings.TrimSpace(fmt.Sprintf("the outcome of %s is %s, and was %s when the model saw it\n%s", call.Tool, call.State, was, wire.Clip(call.Told, longest)))
		}
	}
	return ""
}

// standIn takes the place of a password that a model made up. It suits most servers' rules for one.
const standIn = "Replayed-Pw7431!"

var quotedMask = wire.Pattern(`"\[masked:[\w.~-]+\]"`)

// withStandIns replaces the masks that recording has put in a model's arguments. One that the model was shown is its own text.
func withStandIns(arguments string, request model.Request) string {
	return quotedMask().ReplaceAllStringFunc(arguments, func(quoted string) string {
		mask := strings.Trim(quoted, `"`)
		wasShown := strings.Contains(request.System, mask) || slices.ContainsFunc(request.Messages, func(message model.Message) bool {
			return strings.Contains(message.Text, mask) || slices.ContainsFunc(message.Results, func(result model.ToolResult) bool { return strings.Contains(result.Text, mask) })
		})
		if wasShown {
			return quoted
		}
		return wire.Quote(standIn)
	})
}
