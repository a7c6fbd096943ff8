package eval

import (
	"slices"

	"patchbay/backend/xslices"
)

// Result is what a comparison needs of one prompt.
type Result struct {
	ID, Environment, Prompt, System, Model string
	Score                                  Score
	Shown                                  Shown
}

// Result returns how an entry did when it was recorded.
func (r *Recording) Result(e *Entry) Result {
	held := len(xslices.Filter(e.Trials, func(take Take) bool { return take.Held }))
	return Result{e.ID, e.Environment, e.Prompt, e.System, e.Model, NewScore(held, len(e.Trials)), r.Shown[e.Shown]}
}

// Comparison is how the cases that two runs share differ.
type Comparison struct {
	Worse     []Shift  `json:"worse"`
	Better    []Shift  `json:"better"`
	Same      int      `json:"same"`
	Unmatched int      `json:"unmatched"` // in only one of the runs
	Changes   []Change `json:"changes"`   // in what those cases were shown, and by whom they were answered
}

// Shift is a case whose pass rate has changed.
type Shift struct {
	ID      string   `json:"id"`
	Prompt  string   `json:"prompt"`
	Before  Score    `json:"before"`
	After   Score    `json:"after"`
	Changes []Change `json:"changes,omitempty"` // in its own words
}

// Compare pairs the cases of two runs of a flow, by their prompts before their ids, which may have shifted.
func Compare(before, after []Result) Comparison {
	asCase := func(r Result) Case { return Case{ID: r.ID, Ask: r.Prompt, System: r.Environment + "\n" + r.System} }
	paired := pair(xslices.Map(before, asCase), xslices.Map(after, asCase))
	c := NewComparison()
	c.Unmatched = len(before) + len(after) - 2*len(paired)
	for i, now := range after {
		if old, found := paired[i]; found {
			c.Add(before[old], now)
		}
	}
	return c
}

// NewComparison returns one of no cases.
func NewComparison() Comparison {
	return Comparison{Worse: []Shift{}, Better: []Shift{}, Changes: []Change{}}
}

// Add compares one case.
func (c *Comparison) Add(old, now Result) {
	shift := Shift{now.ID, now.Prompt, old.Score, now.Score, wordingChanges(old.Prompt, now.Prompt, old.System, now.System)}
	switch {
	case now.Score.Rate < old.Score.Rate:
		c.Worse = append(c.Worse, shift)
	case now.Score.Rate > old.Score.Rate:
		c.Better = append(c.Better, shift)
	default:
		c.Same++
	}
	c.Changes = xslices.Unique(slices.Concat(c.Changes, textChange("", "the model has changed", old.Model, now.Model), old.Shown.ChangesTo(now.Shown)))
	if c.Changes == nil {
		c.Changes = []Change{}
	}
}
