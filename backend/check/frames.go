package check

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"patchbay/backend/wire"
)

const (
	mostCounted = 100 // of one mistake; a flood then stops being news
	mostKept    = 200 // different mistakes
)

// Observer gathers the mistakes in the frames of one connection.
type Observer struct {
	Mask    func(string) string // hides secrets in what is quoted
	Apps    AppReads
	Skills  SkillReads
	Replies Replies

	mu        sync.Mutex
	seen      []*sighting
	revisions []Finding
}

type sighting struct {
	fault   wire.Fault
	what    string // tells apart the mistakes of one fault
	example string
	count   int
	at      time.Time
}

// Observe takes a frame, and reports whether it has changed the Findings.
func (o *Observer) Observe(frame *wire.Frame) bool {
	o.Replies.keep(frame)
	fault, what := mistakeIn(frame)
	if fault.Kind == "" {
		return false
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	at := slices.IndexFunc(o.seen, func(s *sighting) bool { return s.fault == fault && s.what == what })
	switch {
	case at >= 0 && o.seen[at].count < mostCounted:
		o.seen[at].count++
	case at < 0 && len(o.seen) < mostKept:
		first := &sighting{fault: fault, what: what, count: 1, at: frame.At}
		if frame.Kind != wire.Warning {
			first.example = wire.Clip(o.Mask(frame.Body), 120)
		}
		o.seen = append(o.seen, first)
	default:
		return false
	}
	return true
}

func mistakeIn(frame *wire.Frame) (wire.Fault, string) {
	switch {
	case frame.Kind == wire.Warning:
		return frame.Fault, frame.Body
	case frame.Fault.Kind == wire.StdoutNoise:
		return frame.Fault, "A line is not a message"
	case frame.Kind == wire.Stray:
		return frame.Fault, "A frame cannot be read as a message"
	}
	return wire.Fault{}, ""
}

// Findings returns one finding for each mistake, however often it was made.
func (o *Observer) Findings() (findings []Finding) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range o.seen {
		subject, message := cmp.Or(s.fault.Method, "frame"), s.what
		if s.fault.Kind == wire.StdoutNoise {
			subject = "stdout"
		}
		switch {
		case s.example == "":
		case s.count == 1:
			message += ": " + s.example
		case s.count < mostCounted:
			message += fmt.Sprintf(" (%d times), first: %s", s.count, s.example)
		default:
			message += fmt.Sprintf(" (%d times or more), first: %s", s.count, s.example)
		}
		finding := Found(string(s.fault.Kind), AboutFrame, subject, message)
		finding.FrameAt = s.at
		findings = append(findings, finding)
	}
	return append(findings, o.revisions...)
}

// SetRevisions adds what trying each revision has found, in place of an earlier try.
func (o *Observer) SetRevisions(findings []Finding) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.revisions = findings
}
