package tap

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"patchbay/backend/config"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// memory keeps the bodies of frames.
type memory struct {
	bodies  []string
	flushed chan struct{}
}

func (m *memory) Conceal([]config.Secret) {}
func (m *memory) End(*wire.Paired)        {}
func (m *memory) Close()                  {}

func (m *memory) Flush() {
	select {
	case m.flushed <- struct{}{}:
	default:
	}
}

func (m *memory) Record(_ wire.Step, frames ...*wire.Frame) {
	for _, frame := range frames {
		m.bodies = append(m.bodies, frame.Body)
	}
}

func TestLinesAreTheSameHoweverTheyAreCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOf(rapid.StringMatching(`[a-z{}"é]{1,20}`)).Draw(t, "lines")
		sink := &memory{}
		r := NewRecorder(func() Sink { return sink })
		seen := r.lines(wire.In)
		for chunk := range slices.Chunk([]byte(strings.Join(lines, "\n")), rapid.IntRange(1, 30).Draw(t, "size")) {
			seen.pass(chunk)
		}
		seen.end()
		r.Close()
		if whole, _ := r.Wait(time.Minute); !whole || !slices.Equal(sink.bodies, lines) {
			t.Fatalf("recorded %q", sink.bodies)
		}
	})
}

func TestAFullQueueMarksAGapAndKeepsNoTornLine(t *testing.T) {
	sink, opened := &memory{flushed: make(chan struct{}, 2)}, make(chan struct{})
	r := newRecorder(func() Sink { <-opened; return sink }, 1000)
	seen := r.lines(wire.In)
	seen.pass([]byte("before\nhalf a sec"))
	seen.pass(make([]byte, 900))
	seen.pass(make([]byte, 900))
	close(opened)
	<-sink.flushed // on opening
	<-sink.flushed
	seen.pass([]byte("ret\nafter\n"))
	seen.end()
	r.Close()
	r.Wait(time.Minute)
	if len(sink.bodies) != 3 || sink.bodies[0] != "before" || !strings.Contains(sink.bodies[1], "gap in the recording: 1800 bytes") || sink.bodies[2] != "after" {
		t.Errorf("recorded %q", sink.bodies)
	}
}

type unplugged struct{ tried *bool }

func (u unplugged) RoundTrip(*http.Request) (*http.Response, error) {
	*u.tried = true
	return nil, errors.New("unplugged")
}

func TestCredentialsGoOnInCleartextOnlyIfAllowed(t *testing.T) {
	const address = "http://shop.example/mcp"
	for _, each := range []struct {
		header        string
		allowed, sent bool
	}{{"Authorization", false, false}, {"Authorization", true, true}, {transport.SessionHeader, false, true}} {
		sent := false
		w := &watcher{next: unplugged{&sent}, server: config.Server{URL: address, AllowCleartext: each.allowed}}
		request := httptest.NewRequest(http.MethodPost, address, nil)
		request.Header.Set(each.header, "0123456789")
		if _, err := w.send(request); err == nil || sent != each.sent { //nolint:bodyclose // there is no response
			t.Errorf("%+v: sent is %v, with %v", each, sent, err)
		}
	}
}
