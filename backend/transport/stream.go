package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

const (
	defaultRetry = 500 * time.Millisecond
	longestRetry = 30 * time.Second
	// mostFailures is how often in a row a stream may fail to open.
	mostFailures = 3
	// headStart is how long a GET stream that sends no headers holds up the first
	// call, and longestOpening how long one that cannot even be requested does.
	headStart      = 200 * time.Millisecond
	longestOpening = 2 * time.Second
)

// stream is one event stream, across the responses that carry it.
type stream struct {
	cursor
	receiver Receiver
	events   int
	onOpen   func() // optional; it follows each response that carries the stream
	// namedEndpoint is set by the event with which the old SSE transport opens.
	namedEndpoint bool
}

func (s *stream) read(body io.Reader, afterEvent func()) error {
	unfinished, err := readEvents(body, wire.MaxFrameBytes, &s.cursor, func(event Piece) {
		s.events++
		s.namedEndpoint = s.namedEndpoint || event.Event == "endpoint"
		deliver(s.receiver, event)
		afterEvent()
	})
	if unfinished != "" {
		frame := wire.Text(wire.In, wire.Stray, unfinished)
		if err == nil { // a stream that was cancelled or broke is not the server's fault
			frame = frame.Blame(wire.MalformedFrame, "")
		}
		s.receiver.Log(frame)
		warn(s.receiver, "The stream ended inside an event. An event ends with an empty line.")
	}
	return err
}

func deliver(receiver Receiver, event Piece) {
	switch {
	case event.Oversize:
		receiver.Oversize(event.Text)
	case event.Event == "" || event.Event == "message":
		receiver.Message(event.Text)
	default:
		receiver.Log(wire.Text(wire.In, wire.HTTP, "event: "+event.Event+"\ndata: "+event.Text))
	}
}

// get opens the stream, or picks it up after its last event, and reads it.
func (c *Streamable) get(ctx context.Context, stream *stream, afterEvent func()) (opened bool, err error) {
	header := c.header("text/event-stream")
	if stream.lastID != "" {
		header.Set("Last-Event-ID", stream.lastID)
	}
	response, err := c.do(ctx, stream.receiver, http.MethodGet, c.server.URL, "", header)
	if err != nil {
		return false, err
	}
	defer func() { _ = response.Body.Close() }()
	if stream.lastID == "" {
		stream.receiver.Responded(response, "")
	}
	if !succeeded(response) || !isEventStream(response) {
		return false, refusal(response, "", "")
	}
	if stream.onOpen != nil {
		stream.onOpen()
	}
	return true, stream.read(response.Body, afterEvent)
}

// resume follows a request's broken stream by Last-Event-ID until the reply.
// A server may close it again and again; the call's own clock bounds that.
func (c *Streamable) resume(ctx context.Context, stream *stream, answered func() bool, afterEvent func()) error {
	for failures := 0; !answered(); {
		const shortest = 10 * time.Millisecond
		if !platform.Pause(ctx, max(cmp.Or(stream.retry, defaultRetry), shortest)) {
			return ctx.Err()
		}
		note(stream.receiver, "The stream ended before the reply; resuming it after event "+stream.lastID)
		opened, err := c.get(ctx, stream, afterEvent)
		failures++
		if opened {
			failures = 0
		} else if failures == mostFailures || refusedForGood(err) {
			return fmt.Errorf("resuming it failed: %w", err)
		}
	}
	return nil
}

// Listen keeps the optional GET stream open in the background. Whatever
// happens to it, requests go on working. setOpen hears of each opening and closing.
// ping returns once the server has answered one, or the session has ended.
//
// A server drops what it sends before the stream is open, so the channel closes
// once it has answered, or has had the request for a moment and not answered.
func (c *Streamable) Listen(setOpen func(bool), ping func()) <-chan struct{} {
	settled, settle := context.WithTimeout(c.life, longestOpening)
	traced := httptrace.WithClientTrace(c.life, &httptrace.ClientTrace{
		WroteRequest:         func(httptrace.WroteRequestInfo) { time.AfterFunc(headStart, settle) },
		GotFirstResponseByte: settle,
	})
	c.life.Go(func() { c.freeStalledPosts(ping) })
	c.life.Go(func() {
		stream := &stream{receiver: c.receiver}
		for idle := 0; !c.stalls.givenUp.Load(); idle++ {
			before := stream.events
			ctx, held := c.stalls.hold(traced)
			stream.onOpen = func() { held.open.Store(true); setOpen(true) }
			opened, err := c.get(ctx, stream, func() {})
			c.stalls.hangUp(held)
			settle()
			if c.life.Err() != nil {
				return
			}
			setOpen(false)
			if !opened && refusedForGood(err) {
				note(c.receiver, "No GET stream ("+err.Error()+"), so the server can send messages only during a request.")
				return
			}
			if stream.events > before {
				idle = 0
			}
			if idle == mostFailures {
				warn(c.receiver, "The optional GET stream keeps failing or closing. Requests still work, and it will be tried less often.")
			}
			if !platform.Pause(c.life, max(stream.retry, min(defaultRetry<<min(idle, 8), longestRetry))) {
				return
			}
		}
	})
	return settled.Done()
}

func refusedForGood(err error) bool {
	failure, ok := errors.AsType[*wire.Failure](err)
	// 409: the server has yet to notice that our last stream is gone.
	return ok && failure.Status != 0 && failure.Status < 500 &&
		failure.Status != http.StatusConflict && failure.Status != http.StatusTooManyRequests
}

// shortText keeps what is written to it, or nothing if that is long: a cut
// could split a secret, which masking would then miss.
type shortText struct {
	text []byte
	size int
}

func (s *shortText) Write(piece []byte) (int, error) {
	if s.size += len(piece); s.size > oversizeStart {
		s.text = nil
	} else {
		s.text = append(s.text, piece...)
	}
	return len(piece), nil
}
