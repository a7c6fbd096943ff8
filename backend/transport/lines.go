package transport

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"runtime/debug"
	"strings"
)

const (
	readBuffer = 64 << 10
	// oversizeStart is how much of a frame past the limit is read: enough to show, and often to hold its id.
	oversizeStart = 4 << 10
)

var errLineTooLong = errors.New("line too long")

// lineReader splits a stream into lines while holding at most limit bytes.
type lineReader struct {
	source    *bufio.Reader
	limit     int
	bareCR    bool // a lone CR ends a line too, as in an event stream
	afterCR   bool
	discarded bool // the rest of a line past the limit is still to come
}

func newLineReader(source io.Reader, limit int) *lineReader {
	return &lineReader{source: bufio.NewReaderSize(source, readBuffer), limit: limit}
}

// next returns a line without its ending. It reports a line past the limit at
// once, with its start and errLineTooLong, and later skips the rest of it.
// With any other error it returns what there was of an unfinished line.
func (r *lineReader) next() (string, error) {
	var pieces []string
	size := 0
	for {
		piece, ended, err := r.piece()
		if r.discarded && err == nil {
			r.discarded = !ended
			continue
		}
		pieces = append(pieces, string(piece))
		if size += len(piece); size > r.limit {
			r.discarded = !ended
			return startOf(pieces), errLineTooLong
		}
		if ended || err != nil {
			return strings.TrimSuffix(join(pieces), "\r"), err
		}
	}
}

// all yields what next returns, up to and with the first error that ends the stream.
func (r *lineReader) all(yield func(line string, err error) bool) {
	for {
		line, err := r.next()
		if !yield(line, err) || err != nil && !errors.Is(err, errLineTooLong) {
			return
		}
	}
}

// piece returns what has arrived of the current line, and whether that ends it.
func (r *lineReader) piece() (piece []byte, ended bool, err error) {
	if _, err := r.source.Peek(1); err != nil {
		return nil, false, err
	}
	piece, _ = r.source.Peek(r.source.Buffered())
	skip := 0
	if r.afterCR && piece[0] == '\n' {
		piece, skip = piece[1:], 1
	}
	r.afterCR = false
	if end := bytes.IndexByte(piece, '\n'); end >= 0 {
		piece, ended = piece[:end], true
	}
	if r.bareCR {
		if end := bytes.IndexByte(piece, '\r'); end >= 0 {
			piece, ended, r.afterCR = piece[:end], true, true
		}
	}
	if ended {
		skip++
	}
	_, err = r.source.Discard(len(piece) + skip)
	return piece, ended, err
}

// join uses up the pieces of a frame. Those of a very large one go back to the
// system at once: the collector would keep them until the heap had doubled.
func join(pieces []string) string {
	const veryLarge = 32 << 20
	whole := strings.Join(pieces, "")
	if len(whole) > veryLarge {
		clear(pieces)
		debug.FreeOSMemory()
	}
	return whole
}

func startOf(pieces []string) string {
	var start strings.Builder
	for _, piece := range pieces {
		start.WriteString(piece[:min(len(piece), oversizeStart-start.Len())])
	}
	return start.String()
}
