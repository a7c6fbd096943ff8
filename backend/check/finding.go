// Package check lints a server: definitions and observed frames go in, and
// findings come out. It connects to nothing.
package check

import (
	"cmp"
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

	// Of a host's rule. Host is the first of Hosts, which are the chosen ones that have the rule.
	Host   string   `json:"host,omitempty"`
	Hosts  []string `json:"hosts,omitempty"`
	Effect string   `json:"effect,omitempty"`
	Path   string   `json:"path,omitempty"`
	Source string   `json:"source,omitempty"`
	Date   string   `json:"date,omitempty"`
	Note   string   `json:"note,omitempty"`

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

// OfSkillFile reports whether the fault is that a skill's file fails to verify.
func (f Finding) OfSkillFile() bool { return f.Rule == skillMismatch }

// OfReach reports whether the finding is no fault, but sums up what some tools can do.
func (f Finding) OfReach() bool { return f.Rule == toolReach }

// Found returns a finding of one of the Rules.
func Found(rule, kind, subject, message string) Finding {
	r := Rules[slices.IndexFunc(Rules, func(r Rule) bool { return r.ID == rule })]
	return Finding{Level: r.Level, Rule: rule, Kind: kind, Subject: subject, Message: message, Reason: r.Reason, Fix: r.Fix}
}

func rank(rule string) int {
	return slices.IndexFunc(Rules, func(r Rule) bool { return r.ID == rule })
}

// Grouped returns the findings of each rule that has any: by level, and then in the order of Rules.
func Grouped(findings []Finding) (groups [][]Finding) {
	byRule := map[string][]Finding{}
	for _, finding := range findings {
		byRule[finding.Rule] = append(byRule[finding.Rule], finding)
	}
	for _, group := range byRule {
		groups = append(groups, group)
	}
	slices.SortFunc(groups, func(a, b []Finding) int { return Compare(a[0], b[0]) })
	return groups
}

// Compare orders findings as Grouped does. A host's rule has no rank, so it comes first in its level.
func Compare(a, b Finding) int {
	levels := []Level{Error, Warning, Info}
	byLevel := slices.Index(levels, a.Level) - slices.Index(levels, b.Level)
	return cmp.Or(byLevel, rank(a.Rule)-rank(b.Rule), cmp.Compare(a.Rule, b.Rule))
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
