package fuzz

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/xslices"
)

const (
	mostRealValues = 16 // for one slot
	mostPairs      = 40 // for one subject
	// varyShare leaves some of the bounds to the phase that follows.
	varyShare = 0.9
)

// variation is a call that differs from a subject's base.
type variation struct {
	edits  []edit
	intent intent
}

// vary takes the subjects in turn, a call at a time, so that a bound cuts each one's least likely calls.
func (r *run) vary(ctx context.Context) error {
	stages := []func(*target) []variation{r.likelyVariations, awkwardVariations, r.pairs, forbiddenVariations}
	for stage, variationsOf := range stages {
		queues, longest := make([][]variation, len(r.targets)), 0
		for i, t := range r.targets {
			if !t.destroys() {
				queues[i] = variationsOf(t)
			}
			longest = max(longest, len(queues[i]))
		}
		for turn := range longest {
			r.progress.Share = varyShare * (float64(stage) + float64(turn)/float64(longest)) / float64(len(stages))
			for i, t := range r.targets {
				if turn >= len(queues[i]) {
					continue
				}
				err := r.checkBounds(varyShare)
				if err == nil {
					err = r.tryVariation(ctx, t, queues[i][turn])
				}
				if errors.Is(err, errBound) {
					return nil
				} else if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *run) tryVariation(ctx context.Context, t *target, v variation) error {
	if slices.ContainsFunc(v.edits, func(each edit) bool { return each.slot.isFatal }) {
		return nil
	}
	next := attempt{target: t, arguments: t.arguments(v.edits...), edited: v.edits[0].slot, value: v.edits[0].value, intent: v.intent}
	isForbidden := t.judge.Forbids(next.arguments) != ""
	if v.intent == forbidden && !isForbidden || v.intent != forbidden && isForbidden && !next.edited.isDate() {
		return nil
	}
	found, err := r.try(ctx, next)
	if found.worked() && len(v.edits) == 1 && !isForbidden {
		next.edited.accepted = append(next.edited.accepted, next.value)
	}
	return err
}

// eachValue takes the slots in turn, so that each has its first value before any has its second.
func eachValue(t *target, of intent, valuesOf func(*slot) []string) (variations []variation) {
	values := xslices.Map(t.slots, valuesOf)
	for turn, more := 0, true; more; turn++ {
		more = false
		for i, s := range t.slots {
			if turn < len(values[i]) {
				variations, more = append(variations, variation{[]edit{{s, values[i][turn]}}, of}), true
			}
		}
	}
	return variations
}

// likelyVariations has each optional argument, each value that the schema names, and each that the server has shown.
func (r *run) likelyVariations(t *target) []variation {
	present := eachValue(t, plain, func(s *slot) []string { return []string{cmp.Or(s.real, s.Sample)} })
	named := eachValue(t, declared, func(s *slot) []string {
		if s.isWait() || s.isSecret() {
			return nil
		}
		return s.Declared[:min(len(s.Declared), 4*mostRealValues)]
	})
	shown := eachValue(t, plain, func(s *slot) []string {
		values := r.likely(t, s)
		return values[:min(len(values), mostRealValues)]
	})
	return slices.Concat(present, named, shown)
}

func awkwardVariations(t *target) []variation {
	return eachValue(t, awkward, func(s *slot) []string { return s.awkward(t) })
}

// forbiddenVariations is for tools, since a prompt's and a template's values are all text.
func forbiddenVariations(t *target) []variation {
	return eachValue(t, forbidden, func(s *slot) (values []string) {
		if s.Required && len(s.Path) > 0 && t.Kind != registry.Template {
			values = append(values, "")
		}
		if t.Kind == registry.Tool && !s.isWait() && len(s.Path) > 0 {
			values = append(values, s.Outside...)
		}
		return values
	})
}

// pairs has two arguments of one kind in either order and equal, and then pairs of values that each worked alone.
func (r *run) pairs(t *target) []variation {
	var ordered, mixed []variation
	for i, a := range t.slots {
		for _, b := range t.slots[i+1:] {
			if a.isWait() || b.isWait() || isWithin(a, b) {
				continue
			}
			pair := func(first, second string) variation { return variation{[]edit{{a, first}, {b, second}}, awkward} }
			low, high := "", ""
			switch {
			case a.isDate() && b.isDate():
				low, high = `"2024-01-15"`, `"2024-03-20"`
				if a.Node.Format == "date-time" {
					low, high = `"2024-01-15T09:30:00Z"`, `"2024-03-20T09:30:00Z"`
				}
			case a.isNumber() && b.isNumber():
				low, high = "2", "9"
			case a.real != "" && slices.Contains(b.accepted, a.real):
				ordered = append(ordered, pair(a.real, a.real))
			}
			if low != "" {
				ordered = append(ordered, pair(high, low), pair(low, low), pair(low, high))
			}
			for _, first := range a.telling() {
				for _, second := range b.telling() {
					if a.isChoice() && b.isChoice() {
						ordered = append(ordered, pair(first, second))
					} else {
						mixed = append(mixed, pair(first, second))
					}
				}
			}
		}
	}
	r.random.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
	ordered = ordered[:min(len(ordered), mostPairs)]
	return append(ordered, mixed[:min(len(mixed), mostPairs)]...)
}

func isWithin(outer, inner *slot) bool {
	return len(outer.Path) <= len(inner.Path) && slices.EqualFunc(outer.Path, inner.Path[:len(outer.Path)], func(a, b schema.Step) bool { return a.Key == b.Key })
}

func (s *slot) isChoice() bool { return s.Node.Kind == schema.Enum || s.Node.Kind == schema.Boolean }

// telling returns the accepted values that are worth pairing: all options, or else the first, which are the real ones.
func (s *slot) telling() []string {
	values := xslices.Filter(xslices.Unique(s.accepted), func(value string) bool { return value != s.Node.Default && len(value) < longestKnown })
	return values[:min(len(values), 8)]
}
