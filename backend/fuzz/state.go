package fuzz

import (
	"context"
	"slices"

	"patchbay/backend/xslices"
)

// doubtful is a finding that was made after tools had written, and so may rest on what they left.
type doubtful struct {
	place int // among the findings
	attempt
	symptom symptom
}

func (r *run) hasWritten() bool {
	return slices.ContainsFunc(r.targets, func(t *target) bool { return !t.onlyReads() && t.calls > 0 })
}

// proveAfresh makes each doubtful call on a fresh server. One that shows nothing there is made again
// after a call of each tool that writes, which its flow then makes too. The rest stay unproven.
func (r *run) proveAfresh(ctx context.Context) error {
	if len(r.doubts) == 0 {
		return nil
	}
	if err := r.restart(ctx); err != nil {
		return err
	}
	// Those that write come last, since they leave the server fresh no longer.
	reading := xslices.Filter(r.doubts, func(d doubtful) bool { return d.onlyReads() })
	writing := xslices.Filter(r.doubts, func(d doubtful) bool { return !d.onlyReads() })
	left, err := r.prove(ctx, slices.Concat(reading, writing), nil)
	if err != nil || len(left) == 0 {
		return err
	}
	var setUp []Call
	for _, t := range r.targets {
		if !t.onlyReads() && !t.destroys() && len(t.worked) > 0 {
			setUp = append(setUp, t.call(t.worked[0].arguments))
			if _, err := r.send(ctx, t.worked[0], Sending{}); err != nil {
				return err
			}
		}
	}
	_, err = r.prove(ctx, left, setUp)
	return err
}

func (r *run) prove(ctx context.Context, doubts []doubtful, setUp []Call) (left []doubtful, err error) {
	for _, d := range doubts {
		again, err := r.send(ctx, d.attempt, Sending{})
		if err != nil {
			return nil, err
		}
		if _, shows := r.shows(again, d.symptom); !shows {
			left = append(left, d)
			continue
		}
		proof := &r.progress.Findings[d.place].Proof
		proof.IsUnproven, proof.SetUp = false, setUp
		if setUp != nil && !d.onlyReads() { // it has also been made once by now
			proof.SetUp = append(slices.Clone(setUp), d.call(d.arguments))
		}
	}
	return left, nil
}
