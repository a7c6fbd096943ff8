package rerun_test

import (
	"os"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/rerun"
	"patchbay/backend/servers"
)

const echoFlow = "version: 1\nsteps:\n- {server: s, tool: echo}\n"

func (p project) result() flowrun.Report { return p.FlowRuns.Reports()[0] }

func (p project) runFlow(path string) flowrun.Report {
	Check(p.T, p.FlowRuns.Start(p.T.Context(), []string{path}, nil, flowrun.Asking{}))
	Eventually(p.T, "the run has ended", func() bool {
		state := p.result().State
		return state != flow.Pending && state != flow.Running
	})
	return p.result()
}

func TestAFlowsPassHoldsOnlyForTheSourcesThatItRanOn(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "! grep -q unbuildable server.sh")
	path := WriteFlow(t, echoFlow)
	Equal(t, p.runFlow(path).State, flow.Passed)

	p.save("echo 2 >version")
	p.runs("2")
	Equal(t, p.result().State, flow.Outdated)
	Contains(t, p.result().Reason, "Watch has seen s change")
	Equal(t, p.runFlow(path).State, flow.Passed)

	p.save("exit 1")
	Eventually(t, "the start has failed", func() bool { return p.state().StartFailure != nil && p.state().Phase == rerun.Waiting })
	Equal(t, p.result().State, flow.Outdated)
	Equal(t, p.runFlow(path).State, flow.Failed)

	p.save("echo 3 >version")
	p.runs("3")
	Equal(t, p.runFlow(path).State, flow.Passed)
	p.save("# unbuildable")
	Eventually(t, "the build has failed", func() bool { return p.state().Failure != nil })
	Equal(t, p.result().State, flow.Outdated)
	Equal(t, p.runFlow(path).State, flow.Outdated)
	Contains(t, p.result().Reason, "before the latest change to s was built")

	Check(t, p.Watch.Set(t.Context(), servers.SavedAs("s"), config.Watch{}))
	Equal(t, p.result().State, flow.Outdated)
	Equal(t, p.runFlow(path).State, flow.Passed)
	Equal(t, p.result().Reason, "")

	Check(t, os.WriteFile(path, []byte(echoFlow+"- {server: s, tool: echo}\n"), 0o600))
	Contains(t, p.result().Reason, "The flow has been edited")
}

func TestDisconnectingKeepsABuildThatFailedOrWasStopped(t *testing.T) {
	t.Parallel()
	for build, message := range map[string]string{"exit 1": "the build failed", "sleep 600": "the build was stopped"} {
		p := watchedProject(t, "if grep -q unbuildable server.sh; then "+build+"; fi")
		ref, path := servers.SavedAs("s"), WriteFlow(t, echoFlow)
		p.save("# unbuildable")
		Eventually(t, "the build has failed or hangs", func() bool {
			state := p.state()
			return state.Failure != nil || build != "exit 1" && state.Phase == rerun.Building
		})
		p.Pool.Disconnect(ref)
		Check(t, p.Watch.Set(t.Context(), ref, p.state().Settings))
		Equal(t, p.state().Disconnected, true)
		Equal(t, p.runFlow(path).State, flow.Outdated)
		Contains(t, p.state().Failure.Message, message)

		p.save("echo 2 >version")
		p.runs("2")
		Equal(t, p.state().Failure, nil)
		Equal(t, p.runFlow(path).State, flow.Passed)
	}
}

func TestAFailedBuildEndsWithItsWatch(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "exit 1")
	p.save("# unbuildable")
	Eventually(t, "the build has failed", func() bool { return p.state().Failure != nil })
	p.Pool.Disconnect(servers.SavedAs("s"))
	Check(t, Open(t, At(p.Home)).Watch.Set(t.Context(), servers.SavedAs("s"), config.Watch{})) // another window
	Equal(t, p.state().Failure, nil)
	Equal(t, p.runFlow(WriteFlow(t, echoFlow)).State, flow.Passed)
}
