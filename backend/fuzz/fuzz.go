// Package fuzz finds a server's bugs from its schemas: it makes calls through a Server, judges the answers, and confirms and shrinks what it finds.
package fuzz

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"patchbay/backend/check"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Call is one use of a tool, a prompt, a resource or a template.
type Call struct {
	Kind      registry.Kind `json:"kind"`
	Name      string        `json:"name"`
	Arguments string        `json:"arguments"`
}

// Answer is how a call has ended.
type Answer struct {
	Reply   *wire.Reply // nil if there was none
	Failure *wire.Failure
	Flaws   []wire.Flaw
	Hung    bool  // no reply came in time
	Died    bool  // the server went away during it
	Dropped bool  // it closed the connection, and is still there
	Asked   bool  // the server had a question, which was declined
	CallID  int64 // in the history, if it was recorded
	Stderr  []string
	Waited  time.Duration // before it was sent: for a restart, or to keep to a rate
}

// Sending says how to make a call.
type Sending struct {
	Limit time.Duration
	// Linger is a wait after the reply, for stderr and for a crash that follows it.
	Linger  time.Duration
	Records bool
}

// Server is what is being fuzzed. An error from it ends the run.
type Server interface {
	// Call starts the server again first, if it has died.
	Call(context.Context, Call, Sending) (Answer, error)
	// Restart gives a process fresh state, and a URL a new session.
	Restart(context.Context) error
	// HasDied reports whether it has gone away since the last call.
	HasDied() bool
	// Flaws returns the mistakes of the present connection outside its calls.
	Flaws() []wire.Flaw
	Mask(string) string
}

// Plan is what to fuzz, and how much.
type Plan struct {
	Subjects []*registry.Definition
	// Past has arguments and results from the history, as JSON by the name that was called.
	Past     map[string][]string
	Seed     uint64
	Calls    int           // the most attempts; confirming a finding is extra
	Time     time.Duration // likewise
	Patience time.Duration // after which a call has hung
	// ReadsFiles says that the server runs on this machine, where a file of ours can show what it reads.
	ReadsFiles bool
}

// Finding is one confirmed bug. Its text is masked.
type Finding struct {
	check.Finding
	Arguments string   `json:"arguments"` // the smallest that show it
	CallID    int64    `json:"callId"`
	Stderr    []string `json:"stderr"`
	// Also has the other ways in which the subject has shown it.
	Also  []string `json:"also"`
	Proof Proof    `json:"-"`
}

// Proof is what a test needs, besides the call, to show a finding again.
type Proof struct {
	Subject, Arguments string // unmasked
	Patience           time.Duration
	Before             []Made // that make what its arguments name
	SetUp              []Call // that leave the server as the bug needs it
	// IsUnproven says that it may rest on what earlier calls have written, so that a pass would mean nothing.
	IsUnproven bool
	Observer   *Call  // whose answer the call changes
	Outside    string // the path of our file as the arguments have it
	Expect     string // an expression that holds once it is mended, where the rules do not say
}

// Progress is how a run stands, or has ended.
type Progress struct {
	Findings []Finding `json:"findings"`
	Calls    int       `json:"calls"`
	Worked   int       `json:"worked"` // calls that succeeded
	Restarts int       `json:"restarts"`
	Share    float64   `json:"share"` // of the work that is done, from 0 to 1
	// Unreached has the subjects that refused every call, and so were tried only on the surface.
	Unreached []string `json:"unreached"`
	// Cut names the bound that ended the run early, if one did.
	Cut string `json:"cut"`
}

// run is the state of one Run.
type run struct {
	Plan
	server      Server
	changed     func(Progress)
	deadline    time.Time
	random      *rand.Rand
	targets     []*target
	known       *knownValues
	seen        map[string]int // a finding's place in progress by its signature, or -1 for one that did not repeat
	recent      []attempt      // since the server last started
	doubts      []doubtful
	unexplained int // deaths
	progress    Progress
}

var errBound = errors.New("a bound was reached")

// Run fuzzes until it is done, a bound is reached or the server is lost. changed gets the progress as it grows, and must not change it.
func Run(ctx context.Context, plan Plan, server Server, changed func(Progress)) (Progress, error) {
	r := &run{
		Plan: plan, server: server, changed: changed, deadline: time.Now().Add(plan.Time), random: rand.New(rand.NewPCG(plan.Seed, 0)),
		known: newKnownValues(server.Mask), seen: map[string]int{}, progress: Progress{Findings: []Finding{}, Unreached: []string{}},
	}
	for _, definition := range plan.Subjects {
		r.targets = append(r.targets, newTarget(definition, func(text string) string { return server.Mask(strings.ReplaceAll(text, madeUpSecret, "x")) }))
	}
	var err error
	for _, phase := range []func(context.Context) error{r.checkStart, r.reach, r.followPages, r.tryOutsidePaths, r.vary, r.settle, r.findChanges} {
		if err == nil {
			err = phase(ctx)
		}
	}
	if err == nil || errors.Is(err, errBound) {
		err = r.proveAfresh(ctx)
	}
	for _, t := range r.targets {
		if t.calls > 0 && !t.hasWorked {
			r.progress.Unreached = append(r.progress.Unreached, t.Name)
		}
	}
	if err == nil {
		r.progress.Share = 1
	}
	isCrash := func(finding Finding) bool { return finding.Rule == check.Crash }
	if err == nil && r.unexplained > 0 && !slices.ContainsFunc(r.progress.Findings, isCrash) {
		err = wire.Failf(wire.StageCall, "the server ended during the run, and no one call could be shown to cause it").WithHint("Its stderr is in the wire log.")
	}
	return r.progress, err
}

// checkBounds stops a phase once it has used its share of the calls or of the time.
func (r *run) checkBounds(share float64) error {
	switch {
	case float64(r.progress.Calls) >= share*float64(r.Calls):
		r.progress.Cut = "calls"
	case time.Until(r.deadline) < time.Duration((1-share)*float64(r.Time)):
		r.progress.Cut = "time"
	default:
		return nil
	}
	return errBound
}

// checkStart reports text on stdout that comes before any call, if a fresh start has it too.
func (r *run) checkStart(ctx context.Context) error {
	isNoise := func(flaw wire.Flaw) bool { return flaw.Rule == wire.StdoutNoise }
	if !slices.ContainsFunc(r.server.Flaws(), isNoise) {
		return nil
	}
	if err := r.restart(ctx); err != nil {
		return err
	}
	if flaws := xslices.Filter(r.server.Flaws(), isNoise); len(flaws) > 0 {
		finding := check.Found(string(wire.StdoutNoise), check.AboutServer, "stdout", "As the server starts, "+flaws[0].Message)
		r.progress.Findings = append(r.progress.Findings, Finding{Finding: finding, Arguments: "{}", Stderr: []string{}, Also: []string{}, Proof: Proof{Subject: finding.Subject}})
		r.publish()
	}
	return nil
}

func (r *run) publish() {
	progress := r.progress
	progress.Findings = slices.Clone(progress.Findings)
	r.changed(progress)
}

func (r *run) restart(ctx context.Context) error {
	r.progress.Restarts++
	r.recent = nil
	return r.server.Restart(ctx)
}
