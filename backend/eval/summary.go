package eval

import (
	"cmp"
	"maps"
	"slices"
)

// Summary is some evals taken together.
type Summary struct {
	Score    Score  `json:"score"` // of all their trials
	Replayed int    `json:"replayed"`
	Tokens   int    `json:"tokens"`
	Calls    int    `json:"calls"`
	Matrix   []Cell `json:"matrix"` // by Expected, then Taken
}

// Cell counts the trials that took one tool first where another, or the same, was expected. "" is no tool.
type Cell struct {
	Expected string `json:"expected"`
	Taken    string `json:"taken"`
	Count    int    `json:"count"`
}

// Summarize returns nil if there was no trial.
func Summarize(reports []Report) *Summary {
	sum, held, ran := &Summary{Matrix: []Cell{}}, 0, 0
	counts := map[Cell]int{}
	for _, report := range reports {
		held, ran = held+report.Score.Held, ran+report.Score.Ran
		sum.Tokens, sum.Calls = sum.Tokens+report.Tokens, sum.Calls+report.Calls
		for _, trial := range report.Trials {
			if trial.Replayed {
				sum.Replayed++
			}
			if report.Expected != nil {
				counts[Cell{Expected: *report.Expected, Taken: trial.firstTool()}]++
			}
		}
	}
	if ran == 0 {
		return nil
	}
	inOrder := func(a, b Cell) int { return cmp.Or(cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.Taken, b.Taken)) }
	for _, cell := range slices.SortedFunc(maps.Keys(counts), inOrder) {
		cell.Count = counts[cell]
		sum.Matrix = append(sum.Matrix, cell)
	}
	sum.Score = NewScore(held, ran)
	return sum
}

func (t Trial) firstTool() string {
	if len(t.Calls) == 0 {
		return ""
	}
	return cmp.Or(t.Calls[0].Tool, `""`)
}
