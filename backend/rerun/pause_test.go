package rerun_test

import (
	"os"
	"path/filepath"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/servers"
)

func TestAChangeDuringAPauseCountsOnResuming(t *testing.T) {
	t.Parallel()
	for _, build := range []string{"", "echo built >>builds"} {
		p := watchedProject(t, build)
		ref, path := servers.SavedAs("s"), WriteFlow(t, echoFlow)
		pauseFor := func(change func()) {
			Equal(t, p.runFlow(path).State, flow.Passed)
			p.Pool.Disconnect(ref)
			change()
			Check(t, p.Pool.Connect(t.Context(), ref))
		}
		pauseFor(func() {})
		Equal(t, p.result().State, flow.Passed)
		added := filepath.Join(p.dir, "added.sh")
		for i, change := range []func(){
			func() { p.save("echo 2 >version") },
			func() { Check(t, os.WriteFile(added, nil, 0o600)) },
			func() { Check(t, os.Remove(added)) },
		} {
			pauseFor(change)
			Equal(t, p.result().State, flow.Outdated)
			Eventually(t, "what is followed is due", func() bool { return p.state().Restarts == i+1 })
			p.runs("2")
		}
		Equal(t, p.read("builds") == "built\nbuilt\nbuilt", build != "")
		Equal(t, p.living(), 1)
	}
}

func TestARunThatEndsAPauseMeetsTheNewCode(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "")
	p.Pool.Disconnect(servers.SavedAs("s"))
	p.save("echo 2 >version")
	Equal(t, p.runFlow(WriteFlow(t, echoFlow)).State, flow.Passed)
	p.runs("2")
	Equal(t, p.result().State, flow.Passed)
}
