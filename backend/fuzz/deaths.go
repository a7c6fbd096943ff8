package fuzz

import (
	"context"
	"time"

	"patchbay/backend/platform"
)

const (
	// shortLinger is how long stderr, or a crash, mostly takes to follow a reply.
	shortLinger = 60 * time.Millisecond
	// longLinger is the latest that a crash is put down to a call.
	longLinger = 300 * time.Millisecond
	// mostRecent is how many calls may have been made since the one that caused a crash.
	mostRecent = 512
)

// explainDeath follows it up if the server has died between calls.
func (r *run) explainDeath(ctx context.Context) error {
	if !r.server.HasDied() {
		return nil
	}
	return r.blameRecent(ctx)
}

// settle waits for what the last calls have left running.
func (r *run) settle(ctx context.Context) error {
	if len(r.recent) > 0 {
		platform.Pause(ctx, longLinger)
	}
	defer func() { r.recent = nil }()
	return r.explainDeath(ctx)
}

// blameRecent is for a server that has died after a reply, of what some call had left running. It halves the recent calls until one is left.
func (r *run) blameRecent(ctx context.Context) error {
	suspects := r.recent
	r.recent = nil
	// It is mostly one of the last few.
	for later := 2; len(suspects) > 1; later = max(1, len(suspects)/2) {
		split := len(suspects) - min(later, len(suspects)-1)
		kills, err := r.kills(ctx, suspects[split:])
		if err != nil {
			return err
		}
		if kills {
			suspects = suspects[split:]
		} else {
			suspects = suspects[:split]
		}
	}
	if len(suspects) == 1 {
		suspect := suspects[0]
		suspect.linger = longLinger
		suspect, err := r.send(ctx, suspect, Sending{})
		if err != nil {
			return err
		}
		if suspect.Died {
			if isReal, err := r.confirm(ctx, suspect, r.symptoms(suspect)[0]); isReal || err != nil {
				return err
			}
		}
	}
	r.unexplained++
	return nil
}

func (r *run) kills(ctx context.Context, calls []attempt) (bool, error) {
	for i, a := range calls {
		how := Sending{}
		if i == len(calls)-1 {
			how.Linger = longLinger
		}
		if a, err := r.send(ctx, a, how); err != nil || a.Died || r.server.HasDied() {
			return true, err
		}
	}
	return false, nil
}
