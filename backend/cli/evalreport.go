package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"patchbay/backend/eval"
	"patchbay/backend/flowrun"
	"patchbay/backend/xslices"
)

// evalRemark follows the name of a step that has held trials.
func evalRemark(evals []eval.Report) string {
	sum := eval.Summarize(evals)
	if sum == nil {
		return ""
	}
	remark := "  " + evalFigures(*sum)
	if evals[0].WrittenBy != "" {
		remark += ", model-written"
	}
	return remark
}

func evalFigures(sum eval.Summary) string {
	s := sum.Score
	text := fmt.Sprintf("%d of %s held (%.0f%%, interval %.0f–%.0f%%), %s, %s",
		s.Held, english.Plural(s.Ran, "trial", ""), 100*s.Rate, 100*s.Low, 100*s.High, english.Plural(sum.Tokens, "token", ""), english.Plural(sum.Calls, "call", ""))
	switch sum.Replayed {
	case 0:
		return text
	case s.Ran:
		return text + ", replayed"
	}
	return fmt.Sprintf("%s, %d replayed", text, sum.Replayed)
}

// evals prints what a run's evals come to, if it has any.
func (p *runPrinter) evals(reports []flowrun.Report) {
	var all []eval.Report
	for _, report := range reports {
		for _, test := range report.Tests() {
			all = append(all, test.Evals...)
		}
		if report.Recorded != nil {
			p.printf("\n%s", comparisonText(escapeLine(report.Path)+", against its recorded turns", *report.Recorded))
		}
	}
	sum := eval.Summarize(all)
	if sum == nil {
		return
	}
	if len(sum.Matrix) > 0 {
		p.printf("\n%s", matrixText(sum.Matrix))
	}
	p.printf("\nEvals: %s", evalFigures(*sum))
}

// matrixText has a row for each expected tool. It lists only what was taken, since a grid of 40 tools fits no terminal.
func matrixText(cells []eval.Cell) string {
	name := func(tool string) string { return cmp.Or(escapeLine(tool), "(no tool)") }
	expected := xslices.Unique(xslices.Map(cells, func(cell eval.Cell) string { return cell.Expected }))
	width := max(len("Expected"), slices.Max(xslices.Map(expected, func(tool string) int { return len(name(tool)) })))
	lines := []string{fmt.Sprintf("%-*s  Taken first", width, "Expected")}
	for _, tool := range expected {
		row := xslices.Filter(cells, func(cell eval.Cell) bool { return cell.Expected == tool })
		slices.SortStableFunc(row, func(a, b eval.Cell) int { return b.Count - a.Count })
		taken := xslices.Map(row, func(cell eval.Cell) string { return fmt.Sprintf("%s ×%d", name(cell.Taken), cell.Count) })
		lines = append(lines, fmt.Sprintf("%-*s  %s", width, name(tool), strings.Join(taken, ", ")))
	}
	return strings.Join(lines, "\n")
}

func comparisonText(title string, c eval.Comparison) string {
	lines := []string{fmt.Sprintf("%s: %d worse, %d better, %d the same", title, len(c.Worse), len(c.Better), c.Same)}
	if c.Unmatched > 0 {
		lines[0] += fmt.Sprintf(", %d in only one", c.Unmatched)
	}
	addChanges := func(indent string, changes []eval.Change) {
		for _, change := range changes {
			for line := range strings.SplitSeq(change.String(), "\n") {
				lines = append(lines, indent+escapeLine(line))
			}
		}
	}
	for i, shifts := range [][]eval.Shift{c.Worse, c.Better} {
		for _, shift := range shifts {
			lines = append(lines, fmt.Sprintf("  %s  %s  %d of %d → %d of %d  %s", []string{"worse ", "better"}[i], escapeLine(shift.ID),
				shift.Before.Held, shift.Before.Ran, shift.After.Held, shift.After.Ran, escapeLine(firstLine(shift.Prompt, 60))))
			addChanges("          ", shift.Changes)
		}
	}
	addChanges("  ", c.Changes)
	return strings.Join(lines, "\n")
}

// printEvalChanges compares each flow's evals with the last of its runs that had verdicts.
func (w watchedFlows) printEvalChanges(reports []flowrun.Report) {
	for _, report := range reports {
		results := report.EvalResults(false)
		if results == nil {
			continue
		}
		if c := eval.Compare(w.last.evals[report.Path], results); len(c.Worse)+len(c.Better)+len(c.Changes) > 0 {
			w.out.text("\n" + comparisonText(escapeLine(report.Path)+", against its last run", c))
		}
		w.last.evals[report.Path] = results
	}
}
