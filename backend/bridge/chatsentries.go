package bridge

import (
	"slices"
	"strings"

	"patchbay/backend/converse"
	"patchbay/backend/model"
	"patchbay/backend/playground"
	"patchbay/backend/wire"
)

// longestInChat is how much of a call's arguments and result a chat shows. The call itself has the rest.
const longestInChat = 2000

// ChatEntry is a prompt or a turn.
type ChatEntry struct {
	ID       int64     `json:"id"`
	Prompt   string    `json:"prompt"`
	Again    bool      `json:"again"`
	IsMasked bool      `json:"isMasked"` // the prompt had a secret
	Turn     *ChatTurn `json:"turn,omitempty"`
}

// ChatTurn is one reply of a model.
type ChatTurn struct {
	Side        int           `json:"side"`
	Model       string        `json:"model"`
	Text        string        `json:"text"`
	Reasoning   string        `json:"reasoning"`
	Usage       model.Usage   `json:"usage"`
	Ms          float64       `json:"ms"`
	FirstMs     float64       `json:"firstMs"`
	Retries     int           `json:"retries"`
	Calls       []ChatCall    `json:"calls"`
	End         converse.End  `json:"end,omitempty"`
	Failure     *wire.Failure `json:"failure,omitempty"`
	HasExchange bool          `json:"hasExchange"`
}

// ChatCall is a call that a model has asked for.
type ChatCall struct {
	Server    string             `json:"server"`
	Tool      string             `json:"tool"`
	Arguments string             `json:"arguments"`
	Told      string             `json:"told"`
	State     converse.CallState `json:"state"`
	CallID    int64              `json:"callId"`
	// Interrupted says that nothing will take it past its State: Patchbay ended first.
	Interrupted bool `json:"interrupted"`
	Invalid     bool `json:"invalid"`            // its server broke the protocol
	Declined    bool `json:"declined,omitempty"` // its sampling request was, which cancelled it
}

func (a *API) chatEntry(entry playground.Entry, isUnderWay bool) ChatEntry {
	shown := ChatEntry{ID: entry.ID, Prompt: entry.Prompt, Again: entry.Again, IsMasked: strings.Contains(entry.Prompt, "[masked:")}
	if entry.Turn == nil {
		return shown
	}
	turn, reply := entry.Turn, entry.Turn.Reply
	shown.Turn = &ChatTurn{
		Side: entry.Side, Model: entry.Model, Text: reply.Message.Text, Reasoning: reply.Message.Reasoning,
		Usage: reply.Usage, Ms: reply.Ms, FirstMs: reply.FirstMs, Retries: reply.Retries,
		Calls: []ChatCall{}, End: turn.End, Failure: turn.Failure, HasExchange: reply.Ms > 0,
	}
	for _, call := range turn.Calls {
		isUnfinished := slices.Contains([]converse.CallState{converse.Pending, converse.Asking, converse.Running}, call.State)
		shown.Turn.Calls = append(shown.Turn.Calls, ChatCall{
			Server: call.Server, Tool: wire.Clip(call.Tool, longestLabel), State: call.State, CallID: call.CallID,
			Arguments: wire.Clip(call.Asked.Arguments, longestInChat), Told: wire.Clip(call.Told, longestInChat),
			Interrupted: isUnfinished && !isUnderWay, Invalid: call.State == converse.OK && a.summaryOf(call.CallID).Invalid,
			Declined: call.State == converse.CallCancelled && a.summaryOf(call.CallID).Declined,
		})
	}
	return shown
}

func (a *API) summaryOf(callID int64) CallSummary {
	summary, _ := a.Summary(callID) // of a pruned call nothing more is known
	return summary
}
