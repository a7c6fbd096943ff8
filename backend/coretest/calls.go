package coretest

import (
	"context"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

// StartCall starts a request as the window does, on the server that it names.
func (b *Bench) StartCall(ctx context.Context, request pool.Request) (*pool.Running, error) {
	return b.Pool.Start(ctx, b.Ref(request.Server), request, pool.CallOptions{Source: wire.FromWindow})
}

// Start starts a tool call that must not be refused.
func (b *Bench) Start(server, tool, arguments string) *pool.Running {
	b.T.Helper()
	return Must(b.StartCall(context.Background(), pool.Request{Server: server, Method: wire.CallTool, Name: tool, Arguments: arguments}))(b.T)
}

// Do makes any call to the server "s".
func (b *Bench) Do(method, name, arguments string) pool.Result {
	b.T.Helper()
	return b.Request(pool.Request{Method: method, Name: name, Arguments: arguments})
}

// Request sends a request to the server "s", and waits for its end.
func (b *Bench) Request(request pool.Request) pool.Result {
	b.T.Helper()
	request.Server = "s"
	return Must(Must(b.StartCall(context.Background(), request))(b.T).Wait())(b.T)
}

// Call calls a tool and waits for its end, whatever the outcome.
func (b *Bench) Call(server, tool, arguments string) pool.Result {
	b.T.Helper()
	return Must(b.Start(server, tool, arguments).Wait())(b.T)
}

// Text makes a call that must succeed and returns its first block.
func (b *Bench) Text(server, tool, arguments string) string {
	b.T.Helper()
	return TextOf(b.T, b.Call(server, tool, arguments))
}

// TextOf returns the first block of a result that must be a success.
func TextOf(t *testing.T, result pool.Result) string {
	t.Helper()
	if result.Outcome != wire.OK {
		t.Fatalf("the call ended as %s: %+v %+v", result.Outcome, result.Failure, result.Reply)
	}
	return wire.Blocks(result.Reply.Value)[0].Payload.String()
}

// FailureOf returns the message, evidence and hint of a result that must have failed at the stage.
func FailureOf(t *testing.T, result pool.Result, stage wire.Stage) string {
	t.Helper()
	if result.Outcome != wire.Failed || result.Failure.Stage != stage {
		t.Fatalf("want a failure at %s, got %s: %+v", stage, result.Outcome, result.Failure)
	}
	return result.Failure.Message + "\n" + result.Failure.Evidence + "\n" + result.Failure.Hint
}

// Hold starts a call that never ends, and returns once the server has it.
func (b *Bench) Hold(server string) *pool.Running {
	b.T.Helper()
	held := b.Start(server, "hold", "")
	Eventually(b.T, "the server has the call", func() bool { return Must(b.Pool.Call(held.ID))(b.T).Progress != nil })
	return held
}

// Seen returns the messages with a method that the server has received.
func (b *Bench) Seen(server, method string) []gjson.Result {
	b.T.Helper()
	return slices.DeleteFunc(gjson.Parse(b.Text(server, "seen", "")).Array(), func(m gjson.Result) bool { return m.Get("method").Str != method })
}

// Question waits for an open question, and returns the first.
func (b *Bench) Question() pool.Question {
	b.T.Helper()
	Eventually(b.T, "a question is open", func() bool { return len(b.Pool.Questions.Open()) > 0 })
	return b.Pool.Questions.Open()[0]
}

// Lines is the argument of the write tool.
func Lines(texts ...string) string {
	for i, text := range texts {
		texts[i] = wire.Quote(text)
	}
	return `{"lines":` + wire.Array(texts) + `}`
}
