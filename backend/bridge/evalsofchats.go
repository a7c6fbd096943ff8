package bridge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"patchbay/backend/converse"
	"patchbay/backend/flowedit"
	"patchbay/backend/playground"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// ChatEval is one answer of a chat as an eval.
type ChatEval struct {
	Eval  flowedit.Eval       `json:"eval"`
	Ask   string              `json:"ask"`            // its prompt, as a step that it is saved as shows it
	Call  *flowedit.ModelCall `json:"call,omitempty"` // the one that was picked
	Notes []string            `json:"notes"`          // what the step will do, and what of the chat it leaves out
}

// chatAnswer is all that one side has made of a prompt.
type chatAnswer struct {
	prompt    string
	side      int
	isLater   bool // the model saw earlier prompts
	end       converse.End
	calls     []converse.Call
	firstCall int // of the turn that it was found by
}

func answerWith(entries []playground.Entry, turnID int64) (answer chatAnswer, err error) {
	at := slices.IndexFunc(entries, func(entry playground.Entry) bool { return entry.ID == turnID && entry.Turn != nil })
	if at < 0 {
		return answer, reject.NotFound("that answer is no longer in the chat")
	}
	answer.side = entries[at].Side
	start := 0
	for i, entry := range entries[:at] {
		if entry.Turn == nil {
			start = i
			answer.isLater = answer.isLater || i > 0 && !entry.Again
		}
	}
	answer.prompt = entries[start].Prompt
	for _, entry := range entries[start+1:] {
		if entry.Turn == nil {
			break
		}
		if entry.ID == turnID {
			answer.firstCall = len(answer.calls)
		}
		if entry.Side == answer.side {
			answer.calls, answer.end = append(answer.calls, entry.Turn.Calls...), entry.Turn.End
		}
	}
	return answer, nil
}

// ChatEval makes an eval of the answer that a turn is part of. picked is the place of one of that turn's calls, or -1.
func (a *API) ChatEval(chatID, turnID int64, picked int) (ChatEval, error) {
	chat, errChat := a.core.Chats.Chat(chatID)
	entries, errEntries := a.core.Chats.Entries(chatID, 0)
	answer, errAnswer := answerWith(entries, turnID)
	if err := cmp.Or(errChat, errEntries, errAnswer); err != nil {
		return ChatEval{}, err
	}
	if len(answer.calls) == 0 && answer.end != converse.Answered {
		return ChatEval{}, reject.Invalid("this answer has no call and did not finish, so there is nothing to expect")
	}
	if picked >= 0 {
		picked += answer.firstCall
	}
	chosen := serverOf(chat.Setup, answer.calls, picked)
	if chosen.Server == "" {
		return ChatEval{}, reject.Invalid("an eval tests a server, and this chat has none")
	}
	tools, err := a.ChatTools(chosen.Server)
	if err != nil {
		return ChatEval{}, err
	}
	made := ChatEval{Eval: flowedit.Eval{Server: chosen.Server, Prompt: answer.prompt, System: chat.Setup.System}}
	var first converse.Call
	for at, call := range answer.calls {
		if call.Server != "" && call.Server != chosen.Server {
			continue
		}
		isFirst := len(made.Eval.Calls) == 0
		if call.State == converse.UnknownTool && (isFirst || at == picked) {
			return ChatEval{}, reject.Invalid("the model asked for %s, which it was not given, so an eval cannot expect that call", wire.Quote(call.Tool))
		}
		if isFirst {
			first = call
		}
		isReadOnly := slices.ContainsFunc(tools, func(tool ChatTool) bool { return tool.Name == call.Tool && tool.ReadOnly })
		kept := flowedit.ModelCall{Place: len(made.Eval.Calls), Tool: call.Tool, Arguments: call.Asked.Arguments, CallID: call.CallID, IsApproved: call.CallID != 0 && !isReadOnly}
		made.Eval.Calls = append(made.Eval.Calls, kept)
		if at == picked {
			made.Call = &kept
		}
	}
	var putBack []string
	if len(chosen.Without) > 0 {
		if made.Eval.Tools, putBack = shownTools(tools, chosen.Without, made.Eval.Calls); len(made.Eval.Tools) == 0 {
			return ChatEval{}, reject.Invalid("an eval tests a choice among tools, and this chat has none of %s's: choose some, and ask again", chosen.Server)
		}
	}
	answers, leftOut, err := a.core.FlowEdits.AnswersOf(made.Eval)
	made.Ask = a.core.FlowEdits.AskOf(made.Eval)
	made.Notes = slices.Concat([]string{noteOnExpected(first)}, notesOnTools(made.Eval.Tools, putBack), notesOnAnswers(answers, leftOut), notesOn(made.Eval, answer, chat.Setup))
	return made, err
}

// shownTools returns those that the chat has now, and those that were called before they were taken out, which putBack has too.
func shownTools(tools []ChatTool, without []string, calls []flowedit.ModelCall) (shown, putBack []string) {
	for _, tool := range tools {
		switch {
		case !slices.Contains(without, tool.Name):
			shown = append(shown, tool.Name)
		case slices.ContainsFunc(calls, func(call flowedit.ModelCall) bool { return call.Tool == tool.Name }):
			shown, putBack = append(shown, tool.Name), append(putBack, tool.Name)
		}
	}
	return shown, putBack
}

// serverOf returns that of the picked call, or else of the first call, or else the chat's first.
func serverOf(setup playground.Setup, calls []converse.Call, picked int) playground.ChosenServer {
	var labels []string
	if picked >= 0 && picked < len(calls) {
		labels = append(labels, calls[picked].Server)
	}
	labels = append(labels, xslices.Map(calls, func(call converse.Call) string { return call.Server })...)
	labels = append(labels, xslices.Map(setup.Servers, func(chosen playground.ChosenServer) string { return chosen.Server })...)
	label := cmp.Or(labels...)
	for _, chosen := range setup.Servers {
		if chosen.Server == label {
			return chosen
		}
	}
	return playground.ChosenServer{Server: label}
}

func noteOnExpected(first converse.Call) string {
	switch first.State {
	case "":
		return "It expects the model to call no tool."
	case converse.BadArguments:
		return "It expects " + first.Tool + " first. Here its arguments were not a JSON object, so the eval fails until the model gets them right."
	}
	return "It expects " + first.Tool + " first, with the same arguments, but for any that is secret or long."
}

func notesOnTools(shown, putBack []string) (notes []string) {
	if len(shown) > 0 {
		notes = append(notes, "The model is shown only "+english.Plural(len(shown), "tool", "")+" of the server's.")
	}
	if len(putBack) > 0 {
		notes = append(notes, "It is shown "+strings.Join(putBack, ", ")+", which it called, although the chat leaves that out now.")
	}
	return notes
}

func notesOnAnswers(answers []string, leftOut bool) (notes []string) {
	if len(answers) > 0 {
		notes = append(notes, "Each run answers the server's questions as you did in the chat.")
	}
	if leftOut {
		notes = append(notes, "Two calls got different answers to the same question. The eval has neither: give the step one.")
	}
	return notes
}

func notesOn(made flowedit.Eval, answer chatAnswer, setup playground.Setup) (notes []string) {
	if approved := xslices.Filter(made.Calls, func(call flowedit.ModelCall) bool { return call.IsApproved }); len(approved) > 0 {
		names := xslices.Unique(xslices.Map(approved, func(call flowedit.ModelCall) string { return call.Tool }))
		notes = append(notes, "Each run may call "+strings.Join(names, ", ")+" without asking, as you allowed in the chat.")
	}
	if answer.isLater {
		notes = append(notes, "An eval has one prompt: the model will not see the chat's earlier messages.")
	}
	if len(setup.Servers) > 1 || len(made.Calls) < len(answer.calls) {
		notes = append(notes, "An eval has one server: it keeps "+made.Server+", and leaves out the others' tools and calls.")
	}
	if answer.side < len(setup.Sides) && len(setup.Sides[answer.side].Descriptions) > 0 {
		notes = append(notes, "It uses the server's descriptions, not those that you gave this chat.")
	}
	return notes
}
