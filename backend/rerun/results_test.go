package rerun_test

import (
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/rerun"
	"patchbay/backend/servers"
)

func TestAFlowsPassHoldsOnlyForTheSourcesThatItRanOn(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "! grep -q unbuildable server.sh")
	path := WriteFlow(t, "version: 1\nsteps:\n- {server: s, tool: echo}\n")
	result := func() flow.State { return p.FlowRuns.Reports()[0].State }
	run := func() flow.State {
		Check(t, p.FlowRuns.Start(t.Context(), []string{path}, nil))
		Eventually(t, "the run has ended", func() bool { return result() != flow.Pending && result() != flow.Running })
		return result()
	}
	Equal(t, run(), flow.Passed)

	p.save("echo 2 >version")
	p.runs("2")
	Equal(t, result(), flow.Outdated)
	Equal(t, run(), flow.Passed)

	p.save("exit 1")
	Eventually(t, "the start has failed", func() bool { return p.state().StartFailure != nil && p.state().Phase == rerun.Waiting })
	Equal(t, result(), flow.Outdated)
	Equal(t, run(), flow.Failed)

	p.save("echo 3 >version")
	p.runs("3")
	Equal(t, run(), flow.Passed)
	p.save("# unbuildable")
	Eventually(t, "the build has failed", func() bool { return p.state().Failure != nil })
	Equal(t, result(), flow.Outdated)
	Equal(t, run(), flow.Outdated)

	Check(t, p.Watch.Set(t.Context(), servers.SavedAs("s"), config.Watch{}))
	Equal(t, result(), flow.Outdated)
	Equal(t, run(), flow.Passed)
}
