package session

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/conform"
	"patchbay/backend/wire"
)

// receiver routes what arrives. On the stream of one HTTP request it knows whose
// that is; on the connection as a whole both are nil.
type receiver struct {
	s       *Session
	owner   *call
	request *exchange
}

func (r receiver) Log(frame *wire.Frame) {
	if r.s.rpc.isProbe(r.request) {
		frame.Fault = wire.Fault{}
	}
	r.s.rpc.record(r.owner, frame)
}

func (r receiver) Lost(failure *wire.Failure) { r.s.rpc.life.End(failure) }

func (r receiver) Oversize(start string) { r.unreadable(start, wire.ErrTooLarge) }

func (r receiver) Message(body string) {
	messages, err := wire.Parse(body)
	if err != nil {
		r.unreadable(body, err)
		return
	}
	if len(messages[0].Body) != len(body) {
		r.s.rpc.log(r.owner, wire.Note, fmt.Sprintf("The next %d messages came as one batch", len(messages)))
		if r.s.Info().Protocol != wire.Revision20250326 {
			r.s.rpc.blame(r.owner, wire.MalformedFrame, "", "The server sent a batch, which only revision 2025-03-26 allows. Its messages were read all the same.")
		}
	}
	for _, message := range messages {
		frame := message.Frame(wire.In, time.Now())
		if message.Kind == wire.Result || message.Kind == wire.Error {
			r.reply(message, frame)
			continue
		}
		owner := r.ownerOf(message)
		r.s.rpc.record(owner, frame)
		r.s.rpc.judge(owner, message, nil)
		switch {
		case message.Kind != wire.Request:
			r.s.notified(owner, message)
		case r.s.rpc.judgedRevision() >= wire.Revision20260728:
			r.s.leaveUnanswered(owner, message.Method)
		default:
			r.s.answerer.serve(owner, message)
		}
	}
}

// leaveUnanswered is for a request since 2026-07-28, when a client must send no response.
// The call that it belongs to fails now and does not wait out its time.
func (s *Session) leaveUnanswered(owner *call, method string) {
	s.rpc.log(owner, wire.Note, "The server's "+method+" gets no response, since 2026-07-28 forbids a client to send one")
	if owner != nil && method != "ping" {
		failure := wire.Failf(wire.StageCall, "the server sent the request %s, which 2026-07-28 forbids it to send and a client to answer", method)
		owner.abort(failure.WithHint("It must ask in an input_required result. If it also speaks an older revision, pin that (--protocol 2025-11-25)."))
	}
}

func (r receiver) reply(message wire.Message, frame *wire.Frame) {
	request, remark := r.s.rpc.pending.answeredBy(message, r.owner, r.request)
	if request == nil {
		r.s.rpc.record(r.owner, frame)
		if r.s.rpc.pending.neverUsed(message.ID) && !r.probing() {
			r.s.rpc.blame(r.owner, wire.WrongReplyID, "", "The server sent a reply whose id names no request. A reply must carry the id as it was sent.")
		} else if r.owner == nil && r.request == nil {
			r.s.rpc.log(nil, wire.Note, "No request is waiting for this reply: it may have been cancelled, or answered before.")
		}
		return
	}
	frame.Method, frame.Latency = request.method, frame.At.Sub(request.sent)
	r.s.rpc.record(request.owner, frame)
	r.s.rpc.agree(request, message)
	if remark != "" && !r.s.rpc.isProbe(request) {
		r.s.rpc.blame(request.owner, wire.WrongReplyID, request.method, remark)
	}
	r.s.rpc.judge(request.owner, message, request)
	r.s.rpc.pending.remove(request)
	request.settle(message.Reply(frame), nil)
}

// probing reports whether our `server/discover` is the latest word, so that an error may be a refusal of it.
func (r receiver) probing() bool { return r.s.rpc.modern() && r.s.rpc.judgedRevision() == "" }

// ownerOf returns the call that caused a request or notification.
func (r receiver) ownerOf(message wire.Message) *call {
	owners := wire.Owners[call]{Routed: r.request != nil, Route: r.owner, IsOwnTask: func(id string) bool { return r.s.answerer.tasks.find(id) != nil }}
	if question, cause := r.s.answerer.endedBy(message); question != nil {
		owners.Routed, owners.Route = true, question.owner
	} else if cause != nil {
		owners.Routed = true
	}
	return r.s.calls.ownerOf(message, owners)
}

func (s *Session) notified(owner *call, message wire.Message) {
	if question, cause := s.answerer.endedBy(message); question != nil {
		question.withdraw(cause)
	}
	switch message.Method {
	case "notifications/progress":
		if owner != nil {
			owner.clock.reset()
		}
	case "notifications/cancelled":
		if s.rpc.modern() {
			s.rpc.pending.withdrawListen(message.Params.Get("requestId").Raw)
		}
	case "notifications/tasks/status", "notifications/tasks":
		if owner != nil {
			offer(owner.taskNews, struct{}{})
		}
	case "notifications/subscriptions/acknowledged":
		s.subscriber.acknowledged(message.Params)
	case "notifications/resources/updated":
		s.setup.Updated(message.Params.Get("uri").String())
	default:
		s.lists.changed(message.Method)
	}
}

// unreadable records text that is no message. If it was meant as a reply, the
// request fails now and does not wait out its time.
func (r receiver) unreadable(body string, cause error) {
	start := wire.Peek(strings.TrimPrefix(body, "\uFEFF"))
	overLimit := isOverLimit(cause)
	var request *exchange
	if start.Kind == wire.Result || start.Kind == wire.Error || start.Kind == wire.Stray && (overLimit || strings.Contains(body, `"jsonrpc"`) && start.ID.Exists()) {
		request, _ = r.s.rpc.pending.answeredBy(start, r.owner, r.request)
	}
	if request == nil {
		r.s.rpc.record(r.owner, r.stray(body, nil, overLimit))
		if r.s.setup.Server.Transport == config.Stdio && !overLimit {
			r.s.rpc.warnOnce(nil, "The server wrote text to stdout that is "+cause.Error()+". stdout is for protocol messages; anything else belongs on stderr.")
			r.s.rpc.blameAll(nil, "", conform.Line(body))
			if hidesMessage(body) {
				r.s.rpc.warnOnce(nil, "A line on stdout has text before a message, so the message was not read. Something may be printing without a line break.")
			}
		} else if r.request == nil || overLimit {
			r.s.rpc.warnOnce(r.owner, "The server sent a frame that is "+cause.Error()+".")
		}
		return
	}
	r.s.rpc.record(request.owner, r.stray(body, request, overLimit))
	request.settle(nil, &wire.Failure{Message: "the server's reply is " + cause.Error(), Cause: cause, Hint: "The wire log shows what it sent."})
}

// stray returns the frame for text that is no message. request is the one that
// it was meant to answer, if any.
func (r receiver) stray(body string, request *exchange, overLimit bool) *wire.Frame {
	frame := wire.Text(wire.In, wire.Stray, body)
	switch {
	case overLimit: // the limits are ours, not the protocol's
		return frame
	case r.s.rpc.isProbe(request), r.s.rpc.isProbe(r.request):
		return frame
	case request != nil:
		return frame.Blame(wire.MalformedFrame, request.method)
	case r.s.setup.Server.Transport != config.Stdio, strings.HasPrefix(body, "{") && strings.Contains(body, `"jsonrpc"`):
		return frame.Blame(wire.MalformedFrame, "")
	}
	return frame.Blame(wire.StdoutNoise, "")
}

func isOverLimit(err error) bool {
	return errors.Is(err, wire.ErrTooLarge) || errors.Is(err, wire.ErrTooDeep)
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
