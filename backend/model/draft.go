package model

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"patchbay/backend/tokens"
)

// draft is a reply that is still arriving.
type draft struct {
	request Request
	onDelta func(Delta)
	started time.Time

	text, reasoning strings.Builder
	calls           []*draftCall
	signed          func() string
	ending          Ending
	usage           Usage
	model           string
	firstMs         float64
	hasBegun        bool // a token has arrived
	isOver          bool // the stream has said that nothing follows
	failed          *fault
}

type draftCall struct {
	id, name  string
	arguments strings.Builder
}

func newDraft(request Request, onDelta func(Delta)) *draft {
	return &draft{request: request, onDelta: onDelta, started: time.Now(), signed: func() string { return "" }}
}

func (d *draft) elapsedMs() float64 {
	return float64(time.Since(d.started)) / float64(time.Millisecond)
}

func (d *draft) begin() {
	if !d.hasBegun {
		d.hasBegun, d.firstMs = true, d.elapsedMs()
	}
}

func (d *draft) say(text string) {
	if text != "" {
		d.begin()
		d.text.WriteString(text)
		d.onDelta(Delta{Text: text})
	}
}

func (d *draft) think(text string) {
	if text != "" {
		d.begin()
		d.reasoning.WriteString(text)
		d.onDelta(Delta{Reasoning: text})
	}
}

func (d *draft) addCall(id, name string) *draftCall {
	d.begin()
	added := &draftCall{id: id, name: name}
	d.calls = append(d.calls, added)
	return added
}

func (d *draft) fail(failed *fault) { d.failed, d.isOver = failed, true }

// reply returns what has arrived. One that is not whole has no Ending.
func (d *draft) reply(from Endpoint, isWhole bool) Reply {
	message := Message{Role: Assistant, Text: d.text.String(), Reasoning: d.reasoning.String(), Signed: d.signed()}
	message.Calls = d.toolCalls(isWhole && d.ending != CutOff)
	if message.Signed != "" {
		message.SignedBy = from.API
	}
	reply := Reply{Message: message, Usage: d.usage, Model: cmp.Or(d.model, from.ID), Ms: d.elapsedMs(), FirstMs: d.firstMs}
	if isWhole {
		reply.Ending = d.ending
	}
	// Gemini and many local servers end a call as they end a text.
	if reply.Ending == Finished || reply.Ending == CallsTools {
		reply.Ending = Finished
		if len(message.Calls) > 0 {
			reply.Ending = CallsTools
		}
	}
	if reply.Usage.Input == 0 && (isWhole || d.hasBegun) {
		reply.Usage.Input, reply.Usage.IsEstimated = d.request.estimate(), true
	}
	if d.hasBegun && (reply.Usage.Output == 0 || !isWhole) {
		reply.Usage.Output = max(reply.Usage.Output, message.estimate()+tokens.Count(message.Reasoning))
		reply.Usage.IsEstimated = true
	}
	return reply
}

// toolCalls gives each call an id that no other in the conversation has, the same one on every run.
func (d *draft) toolCalls(isLastWhole bool) (calls []ToolCall) {
	taken := map[string]bool{"": true}
	for _, message := range d.request.Messages {
		for _, earlier := range message.Calls {
			taken[earlier.ID] = true
		}
	}
	for i, drafted := range d.calls {
		made := ToolCall{ID: drafted.id, Name: drafted.name, Arguments: drafted.arguments.String()}
		for n := len(taken); taken[made.ID]; n++ {
			made.ID = fmt.Sprintf("call_%d", n)
		}
		taken[made.ID] = true
		if strings.TrimSpace(made.Arguments) == "" && (isLastWhole || i < len(d.calls)-1) {
			made.Arguments = "{}"
		}
		calls = append(calls, made)
	}
	return calls
}

func (r Request) estimate() int {
	count := tokens.Count(r.System)
	for _, tool := range r.Tools {
		count += tokens.Count(tool.Name+" "+tool.Description) + tokens.CountJSON(tool.schema())
	}
	for _, message := range r.Messages {
		count += message.estimate()
	}
	return count
}

func (m Message) estimate() int {
	count := tokens.Count(m.Text)
	for _, made := range m.Calls {
		count += tokens.Count(made.Name + made.Arguments)
	}
	for _, result := range m.Results {
		count += tokens.Count(result.Text)
	}
	return count
}
