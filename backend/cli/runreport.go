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

// begin returns the function that follows a file's run.
func (p *runPrinter) begin(file *flowfile.File) func(flowrun.Report) {
	p.printf("%s", p.paint(bold, escapeLine(file.Path)))
	next := 0
	return func(report flowrun.Report) {
		for ; next < len(report.Steps); next++ {
			step := report.Steps[next]
			switch id := escapeLine(step.ID); step.State {
			case flow.Pending, flow.Running:
				return
			case flow.Passed:
				p.printf("  %s  %s  %s", p.paint(green, "pass"), id, p.paint(dim, elapsed(step.Ms)))
			case flow.Skipped:
				p.printf("  %s  %s", p.paint(dim, "skip"), id)
			case flow.Failed:
				p.printf("  %s  %s  %s\n%s", p.paint(red, "FAIL"), id, p.paint(dim, elapsed(step.Ms)), stepFailure(file.Path, step))
			}
		}
	}
}

func (p *runPrinter) summary(reports []flowrun.Report) {
	count, ms, skipped := map[flow.State]int{}, 0.0, ""
	for _, report := range reports {
		count[report.State]++
		ms += report.Ms
	}
	if count[flow.Skipped] > 0 {
		skipped = fmt.Sprintf(", %d skipped", count[flow.Skipped])
	}
	p.printf("\nFlows: %d passed, %d failed%s, in %s", count[flow.Passed], count[flow.Failed], skipped, elapsed(ms))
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
