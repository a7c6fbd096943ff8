package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/flowrun"
	"patchbay/backend/xslices"
)

// runPrinter prints each step as it ends. Its text is escaped even in a pipe, which is often a CI log.
type runPrinter struct {
	out     *output
	notices *notices
	silent  bool
}

func (p *runPrinter) printf(format string, args ...any) {
	if !p.silent {
		p.notices.clearProgress()
		fmt.Fprintf(p.out.w, format+"\n", args...)
		_ = p.out.flush() // Main reports a failure
	}
}

func (p *runPrinter) paint(s style, text string) string {
	if !p.out.terminal {
		return text
	}
	return p.notices.paint(s, text)
}

const (
	// In a step with more cases than this, only those that fail get a line.
	mostCasesListed = 20
	// After this many failed cases of a step, each gets one line.
	mostCasesExplained = 10
)

// begin returns the function that follows a file's run.
func (p *runPrinter) begin(file *flowfile.File) func(flowrun.Report) {
	p.printf("%s", p.paint(bold, escapeLine(file.Path)))
	next, nextCase, failedCases := 0, 0, 0
	return func(report flowrun.Report) {
		for ; next < len(report.Steps); next, nextCase, failedCases = next+1, 0, 0 {
			step, rows := report.Steps[next], len(file.Flow.Steps[next].Cases)
			for ; nextCase < len(step.Cases); nextCase++ {
				row := step.Named(step.Cases[nextCase])
				if row.State == flow.Failed {
					failedCases++
					p.failedCase(file.Path, row, failedCases <= mostCasesExplained)
				} else if rows <= mostCasesListed && step.State == flow.Running {
					p.printf("%s", p.heading(row))
				}
			}
			if step.State == flow.Pending || step.State == flow.Running {
				return
			}
			p.ended(file.Path, step)
		}
	}
}

func (p *runPrinter) heading(step flow.StepReport) string {
	id, took := escapeLine(step.ID), p.paint(dim, elapsed(step.Ms)+evalRemark(step.Evals))
	switch step.State {
	case flow.Passed:
		return fmt.Sprintf("  %s  %s  %s", p.paint(green, "pass"), id, took)
	case flow.Failed:
		return fmt.Sprintf("  %s  %s  %s", p.paint(red, "FAIL"), id, took)
	}
	return fmt.Sprintf("  %s  %s", p.paint(dim, "skip"), id)
}

// failedCase names the row's own line too, since an expectation's may be the step's.
func (p *runPrinter) failedCase(path string, row flow.StepReport, explained bool) {
	heading := p.heading(row) + "  " + p.paint(dim, fmt.Sprintf("line %d", row.Line))
	if explained {
		p.printf("%s\n%s", heading, stepFailure(path, row))
	} else {
		p.printf("%s  %s", heading, escapeLine(firstLine(row.Problems[0].Message, 100)))
	}
}

func (p *runPrinter) ended(path string, step flow.StepReport) {
	text := p.heading(step)
	if len(step.Cases) > 0 {
		text += "  cases: " + tallied(flow.Tally(step.Cases))
	}
	if step.FailedItself() {
		text += "\n" + stepFailure(path, step)
	} else if len(step.Problems) > 1 { // the first only counts the failed cases
		text += "\n" + located(path, step.Problems[1:])
	}
	p.printf("%s", text)
}

func tallied(count map[flow.State]int) string {
	text := fmt.Sprintf("%d passed, %d failed", count[flow.Passed], count[flow.Failed])
	if count[flow.Skipped] > 0 {
		text += fmt.Sprintf(", %d skipped", count[flow.Skipped])
	}
	return text
}

func (p *runPrinter) summary(reports []flowrun.Report) {
	count, ms := map[flow.State]int{}, 0.0
	var cases []flow.StepReport
	for _, report := range reports {
		count[report.State]++
		ms += report.Ms
		for _, step := range report.Steps {
			cases = append(cases, step.Cases...)
		}
	}
	p.evals(reports)
	p.printf("")
	if len(cases) > 0 {
		p.printf("Cases: %s", tallied(flow.Tally(cases)))
	}
	p.printf("Flows: %s, in %s", tallied(count), elapsed(ms))
}

func elapsed(ms float64) string {
	return max(time.Duration(ms*float64(time.Millisecond)).Round(time.Millisecond), time.Millisecond).String()
}

// located lists problems as FILE:LINE: MESSAGE. Further lines get a margin, so
// that no text of a server's can pass for a line of the report.
func located(path string, problems flow.Problems) string {
	return strings.Join(xslices.Map(problems, func(problem flow.Problem) string {
		problem.Message = withMargin(problem.Message)
		return flow.Problems{problem}.In(escapeLine(path))
	}), "\n")
}

func stepFailure(path string, step flow.StepReport) string {
	problems := slices.Clone(step.Problems)
	last := &problems[len(problems)-1]
	if step.Failure != nil {
		last.Message += "\n" + failureDetails(step.Failure)
	}
	for _, line := range step.Stderr {
		last.Message += "\nstderr: " + line
	}
	return located(path, problems)
}

func (o *output) printReports(ctx context.Context, as format, reports []flowrun.Report) error {
	if !as.wanted() {
		return nil
	}
	encoded, err := json.Marshal(reports)
	if err != nil {
		return err
	}
	return as.print(ctx, o, string(encoded))
}
