package cli

import (
	"cmp"
	"fmt"
	"strings"

	"patchbay/backend/converse"
	"patchbay/backend/model"
	"patchbay/backend/playground"
	"patchbay/backend/wire"
)

// shownArguments is how many characters of a call's arguments fit beside its name.
const shownArguments = 200

// askView prints a prompt's turns as they happen.
type askView struct {
	*app
	flags *askFlags

	isMidLine  bool // the streamed text has yet to end its line
	isThinking bool
	turns      int
	entryID    int64
	states     []converse.CallState // of that entry's calls, as last shown
}

func (v *askView) delta(_ int, delta model.Delta) {
	v.notices.showWaiting(delta)
	if delta.Reasoning != "" && !v.isThinking && !v.isMidLine && v.notices.redraw {
		v.isThinking = true
		v.notices.progress("Thinking…")
	}
	if delta.Text == "" || v.flags.as.wanted() {
		return
	}
	v.notices.clearProgress()
	v.stream(delta.Text)
}

func (v *askView) stream(text string) {
	v.isMidLine = !strings.HasSuffix(text, "\n")
	if v.out.terminal {
		text = escape(text)
	}
	_, _ = v.out.w.WriteString(text)
	_ = v.out.flush() // Main reports a failure
}

func (v *askView) entry(entry playground.Entry) {
	if v.turns == 0 || entry.ID != v.entryID {
		v.entryID, v.states = entry.ID, make([]converse.CallState, len(entry.Turn.Calls))
		v.endReply(entry.Turn.Reply)
	}
	for i, call := range entry.Turn.Calls {
		if call.State != v.states[i] {
			v.showCall(call, v.states[i] == converse.Running)
		}
		v.states[i] = call.State
	}
}

func (v *askView) endReply(reply model.Reply) {
	v.turns++
	v.isThinking = false
	v.notices.clearProgress()
	if v.isMidLine {
		v.stream("\n")
	}
	if v.flags.via.verbose && reply.Exchange.Request != "" {
		v.notices.block(dim, exchangeText(reply.Exchange))
		v.notices.printf(dim, "Turn %d: %s, %s", v.turns, usageText(reply.Usage), millisecondsText(reply.Ms))
	}
}

func (v *askView) showCall(call converse.Call, wasShown bool) {
	if call.State == converse.Pending || call.State == converse.Asking {
		return
	}
	if !wasShown {
		v.notices.printf(plain, "%s", callText(call, shownArguments))
	}
	switch {
	case call.State == converse.Running:
	case call.State == converse.NotAllowed && v.prompter == nil:
		v.notices.printf(yellow, "← refused: it is not marked read-only, and there is no terminal to ask at. To allow it: --allow %s", words(call.Tool))
	case call.State == converse.OK:
		v.notices.printf(dim, "%s", outcomeText(call))
	default:
		v.notices.printf(yellow, "%s", outcomeText(call))
	}
}

func (v *askView) sumUp(chatID int64, turns converse.Transcript) {
	last := turns.Last()
	if last.End == converse.Answered && strings.TrimSpace(last.Reply.Message.Text) == "" {
		v.notices.warn("the model's answer is empty")
	}
	if turns.Usage().Total() == 0 {
		return
	}
	calls, ms := 0, 0.0
	for _, turn := range turns {
		calls += len(turn.Calls)
		ms += turn.Reply.Ms
	}
	text := fmt.Sprintf("Turns: %d. Calls: %d. Model: %s, %s.", len(turns), calls, usageText(turns.Usage()), millisecondsText(ms))
	if chatID > 0 {
		text += fmt.Sprintf(" Kept as chat %d.", chatID)
	}
	v.notices.printf(dim, "%s", text)
}

func callText(call converse.Call, longest int) string {
	arguments := cmp.Or(strings.TrimSpace(call.Asked.Arguments), "{}")
	if wire.CheckJSON(arguments) == nil {
		arguments = wire.Compact(arguments)
	}
	return "→ " + words(call.Tool) + " " + firstLine(escapeLine(arguments), longest)
}

func outcomeText(call converse.Call) string {
	text := "← " + string(call.State)
	if call.CallID > 0 {
		text += fmt.Sprintf(" (call %d)", call.CallID)
	}
	if call.State != converse.OK && call.Told != "" {
		text += ": " + escapeLine(firstLine(call.Told, shownArguments))
	}
	return text
}

// exchangeText is a request to a model and its reply, each line marked with its direction.
func exchangeText(exchange model.Exchange) string {
	marked := func(mark, text string) string {
		return mark + strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\n", "\n"+mark)
	}
	text := marked("> ", "POST "+exchange.URL+"\n"+exchange.Request)
	if exchange.Status == 0 {
		return text
	}
	return text + "\n" + marked("< ", fmt.Sprintf("%d\n%s", exchange.Status, exchange.Response))
}
