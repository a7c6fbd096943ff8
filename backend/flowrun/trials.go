package flowrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/converse"
	"patchbay/backend/eval"
	"patchbay/backend/flow"
	"patchbay/backend/model"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// mostStale bounds the changes that one case lists.
const mostStale = 8

// trials holds the conversations of one prompt: those that are recorded, and then the model's own.
type trials struct {
	*evaluator
	ask    flow.Ask
	box    converse.Toolbox
	report *eval.Report

	entry    *eval.Entry // as this run would record it
	old      *eval.Entry // the nearest in the file; may be nil
	recorded []eval.Take // those that may be replayed
}

func (t *trials) Flaws() []wire.Flaw {
	return t.newOutsideFlaws(t.file.Servers[t.ask.Server], wire.CallTool)
}

func (t *trials) stale(changes ...eval.Change) error {
	t.report.Stale = changes
	lines := xslices.Map(changes[:min(len(changes), mostStale)], eval.Change.String)
	if len(changes) > mostStale {
		lines = append(lines, fmt.Sprintf("and %d more", len(changes)-mostStale))
	}
	return fmt.Errorf("the recorded turns are stale: %s\n%s", strings.Join(lines, "\n"), t.howToRecord(t.old.Model))
}

func (t *trials) Next(ctx context.Context) (flow.Conversation, error) {
	if at := len(t.entry.Trials); at < len(t.recorded) {
		player := &replayer{turns: t.recorded[at].Turns}
		if t.endpoint != nil {
			player.live = t.endpoint
		}
		talk, turns, err := t.hold(ctx, player)
		switch {
		case player.strayed == "":
			talk.Trial.Replayed, turns = true, t.recorded[at].Turns
		case t.endpoint == nil:
			return talk, t.stale(eval.Change{What: player.strayed})
		default:
			t.recorded = nil
		}
		t.entry.Trials = append(t.entry.Trials, eval.Take{Turns: turns})
		return talk, err
	}
	if t.endpoint == nil {
		return flow.Conversation{}, t.stale(eval.Change{What: fmt.Sprintf("the verdict now needs more trials than the %d recorded", len(t.recorded))})
	}
	talk, turns, err := t.hold(ctx, nil)
	t.entry.Trials = append(t.entry.Trials, eval.Take{Turns: turns})
	return talk, err
}

// hold has one conversation, with the model unless it is given a replayer. It also returns the turns to record.
func (t *trials) hold(ctx context.Context, player *replayer) (flow.Conversation, []eval.Turn, error) {
	talking, stop := context.WithCancel(ctx)
	defer stop()
	var transcript converse.Transcript
	setup := converse.Setup{
		Tools: t.box, Mask: t.MaskForModel(t.ask.Server), System: t.ask.System.Text,
		Limits: converse.Limits{Turns: t.ask.Turns}, Allow: t.ask.Allow, FirstChoiceOnly: t.ask.FirstChoice,
		Options: t.options, Hidden: t.secrets.ofCalls,
		OnTurn: func(index int, turn converse.Turn) {
			transcript = append(transcript[:index], turn)
			if at := slices.IndexFunc(turn.Calls, func(call converse.Call) bool { return call.State == converse.Running }); at >= 0 {
				t.ask.Request().Started(turn.Calls[at].CallID) // at once, since it may have a question for the user
			}
			if slices.ContainsFunc(turn.Calls, func(call converse.Call) bool { return unanswered(call) != nil }) {
				stop()
			}
		},
	}
	if player != nil {
		player.soFar = func() (converse.Transcript, []eval.ID) { return transcript, t.idsAfter(transcript) }
		setup.Model = player
	} else {
		setup.Model = t.endpoint
	}
	transcript = t.runner.converse.Run(talking, setup, []model.Message{{Role: model.User, Text: t.ask.Prompt.Text}})
	talk, err := t.conversationOf(transcript)
	wasAsked := player == nil || player.strayed != "" && player.live != nil
	if failure := transcript.Last().Failure; failure != nil && wasAsked {
		failure.Stage, failure.Refused, failure.Message = wire.StageModel, false, "the model "+t.asking.Model+" gave no answer: "+failure.Message
		err = failure
	}
	if err = cmp.Or(ctx.Err(), t.checkTarget(t.ask.Server), err); err != nil || !wasAsked {
		return talk, nil, err
	}
	given := t.ask.Prompt.Text + "\n" + t.ask.System.Text
	if t.asking.records() && t.MaskForModel(t.ask.Server)(given) != given {
		return talk, nil, errors.New("the model used a part of the prompt as a credential, so its turns are not recorded\nsign in with a step before the eval")
	}
	return talk, t.turnsOf(transcript), nil
}

func (t *trials) options(*converse.Offer) pool.CallOptions {
	step := &stepCall{caller: t.caller, request: t.ask.Request()}
	return pool.CallOptions{Timeout: t.ask.Timeout, Answer: step.answer}
}

// unanswered returns why a call that was sent has no answer, which is no fault of the model's.
func unanswered(call converse.Call) error {
	switch {
	case call.Result != nil && call.Result.Unanswered != nil:
		return call.Result.Unanswered
	case call.State != converse.NoAnswer && call.State != converse.CallCancelled:
		return nil
	case call.Result != nil && call.Result.Failure != nil:
		return call.Result.Failure
	}
	return errors.New(cmp.Or(call.Told, "the call was cancelled"))
}

var cuts = map[converse.End]string{
	converse.CutOff:     "the model's reply was cut off",
	converse.Refused:    "the model refused",
	converse.TurnLimit:  "the model was still calling tools at the limit of turns",
	converse.TokenLimit: "the model was still calling tools at the limit of tokens",
}

func (t *trials) conversationOf(transcript converse.Transcript) (talk flow.Conversation, err error) {
	last, ref := transcript.Last(), t.file.Servers[t.ask.Server]
	talk.Cut = cuts[last.End]
	talk.Trial = eval.Trial{End: string(last.End), Turns: len(transcript), Tokens: transcript.Usage().Total(), Text: last.Reply.Message.Text, Calls: []eval.Call{}}
	for _, turn := range transcript {
		for _, call := range turn.Calls {
			var response flow.Response
			if result := call.Result; result != nil && result.Reply != nil {
				t.called[Tool{ref.String(), call.Tool}] = true
				response = flow.Response{Outcome: result.Outcome, Reply: result.Reply, OutputSchema: t.box.Find(call.Asked.Name).Definition.OutputSchema}
				response.Flaws = slices.Concat(t.Flaws(), result.Flaws)
			}
			talk.Responses = append(talk.Responses, response)
			talk.Trial.Calls = append(talk.Trial.Calls, eval.Call{Tool: call.Tool, Args: call.Asked.Arguments, Outcome: string(call.State), CallID: call.CallID})
			err = cmp.Or(err, unanswered(call))
		}
	}
	return talk, err
}

// idsAfter returns those that a model has been given once these turns are over.
func (t *trials) idsAfter(turns converse.Transcript) []eval.ID {
	ids, place := slices.Concat(t.ask.Prompt.IDs, t.ask.System.IDs), 0
	for _, turn := range turns {
		for _, call := range turn.Calls {
			if call.Result != nil && call.Result.Reply != nil {
				reply := call.Result.Reply
				found := eval.IDsIn(fmt.Sprintf(".calls[%d].json", place), gjson.Parse(reply.JSON(reply.Text())))
				// One that the model sent is its own choice, and one that it was not told may be a secret.
				ids = append(ids, xslices.Filter(found, func(id eval.ID) bool {
					return strings.Contains(call.Told, id.Value) && !id.IsArgumentIn(call.Asked.Arguments)
				})...)
			}
			place++
		}
	}
	return ids
}

func (t *trials) turnsOf(transcript converse.Transcript) (turns []eval.Turn) {
	mask := t.MaskForModel(t.ask.Server) // again, since a later turn may have shown a secret for what it is
	for i, said := range transcript {
		turn := eval.Turn{Text: said.Reply.Message.Text, Tokens: said.Reply.Usage.Total()}
		if ending := said.Reply.Ending; ending == model.CutOff || ending == model.Refused {
			turn.Ending = string(ending)
		}
		for _, call := range said.Calls {
			turn.Calls = append(turn.Calls, eval.Call{Tool: mask(call.Asked.Name), Args: call.Asked.Arguments, Outcome: string(call.State)})
		}
		turns = append(turns, turn.Map(mask, mask).WithPlaceholders(t.idsAfter(transcript[:i])))
	}
	return turns
}

func (t *trials) End() error {
	if t.endpoint == nil {
		return nil
	}
	for i, trial := range t.report.Trials {
		t.entry.Trials[i].Held = trial.Held
	}
	if t.old != nil && t.report.Settled && (!t.ask.IsItem || t.old.Prompt == t.entry.Prompt) {
		t.comparison = cmp.Or(t.comparison, new(eval.NewComparison()))
		t.comparison.Add(t.recording.Result(t.old), t.recording.Result(t.entry))
	}
	// An early verdict is no reason to lose trials, which a later one may need.
	t.entry.Trials = append(t.entry.Trials, t.recorded[min(len(t.entry.Trials), len(t.recorded)):]...)
	t.recording.Put(t.entry)
	if !t.ask.IsItem {
		t.recording.Prune(t.entry.ID, t.environment)
	}
	if !slices.ContainsFunc(t.report.Trials, func(trial eval.Trial) bool { return !trial.Replayed }) {
		return nil
	}
	return t.save() // at once, since they have cost time and money
}
