package modeltest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"patchbay/backend/model"
)

// Script gives the answer to a request. It may be called concurrently, and may block.
// In a request from Chat Completions, a result IsError if it starts with "Error: ", which is cut off.
type Script func(model.Request) Turn

// Turn is a reply, or a failure to give one.
type Turn struct {
	Text      string
	Reasoning string
	// Calls need no ID. Gemini gives none, and reports arguments that are not JSON
	// as a malformed call, which arrives with other text around them.
	Calls  []model.ToolCall
	Ending model.Ending // by default, the one that suits Calls
	Usage  model.Usage  // by default, a token to four bytes. With IsEstimated, none is sent

	// Status refuses the request, in the vendor's shape. A client asks four times in all after a 429 or a 5xx.
	Status     int
	Body       string // in place of the vendor's
	RetryAfter string // "0" by default, so that no test waits
	// Error is the words of a refusal. With no Status, it is sent in the stream after Text.
	Error string

	Break bool            // hang up after Text
	Hold  <-chan struct{} // wait after Text, until it is closed or the client leaves
	Pace  time.Duration   // wait before each word

	signature string
}

// Turns answers with each in order, and from then on with the last.
func Turns(turns ...Turn) Script {
	var taken atomic.Int64
	return func(model.Request) Turn { return turns[min(int(taken.Add(1)), len(turns))-1] }
}

// Call is a turn that calls one tool.
func Call(name, arguments string) Turn {
	return Turn{Calls: []model.ToolCall{{Name: name, Arguments: arguments}}}
}

// Every signature starts with this, so that one outlasts the provider that gave it.
const signaturePrefix = "c2lnbmVk"

// complete fills in what a script leaves out.
func (p *Provider) complete(turn Turn, requestBytes int) Turn {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	turn.signature = signaturePrefix + base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%06d", len(p.thoughts)))
	p.thoughts[turn.signature] = turn.Reasoning
	turn.Calls = slices.Clone(turn.Calls)
	size := len(turn.Text) + len(turn.Reasoning)
	for i, call := range turn.Calls {
		p.calls++
		turn.Calls[i].ID = cmp.Or(call.ID, fmt.Sprintf("scripted_%d", p.calls))
		p.thought[turn.Calls[i].ID] = turn.Reasoning != ""
		size += len(call.Name) + len(call.Arguments)
	}
	if len(turn.Calls) > 0 {
		turn.Ending = cmp.Or(turn.Ending, model.CallsTools)
	}
	turn.Ending = cmp.Or(turn.Ending, model.Finished)
	turn.Usage = cmp.Or(turn.Usage, model.Usage{Input: requestBytes/4 + 1, Output: size/4 + 1})
	return turn
}

// unpaired returns the id of the first call without its result in the next message, or result without its call.
// It gives each result its tool's name.
func unpaired(messages []model.Message) (id string, isCall, found bool) {
	var waiting []model.ToolCall
	for _, message := range messages {
		for i, result := range message.Results {
			at := slices.IndexFunc(waiting, func(call model.ToolCall) bool { return call.ID == result.CallID })
			if at < 0 {
				return result.CallID, false, true
			}
			message.Results[i].Name = cmp.Or(result.Name, waiting[at].Name)
			waiting = slices.Delete(waiting, at, at+1)
		}
		if len(waiting) > 0 {
			break
		}
		waiting = slices.Clone(message.Calls)
	}
	if len(waiting) > 0 {
		return waiting[0].ID, true, true
	}
	return "", false, false
}
