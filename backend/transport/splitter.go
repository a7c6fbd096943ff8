package transport

import (
	"errors"
	"io"
	"iter"
	"net/http"
	"strings"

	"patchbay/backend/wire"
)

// Splitter runs this package's readers on bytes that are handed to it, for one
// who watches a connection. All that a chunk completes is handled before Feed
// returns, so several streams keep their order. It is for one goroutine.
type Splitter struct {
	unread []byte
	wait   func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()
}

// Piece is a line, an event's data or a body.
type Piece struct {
	Event    string
	Text     string
	Oversize bool // Text is only the start
	Cut      bool // the stream ended before the line did
}

func newSplitter(read func(io.Reader)) *Splitter {
	s := &Splitter{}
	s.resume, s.stop = iter.Pull(func(wait func(struct{}) bool) {
		s.wait = wait
		read(fed{s})
	})
	return s
}

// Feed takes the next bytes of the stream.
func (s *Splitter) Feed(chunk []byte) {
	s.unread = chunk
	s.resume()
}

// End handles what is left unfinished.
func (s *Splitter) End() { s.stop() }

type fed struct{ *Splitter }

func (f fed) Read(into []byte) (int, error) {
	for len(f.unread) == 0 {
		if !f.wait(struct{}{}) {
			return 0, io.EOF
		}
	}
	n := copy(into, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

// SplitLines splits a stdio stream, leaving out blank lines.
func SplitLines(handle func(Piece)) *Splitter {
	return newSplitter(func(stream io.Reader) {
		for line, err := range newLineReader(stream, wire.MaxFrameBytes).all {
			if strings.TrimSpace(line) != "" {
				tooLong := errors.Is(err, errLineTooLong)
				handle(Piece{Text: line, Oversize: tooLong, Cut: err != nil && !tooLong})
			}
		}
	})
}

// SplitBody splits an HTTP body into events, or leaves it whole, as its header says.
func SplitBody(header http.Header, handle func(Piece)) *Splitter {
	return newSplitter(func(stream io.Reader) {
		// A body that breaks off is shown as far as it goes.
		response := &http.Response{Header: header, Body: decompressed(io.NopCloser(stream), header)}
		var rest Piece
		if isEventStream(response) {
			rest.Text, _ = readEvents(response.Body, wire.MaxFrameBytes, &cursor{}, handle)
		} else {
			rest.Text, rest.Oversize, _ = readBody(response, wire.MaxFrameBytes)
		}
		if rest.Text != "" {
			handle(rest)
		}
	})
}

// Head returns a request or status line and its headers as the wire log has them.
func Head(first string, header http.Header) string { return new(logger).head(first, header) }
