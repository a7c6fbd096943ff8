package transport

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"patchbay/backend/wire"
)

// trickle hands out a few bytes at a time, as a pipe may.
type trickle struct {
	io.Reader
	most uint8
}

func (t trickle) Read(buffer []byte) (int, error) {
	return t.Reader.Read(buffer[:min(len(buffer), int(t.most)+1)])
}

// FuzzFrameReader checks lines against strings.Split, and that each of them
// can be classed and shown.
func FuzzFrameReader(f *testing.F) {
	f.Add("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"a\"}]}}\r\nnoise\n\n", uint8(3))
	f.Add("\uFEFF[{\"jsonrpc\":\"2.0\",\"method\":\"notifications/progress\",\"params\":{\"progress\":1e999}}]\n"+strings.Repeat("x", 300)+"\nlast", uint8(200))
	f.Fuzz(func(t *testing.T, input string, chunk uint8) {
		const limit = 128
		reader := newLineReader(trickle{strings.NewReader(input), chunk}, limit)
		for _, want := range strings.Split(input, "\n") {
			line, err := reader.next()
			if tooLong := len(want) > limit; tooLong != errors.Is(err, errLineTooLong) {
				t.Fatalf("%q: %v", want, err)
			} else if !strings.HasPrefix(want, line) || !tooLong && line != strings.TrimSuffix(want, "\r") {
				t.Fatalf("got %q, want %q", line, want)
			}
			checkFrame(t, want)
		}
		if line, err := reader.next(); line != "" || !errors.Is(err, io.EOF) {
			t.Fatalf("after the end: %q, %v", line, err)
		}
	})
}

func checkFrame(t *testing.T, line string) {
	messages, err := wire.Parse(line)
	if err == nil && !json.Valid([]byte(strings.TrimPrefix(line, "\uFEFF"))) {
		t.Fatalf("%q was taken for a message", line)
	}
	for _, message := range append(messages, wire.Peek(line)) {
		frame := &wire.Frame{Direction: wire.In, Kind: message.Kind, Method: message.Method, Body: message.Body}
		summary, _ := wire.Summarize(frame)
		if _, err := json.Marshal(wire.ProgressOf(frame)); err != nil || !utf8.ValidString(summary) {
			t.Fatalf("%q cannot be shown: %v", line, err)
		}
	}
	for _, message := range messages {
		for _, block := range wire.Blocks(message.Value) {
			if !strings.Contains(line, block.Payload.Raw) {
				t.Fatalf("the block %q is not in %q", block.Payload.Raw, line)
			}
		}
	}
}

var lineEnding = regexp.MustCompile("\r\n|\r|\n")

// FuzzEventStream checks the streaming reader against a plain one that has the
// whole input, and that a limit refuses events without changing the others.
func FuzzEventStream(f *testing.F) {
	f.Add("\uFEFFid: 1\r\nretry: 5\r\ndata: {}\r\n\r\n: ping\n\nevent: endpoint\rdata:/a\rdata\r\rdata: cut", uint8(0))
	f.Add("data: "+strings.Repeat("x", 200)+"\ndata: more\n\ndata: small\n\n", uint8(9))
	f.Fuzz(func(t *testing.T, input string, chunk uint8) {
		var want []Piece
		var name string
		var data []string
		lines := lineEnding.Split(strings.TrimPrefix(input, "\uFEFF"), -1)
		for _, line := range lines[:len(lines)-1] {
			field, value, _ := strings.Cut(line, ":")
			switch value = strings.TrimPrefix(value, " "); {
			case field == "data":
				data = append(data, value)
			case field == "event":
				name = value
			case line == "":
				if joined := strings.Join(data, "\n"); joined != "" {
					want = append(want, Piece{Event: name, Text: joined})
				}
				name, data = "", nil
			}
		}
		read := func(limit int) (events []Piece) {
			if _, err := readEvents(trickle{strings.NewReader(input), chunk}, limit, &cursor{}, func(e Piece) { events = append(events, e) }); err != nil {
				t.Fatal(err)
			}
			return events
		}
		if got := read(wire.MaxFrameBytes); !slices.Equal(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		for _, limited := range read(64) {
			if !limited.Oversize && (len(limited.Text) > 64 || !slices.ContainsFunc(want, func(e Piece) bool { return e.Text == limited.Text })) {
				t.Fatalf("under a limit it made up %+v", limited)
			}
		}
	})
}
