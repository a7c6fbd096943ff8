package fuzz

import (
	"context"
	"slices"
	"time"

	"patchbay/backend/check"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const (
	mostSuspects = 6
	// mostObservers is how many calls of one subject are watched.
	mostObservers = 3
	// tick outlasts a clock that shows seconds.
	tick = 1100 * time.Millisecond
)

// findChanges looks for a read-only tool that changes what another call returns.
func (r *run) findChanges(ctx context.Context) error {
	readers := xslices.Filter(r.targets, func(t *target) bool { return t.onlyReads() && len(t.worked) > 0 && !t.isSlow })
	if len(readers) < 2 {
		return nil
	}
	suspects, err := r.changedAnswers(ctx, readers)
	blamed := map[*target]bool{}
	for _, observer := range suspects[:min(len(suspects), mostSuspects)] {
		if err == nil {
			err = r.findCause(ctx, observer, readers, blamed)
		}
	}
	return err
}

// observe returns what a call answers now, or "" for no answer.
func (r *run) observe(ctx context.Context, a attempt) (string, error) {
	if err := r.checkBounds(1); err != nil {
		return "", err
	}
	a, err := r.send(ctx, a, Sending{})
	if a.Reply == nil {
		return "", err
	}
	// Reading a file changes when it was last read.
	return timeOfDay().ReplaceAllString(a.Reply.Text()+a.Reply.Member("structuredContent").Raw, "T"), err
}

// changedAnswers returns, for each subject, a call that is steady by itself and yet has had two answers: on a fresh server, after the
// other read-only calls, or on a fresh server in the opposite order. That order shows a change which came before the first answer.
func (r *run) changedAnswers(ctx context.Context, readers []*target) (suspects []attempt, err error) {
	var observers []attempt
	for _, t := range readers {
		observers = append(observers, t.worked[:min(len(t.worked), mostObservers)]...)
	}
	first, isSuspect := map[Call]string{}, map[*target]bool{}
	look := func() error {
		for _, observer := range observers {
			if isSuspect[observer.target] {
				continue
			}
			now, err := r.observe(ctx, observer)
			call := observer.call(observer.arguments)
			if before, hasLooked := first[call]; !hasLooked {
				first[call] = now
			} else if now != before && err == nil {
				var again string
				again, err = r.observe(ctx, observer)
				isSuspect[observer.target] = true
				if again == now && now != "" {
					suspects = append(suspects, observer)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	restart := func() error { return r.restart(ctx) }
	callTheRest := func() (err error) {
		for _, t := range readers {
			for _, call := range t.causes()[min(len(t.causes()), mostObservers):] {
				if err == nil {
					_, err = r.observe(ctx, call)
				}
			}
		}
		return err
	}
	turn := func() error {
		slices.Reverse(observers)
		return nil
	}
	for _, step := range []func() error{restart, look, callTheRest, look, turn, restart, look} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return suspects, nil
}

// causes returns the calls of a subject that are tried for changing another's answer.
func (t *target) causes() []attempt {
	if t.Kind != registry.Tool {
		return nil
	}
	return t.worked[:min(len(t.worked), mostWorked/2)]
}

// findCause makes the calls of each read-only tool on a fresh server, and looks at the observer's answer in between.
func (r *run) findCause(ctx context.Context, observer attempt, readers []*target, blamed map[*target]bool) error {
	if err := r.restart(ctx); err != nil {
		return err
	}
	before, err := r.observe(ctx, observer)
	var causes []attempt
	for _, t := range readers {
		if t == observer.target || blamed[t] {
			continue
		}
		for _, call := range t.causes() {
			var after string
			if err == nil {
				_, err = r.observe(ctx, call)
			}
			if err == nil {
				after, err = r.observe(ctx, observer)
			}
			if err != nil {
				return err
			}
			if after != before {
				causes, before = append(causes, call), after
				break
			}
		}
		// What every tool changes is a count of calls, or a log of them.
		if len(causes) > 3 || len(causes) > 1 && len(causes) >= len(readers)-1 {
			return nil
		}
	}
	for _, cause := range causes {
		if err == nil {
			blamed[cause.target], err = r.confirmChange(ctx, observer, cause)
		}
	}
	return err
}

// confirmChange repeats it on a fresh server, once waiting has shown that the answer does not change by itself.
func (r *run) confirmChange(ctx context.Context, observer, cause attempt) (bool, error) {
	if err := r.restart(ctx); err != nil {
		return false, err
	}
	before, err := r.observe(ctx, observer)
	if err != nil {
		return false, err
	}
	if mayBeClock().MatchString(before) {
		platform.Pause(ctx, tick)
	}
	if still, err := r.observe(ctx, observer); err != nil || still != before {
		return false, err
	}
	shown, err := r.send(ctx, cause, Sending{Records: true})
	if err != nil {
		return false, err
	}
	if after, err := r.observe(ctx, observer); err != nil || after == before {
		return false, err
	}
	message := "It is marked read-only, and changes what " + r.server.Mask(observer.Name+" returns for "+observer.arguments) + "."
	r.report(shown, check.Found(check.ReadOnlyChanges, string(cause.Kind), cause.Name, message), Proof{Observer: new(observer.call(observer.arguments))})
	return true, nil
}

var (
	timeOfDay  = wire.Pattern(`\d\d?:\d\d:\d\d(\.\d+)?`)
	mayBeClock = wire.Pattern(`\d{10}|(?i)uptime|second|elapsed`)
)
