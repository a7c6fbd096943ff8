package fuzz

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"patchbay/backend/registry"
	"patchbay/backend/xslices"
)

const (
	// reachRounds is how many subjects can stand in a chain, each needing a value from the one before.
	reachRounds  = 3
	triesToReach = 5
)

// reach looks for a call of each subject that works, and learns values from the answers.
func (r *run) reach(ctx context.Context) error {
	r.known.learnURIs(r.Subjects)
	for _, name := range slices.Sorted(maps.Keys(r.Past)) {
		for _, text := range r.Past[name] {
			r.known.learn(name, text, nil)
		}
	}
	// Those that need nothing come first, since they show what there is, and those that destroy last.
	order := slices.Clone(r.targets)
	rank := func(t *target) int {
		return slices.Index([]bool{t.onlyReads() && t.base == "{}", t.onlyReads(), !t.destroys(), true}, true)
	}
	slices.SortStableFunc(order, func(a, b *target) int { return rank(a) - rank(b) })
	for range reachRounds {
		for _, t := range order {
			if err := r.reachOne(ctx, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// likely returns the values of a slot that may get past the server's first checks.
func (r *run) likely(t *target, s *slot) []string {
	if s.isSecret() {
		return nil
	}
	values := xslices.Map(r.known.suiting(t, s), func(each known) string { return each.value })
	if s.isNumber() && !s.isCalled("id number key index") {
		values = nil // an amount from elsewhere says nothing
	}
	if guesses := s.guesses(); len(values) > 2 {
		values = slices.Insert(values, 2, guesses...)
	} else {
		values = append(values, guesses...)
	}
	return xslices.Filter(xslices.Unique(values), func(value string) bool { return t.judge.Forbids(with(t.base, s.Path, value)) == "" })
}

func (r *run) reachOne(ctx context.Context, t *target) error {
	if t.destroys() {
		return r.tryDestroying(ctx, t)
	}
	likely := map[*slot][]string{}
	for _, s := range t.slots {
		if s.real == "" || !t.hasWorked {
			likely[s] = r.likely(t, s)
		}
	}
	choose := func(try int) {
		twins := map[string]int{} // from and to want different values
		for _, s := range t.slots {
			if values := likely[s]; len(values) > 0 {
				s.real = values[(try+twins[values[0]])%len(values)]
				twins[values[0]]++
			}
		}
	}
	if t.hasWorked { // with a sample, for which a real value may be known by now
		choose(0)
		found, err := r.try(ctx, attempt{target: t, arguments: t.arguments()})
		if found.wasSent && !found.worked() {
			for s, values := range likely {
				if len(values) > 0 {
					s.real = ""
				}
			}
		}
		return err
	}
	for try := 0; try < triesToReach && !t.hasWorked && t.losses == 0; try++ {
		choose(try)
		if _, err := r.try(ctx, attempt{target: t, arguments: t.arguments()}); err != nil {
			return err
		}
	}
	if t.hasWorked {
		return nil
	}
	choose(0)
	return r.findNeeded(ctx, t)
}

// findNeeded tries each optional argument and each option, for a subject that refuses its smallest call.
func (r *run) findNeeded(ctx context.Context, t *target) error {
	for _, s := range t.slots {
		if len(s.Path) > 1 || t.Kind == registry.Template {
			continue
		}
		values := s.Declared[:min(len(s.Declared), triesToReach)]
		if !s.Required {
			values = append([]string{cmp.Or(s.real, s.Sample)}, values...)
		}
		for _, value := range values {
			smallest := t.arguments()
			found, err := r.try(ctx, attempt{target: t, arguments: t.arguments(edit{s, value}), edited: s, intent: declared})
			if err != nil {
				return err
			}
			if !found.worked() {
				continue
			}
			t.base = found.arguments
			if s.Required {
				return nil
			}
			_, err = r.try(ctx, attempt{target: t, arguments: smallest, edited: s, intent: omitted})
			return err
		}
	}
	return nil
}
