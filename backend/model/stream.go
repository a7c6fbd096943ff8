package model

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// attempt asks once, and reads the answer into a draft.
func (e Endpoint) attempt(ctx context.Context, speech dialect, into *draft) (Exchange, *fault) {
	events := &stream{into: into, read: speech.reader(into)}
	made := speech.ask(e.ID, into.request)
	made.silence, made.watch = replySilence, events.open
	exchange, failed := e.send(ctx, speech, made)
	if events.splitter == nil {
		return exchange, failed
	}
	failed = events.end(exchange.Response, failed)
	if failed != nil {
		failed.header = events.header
	}
	return exchange, failed
}

// stream hands a dialect the events of a response, or its whole body where a server does not stream.
type stream struct {
	into     *draft
	read     func(gjson.Result)
	header   http.Header
	splitter *transport.Splitter
	hasEnded bool
}

func (s *stream) open(header http.Header) func([]byte) bool {
	s.header, s.splitter = header, transport.SplitBody(header, s.take)
	return func(chunk []byte) bool {
		s.splitter.Feed(chunk)
		return !s.into.isOver
	}
}

func (s *stream) take(piece transport.Piece) {
	data := strings.TrimSpace(strings.TrimPrefix(piece.Text, "\uFEFF"))
	switch {
	case s.into.isOver, data == "":
	case data == "[DONE]":
		s.into.isOver = true
		if s.into.hasBegun {
			s.into.ending = cmp.Or(s.into.ending, Finished)
		}
	case wire.CheckJSON(data) == nil:
		// Gemini answers with a list where a proxy has dropped alt=sse.
		for _, event := range gjson.Parse(data).Array() {
			s.takeEvent(piece.Event, event)
		}
	case piece.Event == "error":
		s.takeEvent(piece.Event, gjson.Parse(wire.Quote(data)))
	case !s.hasEnded && piece.Event != "ping":
		s.into.fail(notThisAPI("the stream has an event that is not JSON"))
	}
}

func (s *stream) takeEvent(name string, event gjson.Result) {
	switch {
	case s.into.isOver:
	case name == "error", event.Get("error").Type != gjson.Null, event.Get("object").Str == "error":
		s.into.fail(reported(event))
	default:
		s.read(event)
	}
}

// end says what is wrong with the response, given what went wrong in reading it.
func (s *stream) end(body string, unread *fault) *fault {
	s.hasEnded = true
	s.splitter.End()
	// llama.cpp has sent errors in a field of its own, which a reader of events passes over.
	_, aside, hasAside := strings.Cut("\n"+body, "\nerror: ")
	switch {
	case s.into.failed != nil:
		return s.into.failed
	case hasAside:
		return reported(gjson.Parse(aside))
	case s.into.ending != "":
		return nil // at worst the count of tokens is lost
	case unread != nil:
		return unread
	case strings.Contains(strings.ToLower(s.header.Get("Content-Type")), "event-stream"):
		return brokenOff("the stream ended with no reason to finish")
	default:
		return notThisAPI("the answer is not a model's reply")
	}
}
