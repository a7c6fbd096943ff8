package load

import (
	"cmp"
	"regexp"
	"slices"

	"patchbay/backend/wire"
)

const (
	mostCauses     = 20
	longestMessage = 200
)

// Fault is why one call failed.
type Fault struct {
	Outcome wire.Outcome
	Code    int64 // of a JSON-RPC error, or an HTTP status
	Message string
	Silence error // set when the server gave no answer, not even a refusal
	Fatal   bool  // with Silence: no later call can fare better
}

// Cause counts the calls that failed in one way.
type Cause struct {
	Outcome wire.Outcome `json:"outcome" ts_type:"string"`
	Code    int64        `json:"code,omitempty"`
	Message string       `json:"message"` // that of the first
	Count   int          `json:"count"`
}

// varying matches ids, times and amounts, which differ between messages that have one cause.
var varying = regexp.MustCompile(`[\w-]*\d[\w-]*`)

// causes is keyed by a Cause with no count and with the varying parts of its message left out.
type causes map[Cause]*Cause

func (c causes) add(fault *Fault) {
	first := Cause{Outcome: fault.Outcome, Code: fault.Code, Message: wire.Clip(fault.Message, longestMessage)}
	key := first
	key.Message = varying.ReplaceAllString(first.Message, "0")
	if c[key] == nil && len(c) >= mostCauses {
		key, first = Cause{Outcome: fault.Outcome}, Cause{Outcome: fault.Outcome, Message: "(other causes)"}
	}
	if c[key] == nil {
		c[key] = &first
	}
	c[key].Count++
}

func (c causes) commonestFirst() []Cause {
	sorted := make([]Cause, 0, len(c))
	for _, cause := range c {
		sorted = append(sorted, *cause)
	}
	slices.SortFunc(sorted, func(a, b Cause) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Message, b.Message)) })
	return sorted
}
