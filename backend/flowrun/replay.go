package flowrun

import (
	"context"
	"errors"
	"fmt"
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

	strayed string // why the rest of the turns answer what has not happened
}

func (r *replayer) Ask(ctx context.Context, _ model.Request, _ func(model.Delta)) (model.Reply, error) {
	transcript, ids := r.soFar()
	if r.strayed = r.strayOf(transcript); r.strayed != "" {
		return model.Reply{}, errors.New(r.strayed)
	}
	turn := r.turns[len(transcript)].Filled(ids)
	reply := model.Reply{Message: model.Message{Role: model.Assistant, Text: turn.Text}, Ending: model.Finished, Usage: model.Usage{Input: turn.Tokens}}
	for i, call := range turn.Calls {
		reply.Ending = model.CallsTools
		reply.Message.Calls = append(reply.Message.Calls, model.ToolCall{ID: fmt.Sprint("call_", len(transcript), "_", i), Name: call.Tool, Arguments: call.Args})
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
