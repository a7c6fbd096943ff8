package testrun

import (
	"slices"

	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/health"
	"patchbay/backend/platform"
	"patchbay/backend/servers"
)

// Server returns one server's part of Result.
func (b *Background) Server(p *servers.Project, ref servers.Ref) ServerResult {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.upToDate(p, ref)
}

// TestsOf says how those of some flows stand that use a server, which need not be a project's. p is the open project, or nil.
func (b *Background) TestsOf(p *servers.Project, ref servers.Ref, paths []string) (tests health.Tests) {
	reports := map[string]flowrun.Report{}
	for _, report := range b.flows.Replays() {
		reports[platform.Absolute(report.Path)] = report
	}
	connection, tools := b.tester.pool.State(ref).Connection, b.tester.pool.ListedTools(ref)
	var counted []flowrun.Report
	for _, path := range paths {
		named, report := b.namedIn(p, path), reports[platform.Absolute(path)]
		if !slices.Contains(named.servers, ref.String()) {
			if named.isUnreadable {
				tests.Unreadable++
			}
			continue
		}
		tests.Flows++
		tests.Evals += named.evals[ref.String()]
		met := report.Met[ref.String()]
		if tools != nil && met.Tools != nil && !tools.SameAs(met.Tools) {
			report.State = flow.Outdated
		}
		switch report.State {
		case flow.Passed:
			tests.Passed++
			tests.Earlier = tests.Earlier || met.Connection != connection
		case flow.Failed:
			tests.Failed++
			if report.OnlyLacksTurns() {
				tests.Unrecorded++
			}
		case flow.Skipped: // it has run, and covers nothing
		case flow.Outdated:
			tests.Outdated++
			report.Called = named.tools
		default:
			report.Called = named.tools
		}
		counted = append(counted, report)
	}
	if tests.Flows > 0 {
		coverage := b.tester.coverage([]servers.Ref{ref}, calledIn(counted))
		tests.Covered, tests.Total = coverage.Covered, coverage.Total
	}
	return tests
}
