package session

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// tap routes what arrives. On the stream of one HTTP request it knows whose
// that is; on the connection as a whole both are nil.
type tap struct {
	s       *Session
	owner   *call
	request *exchange
}

func (t tap) Log(frame *wire.Frame) { t.s.record(t.owner, frame) }

func (t tap) Lost(failure *wire.Failure) { t.s.end(failure) }

func (t tap) Oversize(start string) { t.unreadable(start, wire.ErrTooLarge) }

func (t tap) Message(body string) {
	messages, err := wire.Parse(body)
	if err != nil {
		t.unreadable(body, err)
		return
	}
	if len(messages[0].Body) != len(body) {
		t.s.log(t.owner, wire.Note, fmt.Sprintf("The next %d messages came as one batch", len(messages)))
		if t.s.Info().Protocol != wire.Revision20250326 {
			t.s.blame(t.owner, wire.MalformedFrame, "", "The server sent a batch, which only revision 2025-03-26 allows. Its messages were read all the same.")
		}
	}
	for _, message := range messages {
		frame := &wire.Frame{
			At: time.Now(), Direction: wire.In, Kind: message.Kind, Method: message.Method, RPCID: message.ID.Raw, Body: message.Body,
		}
		if message.Kind == wire.Result || message.Kind == wire.Error {
			t.reply(message, frame)
			continue
		}
		owner := t.ownerOf(message)
		t.s.record(owner, frame)
		if message.Kind == wire.Request {
			t.s.serve(owner, message)
		} else {
			t.s.notified(owner, message)
		}
	}
}

func (t tap) reply(message wire.Message, frame *wire.Frame) {
	request, remark := t.requestOf(message)
	if request == nil {
		t.s.record(t.owner, frame)
		if t.s.neverUsed(message.ID) {
			t.s.blame(t.owner, wire.WrongReplyID, "", "The server sent a reply whose id names no request. A reply must carry the id as it was sent.")
		} else if t.owner == nil && t.request == nil {
			t.s.log(nil, wire.Note, "No request is waiting for this reply: it may have been cancelled, or answered before.")
		}
		return
	}
	frame.Method, frame.Latency = request.method, frame.At.Sub(request.sent)
	t.s.record(request.owner, frame)
	if remark != "" {
		t.s.blame(request.owner, wire.WrongReplyID, request.method, remark)
	}
	if message.Kind == wire.Result && !message.Value.IsObject() {
		t.s.blame(request.owner, wire.MalformedFrame, request.method, "The server's result for "+request.method+" is not an object, so hosts will refuse it.")
	}
	t.s.forget(request)
	request.settle(&wire.Reply{Frame: frame, Path: string(message.Kind), Value: message.Value, IsError: message.Kind == wire.Error}, nil)
}

// requestOf finds the request that a reply answers, with a remark when the
// server named it wrongly.
func (t tap) requestOf(message wire.Message) (request *exchange, remark string) {
	t.s.mu.Lock()
	defer t.s.mu.Unlock()
	if request := t.s.pending[message.ID.Raw]; request != nil {
		return request, ""
	}
	if request := t.s.pending[message.ID.String()]; request != nil && message.ID.Type == gjson.String {
		return request, "The server echoes a numeric id as a string. A reply must carry the id as it was sent."
	}
	if request := t.s.pending[strconv.FormatFloat(message.ID.Num, 'f', -1, 64)]; request != nil && message.ID.Type == gjson.Number {
		return request, "The server writes a whole id in another form, such as 1.0. A reply must carry the id as it was sent."
	}
	switch {
	case message.Kind == wire.Result && message.ID.Type != gjson.Null:
		return nil, ""
	case message.ID.Type == gjson.Null && t.request == nil && t.s.pending["null"] != nil:
		return t.s.pending["null"], ""
	case t.request != nil && t.s.pending[t.request.id] == t.request:
		return t.request, ""
	case t.request == nil && t.owner == nil && message.ID.Type == gjson.Null:
		return t.s.solePending(), "The server replied without an id. The reply was taken for the only request that was waiting."
	}
	return nil, ""
}

// neverUsed reports whether an id is none that the session has given out.
func (s *Session) neverUsed(id gjson.Result) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return id.Type != gjson.Null && (id.Int() < 1 || id.Int() > s.lastID)
}

// solePending returns the request that is waiting, if there is just one.
func (s *Session) solePending() (sole *exchange) {
	for _, request := range s.pending {
		if request.method == listenMethod {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = request
	}
	return sole
}

func (s *Session) notified(owner *call, message wire.Message) {
	switch message.Method {
	case "notifications/progress":
		if owner != nil {
			owner.clock.reset()
		}
	case "notifications/cancelled":
		s.withdraw(message.Params.Get("requestId").Raw, errWithdrawn)
		if s.modern() {
			s.endSubscription(message.Params.Get("requestId").Raw)
		}
	case "notifications/elicitation/complete":
		s.withdraw(visitKey(message.Params), errVisitComplete)
	case "notifications/tasks/status", "notifications/tasks":
		if owner != nil {
			owner.poke()
		}
	case "notifications/subscriptions/acknowledged":
		s.acknowledged(message.Params)
	case "notifications/resources/updated":
		s.setup.Updated(message.Params.Get("uri").String())
	default:
		s.listChanged(message.Method)
	}
}

// unreadable records text that is no message. If it was meant as a reply, the
// request fails now and does not wait out its time.
func (t tap) unreadable(body string, cause error) {
	start := wire.Peek(strings.TrimPrefix(body, "\uFEFF"))
	overLimit := errors.Is(cause, wire.ErrTooLarge) || errors.Is(cause, wire.ErrTooDeep)
	var request *exchange
	if start.Kind == wire.Result || start.Kind == wire.Error || start.Kind == wire.Stray && (overLimit || strings.Contains(body, `"jsonrpc"`) && start.ID.Exists()) {
		request, _ = t.requestOf(start)
	}
	if request == nil {
		t.s.record(t.owner, t.s.stray(body, nil, overLimit))
		if t.s.setup.Server.Transport == config.Stdio && !overLimit {
			t.s.warnOnce(nil, "The server wrote text to stdout that is "+cause.Error()+". stdout is for protocol messages; anything else belongs on stderr.")
			if hidesMessage(body) {
				t.s.warnOnce(nil, "A line on stdout has text before a message, so the message was not read. Something may be printing without a line break.")
			}
		} else if t.request == nil || overLimit {
			t.s.warnOnce(t.owner, "The server sent a frame that is "+cause.Error()+".")
		}
		return
	}
	t.s.record(request.owner, t.s.stray(body, request, overLimit))
	request.settle(nil, &wire.Failure{Message: "the server's reply is " + cause.Error(), Cause: cause, Hint: "The wire log shows what it sent."})
}

// hidesMessage reports whether a line is text followed by a message. That
// message is not taken, since the line may be a log of another conversation.
func hidesMessage(line string) bool {
	at := strings.Index(line, `{"`)
	if at < 1 {
		return false
	}
	_, err := wire.Parse(line[at:])
	return err == nil
}
