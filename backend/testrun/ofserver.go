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
	var counted []flowrun.Report
	for _, path := range paths {
		named, report := b.namedIn(p, path), reports[platform.Absolute(path)]
		if !slices.Contains(named.servers, ref.String()) {
			continue
		}
		tests.Flows++
		tests.Evals += named.evals[ref.String()]
		switch report.State {
		case flow.Passed:
			tests.Passed++
		case flow.Failed:
			tests.Failed++
		case flow.Skipped: // it has run, and covers nothing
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
