// Package tap stands between a host and its server. It passes their bytes on
// as they come, and reads them into frames and calls on the side.
package tap

import (
	"fmt"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/conform"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// Sink keeps what a Recorder has read. It may take as long as it likes.
type Sink interface {
	Conceal(secrets []config.Secret)
	// Record takes a frame, after any that lead up to it.
	Record(step wire.Step, frames ...*wire.Frame)
	// End takes a call that has ended with no frame to say so.
	End(call *wire.Paired)
	Flush()
	Close()
}

// Recorder reads what passes through a tap, on a goroutine of its own.
type Recorder struct {
	queue *queue
	done  chan struct{}

	// For that goroutine alone.
	sink    Sink
	pairing wire.Pairing
	judge   judge
}

// NewRecorder starts a recorder and returns at once, however long open takes.
func NewRecorder(open func() Sink) *Recorder { return newRecorder(open, mostQueuedBytes) }

func newRecorder(open func() Sink, limit int) *Recorder {
	r := &Recorder{done: make(chan struct{})}
	r.queue = &queue{limit: limit, onDrop: r.noteDropped, wake: make(chan struct{}, 1), ended: make(chan struct{})}
	go func() {
		defer close(r.done)
		r.sink = open()
		r.sink.Flush()
		for r.queue.work() {
			r.sink.Flush()
		}
		r.abandon(nil, wire.Interrupted, nil, time.Now())
		r.sink.Close()
	}()
	return r
}

// Close says that nothing more will pass. Follow it with Wait.
func (r *Recorder) Close() { close(r.queue.ended) }

// Wait gives a closed recorder so long to finish. It reports whether it did and, if not, whether it got any further.
func (r *Recorder) Wait(patience time.Duration) (whole, advanced bool) {
	before := r.queue.waiting()
	select {
	case <-r.done:
		return true, true
	case <-time.After(patience):
		return false, r.queue.waiting() < before
	}
}

func (r *Recorder) noteDropped(at time.Time, bytes int) {
	r.note(at, wire.Warning, fmt.Sprintf("A gap in the recording: %d bytes passed through the tap while the store could not keep up.", bytes))
}

func (r *Recorder) note(at time.Time, kind wire.Kind, text string) {
	r.sink.Record(wire.Step{}, &wire.Frame{At: at, Kind: kind, Body: text})
}

func (r *Recorder) abandon(route *wire.Route, outcome wire.Outcome, failure *wire.Failure, at time.Time) {
	for _, call := range r.pairing.Abandon(route, outcome, failure, at) {
		r.sink.End(call)
	}
}

// read records the messages in a piece after the frames that lead up to it,
// and returns the step of the last. response is the one that carried it, on HTTP.
func (r *Recorder) read(piece transport.Piece, direction wire.Direction, route wire.Route, response *conform.Response, at time.Time, lead ...*wire.Frame) (last wire.Step) {
	messages, err := wire.Parse(piece.Text)
	if piece.Oversize {
		r.note(at, wire.Warning, "A gap in the recording: the next frame is "+wire.ErrTooLarge.Error()+", so only its start is kept.")
	}
	if err != nil {
		r.sink.Record(wire.Step{}, append(lead, &wire.Frame{At: at, Direction: direction, Kind: wire.Stray, Body: piece.Text})...)
	}
	if err != nil && direction == wire.In && response == nil {
		r.warn(nil, r.judge.warnings(nil, "", conform.Line(piece.Text), at))
	}
	for _, message := range messages {
		frame, step := r.pairing.Add(message, direction, route, at)
		// The call has its flaws before the step that may end it.
		warnings := r.judge.warnings(step.Call, frame.Method, r.judge.message(step, direction, response), at)
		r.sink.Record(step, append(lead, frame)...)
		r.warn(step.Call, warnings)
		last, lead = step, nil
	}
	return last
}

func (r *Recorder) warn(call *wire.Paired, warnings []*wire.Frame) {
	if len(warnings) > 0 {
		r.sink.Record(wire.Step{Call: call}, warnings...)
	}
}

// stream is one direction of a connection.
type stream struct {
	queue *queue
	split func(handle func(transport.Piece)) *transport.Splitter
	take  func(piece transport.Piece, at time.Time)

	lost bool // on the host's path: the last chunk was refused

	// For the recorder's goroutine.
	splitter *transport.Splitter
	at       time.Time
	torn     bool // the next piece may lack its start or its end
	ended    bool
}

// pass offers a chunk, which must not change afterwards. It is called before the
// chunk is sent on, or the answer to it could be queued first.
func (s *stream) pass(chunk []byte) {
	afterDrop := s.lost
	s.lost = !s.queue.offer(len(chunk), func(at time.Time) {
		if s.ended {
			return
		}
		if afterDrop {
			s.cut(true)
			s.torn = true
		}
		s.at = at
		if s.splitter == nil {
			s.splitter = s.split(s.handle)
		}
		s.splitter.Feed(chunk)
	})
}

// handle drops a torn piece, since a secret cut in two could not be masked.
func (s *stream) handle(piece transport.Piece) {
	torn := s.torn && wire.CheckJSON(piece.Text) != nil
	s.torn = false
	if !torn {
		s.take(piece, s.at)
	}
}

func (s *stream) cut(torn bool) {
	s.torn = s.torn || torn
	if s.splitter != nil {
		s.splitter.End()
		s.splitter = nil
	}
}

// end follows the last pass.
func (s *stream) end() {
	lost := s.lost
	s.queue.force(func(time.Time) {
		s.cut(lost)
		s.ended = true
	})
}
