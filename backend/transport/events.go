package transport

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
)

// cursor is what an event stream says about picking it up again.
type cursor struct {
	lastID string
	retry  time.Duration
}

// readEvents passes each event to handle until the stream ends. As the HTML
// standard says, an event that the end cuts short is not one; its data is
// returned so that it can be shown.
func readEvents(stream io.Reader, limit int, at *cursor, handle func(Piece)) (unfinished string, err error) {
	lines := newLineReader(stream, limit+len("data: "))
	lines.bareCR = true
	var current eventBuilder
	id := at.lastID
	for first := true; ; first = false {
		line, err := lines.next()
		if first {
			line = strings.TrimPrefix(line, "\uFEFF")
		}
		tooLong := errors.Is(err, errLineTooLong)
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case field == "data":
			if start, over := current.add(value, tooLong, limit); over {
				handle(Piece{Event: current.name, Text: start, Oversize: true})
			}
		case err != nil:
		case line == "":
			at.lastID = id
			if data := strings.Join(current.data, "\n"); data != "" {
				handle(Piece{Event: current.name, Text: data})
			}
			current = eventBuilder{}
		case field == "event":
			current.name = value
		case field == "id" && !strings.Contains(value, "\x00"):
			id = value
		case field == "retry":
			if ms, err := strconv.ParseUint(value, 10, 31); err == nil {
				at.retry = time.Duration(ms) * time.Millisecond
			}
		}
		if errors.Is(err, io.EOF) {
			return strings.Join(current.data, "\n"), nil
		}
		if err != nil && !tooLong {
			return strings.Join(current.data, "\n"), err
		}
	}
}

type eventBuilder struct {
	name    string
	data    []string
	size    int
	refused bool
}

// add takes a data line. It reports once, with the event's start, that the
// event has passed the limit.
func (b *eventBuilder) add(line string, cut bool, limit int) (start string, over bool) {
	if b.refused {
		return "", false
	}
	// An empty line costs memory too.
	const lineCost = 16
	b.data = append(b.data, line)
	if b.size += len(line); cut || b.size+(len(b.data)-1)*lineCost > limit {
		start = startOf(b.data)
		b.data, b.refused = nil, true
	}
	return start, b.refused
}
