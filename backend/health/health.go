// Package health says how a server is doing, and what to do next, from what is known already. It is pure.
package health

import (
	"slices"

	"patchbay/backend/flow"
)

// Basis is how far a server's tools are known.
type Basis string

// The bases.
const (
	Live           Basis = "live"
	LastConnection Basis = "lastConnection"
	Snapshot       Basis = "snapshot"
	Incomplete     Basis = "incomplete" // listing failed, at its first page or a later one
	Unknown        Basis = "unknown"
)

// Facts is all that a Report is made from.
type Facts struct {
	Basis     Basis
	InProject bool
	Tools     int
	FirstTool string // the best to try first

	Errors, Warnings int
	Hosts            Hosts
	Fuzz             Fuzz
	Tests            Tests
	// Tokens is what the tools that a model sees cost, if they are Counted.
	Tokens, ModelTools int
	Counted            bool
	HasModel           bool
}

// Hosts sorts the chosen hosts that have rules. The lists hold labels.
type Hosts struct {
	Checked            int
	Breaking, Altering []string
}

// Fuzz is the latest run of the fuzzer.
type Fuzz struct {
	State       flow.State
	OfTests     bool // it was a part of the project's tests
	Bugs, Calls int
	Gone        int // findings that a retry no longer saw
	Missed      int // tools that were left out or not reached
	Cut, Broke  bool
	Reason      string
	Earlier     bool // it ran on another connection than the latest
}

// Tests is about the flows that use the server.
type Tests struct {
	Flows, Passed, Failed int
	Evals                 int
	Covered, Total        int
	Outdated              int  // of Flows
	Unrecorded            int  // of Failed: those that only lack recorded turns
	Unreadable            int  // besides Flows: files that may use any server
	Earlier               bool // some passed on another connection than the latest
}

// Tone is how a figure should be taken. Good is only for what was checked in full, on this connection.
type Tone string

// The tones.
const (
	Plain   Tone = "plain"
	Good    Tone = "good"
	Warning Tone = "warning"
	Bad     Tone = "bad"
)

// Step is something that the user can do.
type Step string

// The steps.
const (
	ShowProblems Step = "problems"
	ShowHosts    Step = "hosts"
	ShowBugs     Step = "bugs"
	FindBugs     Step = "findBugs"
	ShowTests    Step = "tests"
	RunFlows     Step = "runFolder"
	WriteTest    Step = "writeTest"
	ShowCost     Step = "cost"
	Chat         Step = "playground"
)

// Aspect is one side of a server, in words.
type Aspect struct {
	Tone   Tone   `json:"tone"`
	Figure string `json:"figure"`
	Detail string `json:"detail"`
	Count  int    `json:"count"` // of what needs attention
	Step   Step   `json:"step"`
	Invite string `json:"invite"` // the words for Step
	IsNext bool   `json:"isNext"` // of one aspect at most

	urgency urgency
}

// urgency orders the steps that may be put forward.
type urgency int

const (
	none urgency = iota
	optional
	refused // by a host, which an author may choose to live with
	untried
	broken
)

// Report is how a server is doing.
type Report struct {
	Basis     Basis  `json:"basis"`
	FirstTool string `json:"firstTool"`
	Problems  Aspect `json:"problems"`
	Hosts     Aspect `json:"hosts"`
	Bugs      Aspect `json:"bugs"`
	Tests     Aspect `json:"tests"`
	Cost      Aspect `json:"cost"`
	Model     Aspect `json:"model"`
}

// Of words the facts, and puts the most urgent step forward.
func Of(f Facts) Report {
	r := Report{Basis: f.Basis, FirstTool: f.FirstTool, Problems: f.problems(), Hosts: f.hosts(), Bugs: f.bugs(), Tests: f.tests(), Cost: f.cost(), Model: f.model()}
	aspects := []*Aspect{&r.Problems, &r.Hosts, &r.Bugs, &r.Tests, &r.Cost, &r.Model}
	for _, aspect := range aspects {
		if aspect.Tone == "" || aspect.Tone == Good && f.Basis != Live {
			aspect.Tone = Plain
		}
	}
	next := slices.MaxFunc(aspects, func(a, b *Aspect) int { return int(a.urgency - b.urgency) })
	// Without a connection the next step is to connect, and without all the tools it is to mend the list.
	next.IsNext = f.Basis == Live && next.urgency > none || f.Basis == Incomplete && next.urgency == broken
	return r
}

func (f Facts) knowsAllTools() bool { return f.Basis != Unknown && f.Basis != Incomplete }
