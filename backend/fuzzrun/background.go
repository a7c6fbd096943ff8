package fuzzrun

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Background fuzzes for the window, and holds each server's latest findings. It is safe for concurrent use.
type Background struct {
	fuzzer *Fuzzer
	watch  flowrun.Watch

	mu   sync.Mutex
	runs map[string]*run // by keyOf
}

// Standing is what the latest look at a finding has shown.
type Standing string

// The standings.
const (
	Present  Standing = "present"
	Gone     Standing = "gone"
	Retrying Standing = "retrying"
	Untried  Standing = "untried" // the retry did not get to it, may not call its tools, or could not tell
)

// State is a server's latest run.
type State struct {
	Report
	Options   Options       `json:"options"`
	Standings []Standing    `json:"standings"` // of each finding
	State     flow.State    `json:"state"`     // Pending if there has been none
	Failure   *wire.Failure `json:"failure,omitempty"`
	Reason    string        `json:"reason,omitempty"` // why what is shown may no longer hold
	// Connection is the one that it ended on, after its own restarts.
	Connection int64 `json:"-"`
}

type run struct {
	State
	cancel context.CancelFunc // nil once it has ended
	done   chan struct{}
	// What the standings are true of.
	definition  string
	served      int
	tools       *registry.List // nil if none was listed
	toolsDiffer bool
}

// NewBackground returns one that has run nothing.
func NewBackground(fuzzer *Fuzzer, watch flowrun.Watch) *Background {
	return &Background{fuzzer: fuzzer, watch: watch, runs: map[string]*run{}}
}

func keyOf(ref servers.Ref) string { return ref.String() + "\n" + ref.Environment }

// Start fuzzes a server, and returns at once.
func (b *Background) Start(ctx context.Context, ref servers.Ref, options Options) error {
	if err := b.fuzzer.checkRemote(ctx, ref, options); err != nil {
		return err
	}
	fresh := &run{State: State{Report: NewReport(options.Seed), Options: options, Standings: []Standing{}}}
	return b.begin(ctx, ref, func(*run) (*run, error) { return fresh, nil }, func(ctx context.Context, r *run) error {
		keep := func(report Report) {
			tools := b.fuzzer.pool.ListedTools(ref)
			b.change(func() {
				r.Report, r.Standings = report, slices.Repeat([]Standing{Present}, len(report.Findings))
				r.tools = cmp.Or(tools, r.tools)
			})
		}
		report, err := b.fuzzer.Run(ctx, ref, options, keep)
		keep(report)
		return err
	})
}

// Retry tries each finding of the latest run again, and returns at once. allow is as in Options, and as the user has it now.
func (b *Background) Retry(ctx context.Context, ref servers.Ref, allow []string) error {
	if err := b.fuzzer.checkRemote(ctx, ref, b.State(ref).Options); err != nil {
		return err
	}
	again := func(latest *run) (*run, error) {
		if latest == nil || len(latest.Findings) == 0 {
			return nil, reject.Invalid("there is no finding to try again")
		}
		// What the user has allowed, and confirmed, was for the server as it was defined then.
		if latest.definition != b.fuzzer.definitionOf(ref) {
			return nil, reject.Invalid("%s has been edited since these were found: run it afresh", ref)
		}
		latest.Standings, latest.Failure = slices.Repeat([]Standing{Retrying}, len(latest.Findings)), nil
		return latest, nil
	}
	return b.begin(ctx, ref, again, func(ctx context.Context, r *run) error {
		for i, finding := range r.Findings {
			standing, err := b.fuzzer.Retry(ctx, ref, finding, allow)
			if err != nil {
				return err
			}
			tools := b.fuzzer.pool.ListedTools(ref)
			b.change(func() { r.Standings[i], r.tools = standing, cmp.Or(tools, r.tools) })
		}
		return nil
	})
}

func (b *Background) begin(ctx context.Context, ref servers.Ref, next func(latest *run) (*run, error), work func(context.Context, *run) error) (err error) {
	var r *run
	b.change(func() {
		if r = b.runs[keyOf(ref)]; r != nil && r.cancel != nil {
			err = reject.Invalid("%s is being fuzzed already", ref)
			return
		}
		if r, err = next(r); err != nil {
			return
		}
		ctx, r.cancel = context.WithCancel(ctx)
		r.State.State, r.done, r.definition = flow.Running, make(chan struct{}), b.fuzzer.definitionOf(ref)
		r.served, r.tools, r.toolsDiffer = b.watch.ServedChanges(ref), nil, false
		b.runs[keyOf(ref)] = r
	})
	if err == nil {
		go func() { b.end(ctx, ref, r, work(ctx, r)) }()
	}
	return err
}

func (b *Background) end(ctx context.Context, ref servers.Ref, r *run, err error) {
	connection := b.fuzzer.pool.State(ref).Connection
	b.change(func() {
		r.Connection = connection
		for i, standing := range r.Standings {
			if standing == Retrying {
				r.Standings[i] = Untried
			}
		}
		switch {
		case ctx.Err() != nil || errors.Is(err, errHungUp):
			r.State.State = flow.Cancelled
		case err != nil:
			r.State.State, r.Failure = flow.Failed, wire.AsFailure(err, wire.StageCall)
		case slices.Contains(r.Standings, Present), slices.Contains(r.Standings, Untried):
			r.State.State = flow.Failed
		case r.TestedNothing():
			r.State.State = flow.Skipped
		default:
			r.State.State = flow.Passed
		}
		r.cancel()
		r.cancel = nil
		close(r.done)
	})
}

func (b *Background) change(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	b.fuzzer.data.Events.Changed(events.Fuzz)
}

// Cancel ends the runs of some servers, or with none of all, and waits for them.
func (b *Background) Cancel(refs ...servers.Ref) {
	var ending []chan struct{}
	b.mu.Lock()
	for key, r := range b.runs {
		if r.cancel != nil && (refs == nil || slices.ContainsFunc(refs, func(ref servers.Ref) bool { return keyOf(ref) == key })) {
			r.cancel()
			ending = append(ending, r.done)
		}
	}
	b.mu.Unlock()
	for _, done := range ending {
		<-done
	}
}

// FollowRename gives a server's latest run its new name, unless it is still under way.
func (b *Background) FollowRename(from, to servers.Ref) {
	b.change(func() {
		if r := b.runs[keyOf(from)]; r != nil && r.cancel == nil {
			delete(b.runs, keyOf(from))
			b.runs[keyOf(to)] = r
		}
	})
}

// State returns a server's latest run, as far as it still holds.
func (b *Background) State(ref servers.Ref) State {
	tools := b.fuzzer.pool.ListedTools(ref)
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.runs[keyOf(ref)]
	if r == nil {
		return State{Report: NewReport(0), Standings: []Standing{}, State: flow.Pending}
	}
	state := r.State
	state.Standings = slices.Clone(state.Standings)
	switch seen, _ := b.watch.SourceChanges(ref); {
	case r.cancel != nil:
	case r.definition != b.fuzzer.definitionOf(ref):
		state.State, state.Reason = flow.Outdated, "The server has been edited since this ran."
	case seen != r.served:
		state.State, state.Reason = flow.Outdated, "Watch has seen the server change or come back since this ran."
	case r.hasSeenOtherTools(tools):
		state.State, state.Reason = flow.Outdated, "The server's tools have changed since this ran."
	}
	return state
}

// hasSeenOtherTools notes a list that differs from the run's, so that it stays outdated after a disconnection. The caller holds mu.
func (r *run) hasSeenOtherTools(now *registry.List) bool {
	if r.tools != nil && now != nil {
		r.toolsDiffer = !now.SameAs(r.tools)
	}
	return r.toolsDiffer
}
