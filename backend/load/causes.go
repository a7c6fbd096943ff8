package load

import (
	"cmp"
	"hash/maphash"
	"slices"

	"patchbay/backend/wire"
)

const (
	mostForms      = 20
	longestMessage = 200
)

var seed = maphash.MakeSeed()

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
	Outcome wire.Outcome `json:"outcome"`
	Code    int64        `json:"code,omitempty"`
	Message string       `json:"message"` // with … for a word that took many values
	Count   int          `json:"count"`
	Merged  bool         `json:"merged,omitempty"` // the calls' own messages or codes differ
}

// causes is keyed by a Cause with no count and with every varying word of its message left out.
type causes map[Cause]*form

func (c causes) add(fault *Fault) {
	message := wire.Clip(fault.Message, longestMessage)
	key := Cause{Outcome: fault.Outcome, Code: fault.Code, Message: varying.ReplaceAllString(message, "0")}
	if c[key] == nil && len(c) >= mostForms {
		message = "(other causes)"
		key = Cause{Outcome: fault.Outcome, Message: message}
	}
	if c[key] == nil {
		c[key] = &form{leftOut: map[place]bool{}, counts: map[string]tally{}}
	}
	c[key].add(message, tally{count: 1, first: maphash.Comparable(seed, Cause{Code: fault.Code, Message: fault.Message})})
}

func (c causes) commonestFirst() []Cause {
	sorted := make([]Cause, 0, len(c))
	for cause, form := range c {
		for message, counted := range form.counts {
			cause.Message, cause.Count, cause.Merged = form.replace(message, "…"), counted.count, counted.merged
			sorted = append(sorted, cause)
		}
	}
	slices.SortFunc(sorted, func(a, b Cause) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Message, b.Message)) })
	return sorted
}
