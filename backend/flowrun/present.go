package flowrun

import (
	"context"
	"slices"
	"time"

	"patchbay/backend/flow"
	"patchbay/backend/platform"
	"patchbay/backend/xslices"
)

const (
	// stderr has a pipe of its own, and may come after the reply.
	stderrWait = 50 * time.Millisecond
	// After this many failed cases of a run, the others have the stderr that is there already.
	mostCasesAwaited = 5
)

// presenter readies the reports of one run for a reader: masked, and with the server's stderr where they failed.
type presenter struct {
	calls       caller
	failedCases int
}

// step takes the cases that it has readied before, and adds to them, so that a change costs the same however many there are.
func (p *presenter) step(ctx context.Context, step flow.StepReport, readied []flow.StepReport) flow.StepReport {
	for _, row := range step.Cases[len(readied):] {
		if row.State == flow.Failed {
			p.failedCases++
		}
		row.Stderr = p.stderrOf(ctx, row, p.failedCases <= mostCasesAwaited)
		readied = append(readied, p.masked(row))
	}
	step.Cases = readied
	if len(readied) == 0 {
		step.Stderr = p.stderrOf(ctx, step, true)
	}
	return p.masked(step)
}

func (p *presenter) masked(step flow.StepReport) flow.StepReport {
	step.Problems = slices.Clone(step.Problems)
	for i := range step.Problems {
		step.Problems[i].Message = p.calls.Mask(step.Problems[i].Message)
	}
	step.Failure = step.Failure.Masked(p.calls.Mask)
	return step
}

// stderrOf returns what the server wrote during the last call of a step, if that has failed.
func (p *presenter) stderrOf(ctx context.Context, step flow.StepReport, waits bool) []string {
	hasEvidence := step.Failure != nil && step.Failure.Evidence != "" // which is the same lines
	if step.State != flow.Failed || step.Cancelled || len(step.CallIDs) == 0 || hasEvidence {
		return nil
	}
	if waits {
		platform.Pause(ctx, stderrWait)
	}
	lines, _ := p.calls.runner.pool.Stderr(step.CallIDs[len(step.CallIDs)-1]) // the step has failed with or without it
	return xslices.Map(lines, p.calls.Mask)
}
