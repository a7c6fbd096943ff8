// Package check lints a server: definitions and observed frames go in, and
// findings come out. It connects to nothing.
package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"patchbay/backend/registry"
	"patchbay/backend/xslices"
)

// Level says how much a finding matters.
type Level string

// The levels.
const (
	Error   Level = "error"   // against the specification
	Warning Level = "warning" // allowed, but it hurts with real hosts and models
	Info    Level = "info"
)

// What a finding can be about, besides a definition of some registry.Kind.
const (
	AboutFrame  = "frame"
	AboutServer = "server"
	AboutResult = "result"
)

// Finding is all that one rule has to say of one subject.
type Finding struct {
	Level   Level  `json:"level"`
	Rule    string `json:"rule"`
	Subject string `json:"subject"` // a definition's name, a method, or "stdout"
	Message string `json:"message"`
	Kind    string `json:"kind"`
	Reason  string `json:"reason,omitempty"`
	Fix     string `json:"fix,omitempty"`

	FrameAt time.Time `json:"-"` // of the first frame with the mistake, which has no id until it is stored
	// The list and the places in it of the entries at fault, which a name may not tell apart.
	List      registry.Kind `json:"-"`
	Positions []int         `json:"-"`
}

const instructionsSubject = "instructions"

// OfInstructions reports whether the fault is in the server's instructions.
func (f Finding) OfInstructions() bool {
	return f.Kind == AboutServer && f.Subject == instructionsSubject
}

// OfToolCount reports whether the fault is how many tools there are.
func (f Finding) OfToolCount() bool { return f.Rule == tooManyTools }

// OfReach reports whether the finding is no fault, but sums up what some tools can do.
func (f Finding) OfReach() bool { return f.Rule == toolReach }

func found(rule, kind, subject, message string) Finding {
	r := Rules[slices.IndexFunc(Rules, func(r Rule) bool { return r.ID == rule })]
	return Finding{Level: r.Level, Rule: rule, Kind: kind, Subject: subject, Message: message, Reason: r.Reason, Fix: r.Fix}
}

// Grouped returns the findings of each rule that has any, in the order of Rules.
func Grouped(findings []Finding) (groups [][]Finding) {
	for _, rule := range Rules {
		if group := xslices.Filter(findings, func(f Finding) bool { return f.Rule == rule.ID }); len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// Count returns how many of the findings have a level.
func Count(findings []Finding, level Level) int {
	return len(xslices.Filter(findings, func(f Finding) bool { return f.Level == level }))
}

// few joins the first of some items, and counts the rest.
func few(items []string, separator string) string {
	const shown = 3
	if len(items) <= shown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s (and %d more)", strings.Join(items[:shown], separator), len(items)-shown)
}
