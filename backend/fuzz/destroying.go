package fuzz

import (
	"context"

	"patchbay/backend/schema"
)

// Values that name nothing, in a text and in a number.
const (
	nothingByName   = `"patchbay-made-up-7f3k"`
	nothingByNumber = "987654321"
)

// mostDestroyed is how many of the things that the run has made are given to one tool.
const mostDestroyed = 3

// tryDestroying calls a tool that destroys: with what names nothing, and with what this run has made.
// Every argument is given, since a filter that is left out may mean everything. If one cannot be, the tool is not called.
func (r *run) tryDestroying(ctx context.Context, t *target) error {
	for turn := -1; turn < mostDestroyed; turn++ {
		var edits []edit
		for _, s := range t.slots {
			if s.Node.Kind == schema.Array {
				edits = append(edits, edit{s, s.Sample})
			}
			if !s.isText() && !s.isNumber() {
				continue
			}
			value := map[bool]string{true: nothingByNumber, false: nothingByName}[s.isNumber()]
			if made := r.known.suiting(t, s); turn >= 0 && turn < len(made) {
				value = made[turn].value
			} else if s.isSecret() && s.real != "" {
				value = s.real
			}
			edits = append(edits, edit{s, value})
		}
		if arguments := t.arguments(edits...); t.judge.Forbids(arguments) == "" {
			if _, err := r.try(ctx, attempt{target: t, arguments: arguments}); err != nil {
				return err
			}
		}
	}
	t.calls = max(t.calls, 1) // so that one which could not be called is reported as not reached
	return nil
}
