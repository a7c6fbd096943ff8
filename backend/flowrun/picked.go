package flowrun

import (
	"slices"

	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/platform"
)

// Judged is for a call of a file's latest run. It returns the calls whose results its step or row would judge,
// and whether the step with this id still makes them. Of any other call it knows nothing, and returns none.
func (b *Background) Judged(file *flowfile.File, id, caseID string, callID int64) (calls []int64, same bool) {
	b.mu.Lock()
	run := b.runs[platform.Absolute(file.Path)]
	b.mu.Unlock()
	if run == nil {
		return nil, true
	}
	made := func(report flow.StepReport) bool { return slices.Contains(report.CallIDs, callID) }
	place := slices.IndexFunc(run.report.Steps, made)
	if place < 0 {
		return nil, true
	}
	report, step := run.report.Steps[place], run.ran.flow.Steps[place]
	polls, ranCase := step.Until != nil, ""
	if row := slices.IndexFunc(report.Cases, made); row >= 0 && caseID != "" {
		report = report.Cases[row]
		polls, ranCase = polls || step.Cases[row].Until != nil, report.ID
	}
	if calls = report.CallIDs; polls && step.Each == nil {
		calls = calls[len(calls)-1:]
	}
	now := file.Flow.CallDigest(id, caseID, valuesOf(b.files.Typed(file.Path)))
	return calls, now == run.ran.flow.CallDigest(step.ID, ranCase, valuesOf(run.ran.secrets))
}

func valuesOf(secrets map[string]flowfile.TypedSecret) map[string]string {
	values := map[string]string{}
	for name, secret := range secrets {
		values[name] = secret.Value
	}
	return values
}
