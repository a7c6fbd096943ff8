package session

import (
	"cmp"
	"context"
	"errors"
	"time"

	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// Raw is the Method of a Request whose Params are sent as the whole frame,
// whatever they hold.
const Raw = "raw"

// rawPatience is how long text that is no request waits for a complaint.
const rawPatience = 2 * time.Second

var errNoComplaint = errors.New("no reply")

// sendUnanswered sends a message that is due no reply.
func (e *endpoint) sendUnanswered(current *call, frame *wire.Frame) error {
	select {
	case err := <-e.send(current.ctx, current, frame, transport.Message{Header: e.headers(nil, frame.Method, ""), Receiver: e.receiverFor(current, nil)}):
		return e.sendFailed(err)
	case <-current.ctx.Done():
		return context.Cause(current.ctx)
	}
}

// sendRaw sends text as it is and returns the reply that it draws, if any; of
// a batch, the reply to its last request.
func (e *endpoint) sendRaw(current *call, text string) (*wire.Reply, error) {
	messages, _ := wire.Parse(text)
	frame := &wire.Frame{Kind: wire.Stray, Body: text}
	var requests []*exchange
	params := ""
	for _, message := range messages {
		if message.Kind == wire.Request {
			requests = append(requests, newExchange(current, message.ID.Raw, message.Method))
		}
		if message.Kind == wire.Request || len(requests) == 0 {
			frame.Kind, frame.Method, frame.RPCID, params = message.Kind, message.Method, message.ID.Raw, message.Params.Raw
		}
	}
	if len(requests) > 0 {
		return e.exchange(current.ctx, frame, params, requests...)
	}
	if len(messages) > 0 {
		return nil, e.sendUnanswered(current, frame)
	}
	ctx, cancel := within(current.ctx, rawPatience, errNoComplaint)
	defer cancel()
	reply, err := e.exchange(ctx, frame, "", newExchange(current, cmp.Or(wire.Peek(text).ID.Raw, "null"), ""))
	if errors.Is(err, errNoComplaint) || err != nil && wire.AsFailure(err, "").Status/100 == 2 {
		e.log(current, wire.Note, "The server did not reply to this text.")
		return nil, nil
	}
	return reply, err
}
