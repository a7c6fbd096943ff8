package testrun

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"patchbay/backend/check"
	"patchbay/backend/contract"
	"patchbay/backend/flow"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/inspect"
	"patchbay/backend/platform"
	"patchbay/backend/project"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// PolicyOf returns what fails the check of a project's server.
func PolicyOf(p *servers.Project) inspect.Policy {
	return inspect.Policy{FailsOnWarning: p.Check.FailsOnWarning, Ignore: p.Check.Ignore}
}

// untested is the result of a server whose tests all have one state.
func untested(p *servers.Project, ref servers.Ref, state flow.State) ServerResult {
	place := slices.IndexFunc(p.Current.Servers, func(server project.Server) bool { return server.Name == ref.Name })
	var fuzzing *Fuzzing
	if p.Fuzz != nil {
		fuzzing = &Fuzzing{Report: fuzzrun.NewReport(p.Fuzz.Seed), State: state}
	}
	return ServerResult{
		Fuzz: fuzzing,
		Name: ref.Name, Label: ref.String(), Line: p.Current.Servers[place].Line,
		Check:    Check{State: state, Findings: []check.Finding{}},
		Snapshot: Snapshot{State: state, Path: ref.Snapshot(), Changes: []contract.Change{}},
	}
}

func (t *Tester) testServer(ctx context.Context, plan Plan, ref servers.Ref) ServerResult {
	result := untested(plan.Project, ref, flow.Skipped)
	var err error
	failing := &result.Check.State
	if plan.wants(checkName(ref)) {
		err = t.check(ctx, plan.Project, ref, &result.Check)
	}
	if err == nil && plan.wants(snapshotName(ref)) {
		failing = &result.Snapshot.State
		err = t.compare(ctx, plan, ref, &result.Snapshot)
	}
	if err == nil && plan.wantsFuzz(ref) {
		failing = &result.Fuzz.State
		err = t.fuzz(ctx, plan.Project, ref, result.Fuzz)
	}
	switch {
	case err == nil:
	case ctx.Err() != nil || errors.Is(err, context.Canceled):
		*failing = flow.Cancelled
	case errors.Is(err, reject.ErrInvalid) && failing == &result.Snapshot.State:
		*failing, result.Snapshot.Problem = flow.Failed, err.Error()
	default:
		*failing, result.Failure = flow.Failed, wire.AsFailure(err, wire.StageDiscovery)
	}
	return result
}

func (t *Tester) check(ctx context.Context, p *servers.Project, ref servers.Ref, result *Check) error {
	began := time.Now()
	findings, err := t.inspector.Check(ctx, ref, inspect.CheckOptions{Connect: true})
	if err == nil {
		findings, err = t.inspector.WithHosts(ref, findings, p.Check.Hosts)
	}
	policy := PolicyOf(p)
	report := policy.Apply(inspect.Report{Findings: slices.DeleteFunc(findings, check.Finding.OfReach)})
	result.State, result.Ignored = flow.Passed, report.Ignored
	result.Findings = append(result.Findings, slices.Concat(check.Grouped(report.Findings)...)...)
	result.Ms = float64(time.Since(began).Microseconds()) / 1000
	if policy.Fails(report) {
		result.State = flow.Failed
	}
	return err
}

// compare ignores no rule: a snapshot is there to show every change.
func (t *Tester) compare(ctx context.Context, plan Plan, ref servers.Ref, result *Snapshot) error {
	isMissing := servers.Stamp(result.Path) == ""
	if isMissing && !plan.Options.Updates {
		result.Problem = "there is no " + platform.Nearby(result.Path)
		if plan.Project.Snapshots.IsExpected() { // a project may do without any
			result.State = flow.Failed
		}
		return nil
	}
	changes, err := t.inspector.AgainstAll(ctx, ref, result.Path)
	result.Changes = append(result.Changes, changes...)
	isUnreadable := errors.Is(err, reject.ErrInvalid)
	switch {
	case plan.Options.Updates && (isUnreadable || len(changes) > 0):
		err = t.WriteSnapshot(ctx, plan.Project, ref)
		result.State, result.Updated = flow.Passed, err == nil
	case len(changes) > 0:
		result.State = flow.Failed
	default:
		result.State = flow.Passed
	}
	return err
}

// WriteSnapshot saves the definitions that a project's server has now.
func (t *Tester) WriteSnapshot(ctx context.Context, p *servers.Project, ref servers.Ref) error {
	if err := p.CheckWritable(ref.Snapshot()); err != nil {
		return err
	}
	snapshot, err := t.inspector.Snapshot(ctx, ref)
	if err != nil {
		return err
	}
	err = cmp.Or(os.MkdirAll(filepath.Dir(ref.Snapshot()), 0o755), platform.Replace(ref.Snapshot(), 0o644, []byte(snapshot)))
	if err != nil {
		return reject.Invalid("%w", err)
	}
	return nil
}
