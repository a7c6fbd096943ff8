package load

import (
	"cmp"
	"regexp"
	"slices"

	"patchbay/backend/wire"
)

const (
	mostForms      = 20
	mostPerForm    = 8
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
	Message string       `json:"message"` // with … for a word that took many values
	Count   int          `json:"count"`
}

// varying matches ids, times, amounts and statuses: the words that may differ between messages of one form.
var varying = regexp.MustCompile(`[\w-]*\d[\w-]*`)

// causes is keyed by a Cause with no count and with every varying word of its message left out.
type causes map[Cause]*form

// form counts the messages that differ only in varying words. A word with few
// values, such as a status, tells causes apart. One with many, such as an id, is left out.
type form struct {
	leftOut map[int]bool // by place among the varying words
	counts  map[string]int
}

func (c causes) add(fault *Fault) {
	message := wire.Clip(fault.Message, longestMessage)
	key := Cause{Outcome: fault.Outcome, Code: fault.Code, Message: varying.ReplaceAllString(message, "0")}
	if c[key] == nil && len(c) >= mostForms {
		message = "(other causes)"
		key = Cause{Outcome: fault.Outcome, Message: message}
	}
	if c[key] == nil {
		c[key] = &form{leftOut: map[int]bool{}, counts: map[string]int{}}
	}
	c[key].add(message)
}

func (f *form) add(message string) {
	f.counts[f.replace(message, "0")]++
	for len(f.counts) > mostPerForm {
		f.leftOut[f.mostVaried()] = true
		merged := map[string]int{}
		for message, count := range f.counts {
			merged[f.replace(message, "0")] += count
		}
		f.counts = merged
	}
}

// replace puts filler in place of the words that are left out.
func (f *form) replace(message, filler string) string {
	place := -1
	return varying.ReplaceAllStringFunc(message, func(word string) string {
		place++
		if f.leftOut[place] {
			return filler
		}
		return word
	})
}

// mostVaried returns the place of the word that has the most values.
func (f *form) mostVaried() (most int) {
	var values []map[string]bool
	for message := range f.counts {
		for place, word := range varying.FindAllString(message, -1) {
			if place == len(values) {
				values = append(values, map[string]bool{})
			}
			values[place][word] = true
		}
	}
	for place := range values {
		if len(values[place]) > len(values[most]) {
			most = place
		}
	}
	return most
}

func (c causes) commonestFirst() []Cause {
	sorted := make([]Cause, 0, len(c))
	for cause, form := range c {
		for message, count := range form.counts {
			cause.Message, cause.Count = form.replace(message, "…"), count
			sorted = append(sorted, cause)
		}
	}
	slices.SortFunc(sorted, func(a, b Cause) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Message, b.Message)) })
	return sorted
}
