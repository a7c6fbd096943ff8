package rerun_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/mcptest"
	"patchbay/backend/rerun"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

const (
	// building makes what readsBuild starts with, and waits while a file called gate exists.
	building   = "while [ -e gate ]; do sleep 0.02; done; ! grep -q unbuildable server.sh && echo new >built"
	readsBuild = "cat built >version"
)

func (p project) write(name string) { Check(p.T, os.WriteFile(filepath.Join(p.dir, name), nil, 0o600)) }

func (p project) starts() int { return len(strings.Fields(p.read("pids"))) }

func (p project) rename(from, to string) {
	server := p.Server(from).Definition
	server.Name = to
	Must(p.Roster.Save(p.T.Context(), roster.Edit{PreviousName: from, Server: server}))(p.T)
}

func TestAChangeDuringAPauseOutdatesResultsAndRestartsNothing(t *testing.T) {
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
		for _, change := range []func(){
			func() { p.save("echo 2 >version") },
			func() { p.write("added.sh") },
			func() { Check(t, os.Remove(filepath.Join(p.dir, "added.sh"))) },
		} {
			pauseFor(change)
			Equal(t, p.result().State, flow.Outdated)
			p.runs("2")
		}
		Equal(t, p.read("builds") == "built\nbuilt\nbuilt", build != "")
		Equal(t, p.state().Restarts, 0)
		Equal(t, p.starts(), 5)
	}
}

func TestARunThatEndsAPauseMeetsTheNewCodeOnce(t *testing.T) {
	t.Parallel()
	for build, source := range map[string]string{"": "echo new >version", building: readsBuild} {
		p := watchedProject(t, build)
		p.Pool.Disconnect(servers.SavedAs("s"))
		p.save(source)
		Equal(t, p.runFlow(WriteFlow(t, echoFlow)).State, flow.Passed)
		p.runs("new")
		Equal(t, len(p.Seen("s", wire.CallTool)), 2) // with the one that asks
		Equal(t, p.result().State, flow.Passed)
		Equal(t, p.state().Restarts, 0)
		Equal(t, p.starts(), 2)
	}
}

func TestNothingPassesAfterAPauseWhoseBuildFails(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, building)
	ref, path := servers.SavedAs("s"), WriteFlow(t, echoFlow)
	p.Pool.Disconnect(ref)
	p.save("# unbuildable")
	Equal(t, p.runFlow(path).State, flow.Outdated)
	Contains(t, p.state().Failure.Message, "the build failed")

	p.rename("s", "t")
	p.rename("t", "s")
	Equal(t, p.runFlow(path).State, flow.Outdated)
	Contains(t, p.state().Failure.Message, "the build failed")

	p.Pool.Disconnect(ref)
	p.save(readsBuild)
	Equal(t, p.runFlow(path).State, flow.Passed)
	Equal(t, p.state().Failure, nil)
}

func TestTheBuildOfAPauseIsOwedUntilItEnds(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, building)
	ref := servers.SavedAs("s")
	p.Pool.Disconnect(ref)
	p.save(readsBuild)
	p.write("gate")
	connected := make(chan error)
	connect := func() {
		go func() { connected <- p.Pool.Connect(t.Context(), ref) }()
		Eventually(t, "it builds", func() bool { return p.state().Phase == rerun.Building })
	}
	connect()
	p.Pool.Disconnect(ref)
	Equal(t, <-connected != nil, true)
	Equal(t, p.starts(), 1)

	connect()
	Check(t, p.Watch.Set(t.Context(), ref, p.state().Settings))
	Check(t, os.Remove(filepath.Join(p.dir, "gate")))
	Check(t, <-connected)
	p.runs("new")
	Equal(t, p.state().Restarts, 0)

	p.Pool.Disconnect(ref)
	p.save("")
	p.write("gate")
	connect()
	Check(t, p.Watch.Set(t.Context(), ref, config.Watch{}))
	Check(t, <-connected)
}

func TestAPauseFollowsARename(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, building)
	p.Pool.Disconnect(servers.SavedAs("s"))
	p.save(readsBuild)
	p.rename("s", "t")
	Check(t, p.Pool.Connect(t.Context(), servers.SavedAs("t")))
	Equal(t, p.read("version"), "new")
}

func TestAReportWrittenOnExitIsNoChangeButCodeSavedThenIs(t *testing.T) {
	t.Parallel()
	command, args := mcptest.Command(mcptest.Options{})
	for file, want := range map[string]flow.State{"report.html": flow.Passed, "saved.sh": flow.Outdated} {
		p := watchedProject(t, "")
		ref := servers.SavedAs("s")
		p.Pool.Disconnect(ref)
		p.save("trap '' TERM; " + config.JoinWords(append([]string{command}, args...)) + "; sleep 0.05; echo $$ >" + file + "; exit")
		Equal(t, p.runFlow(WriteFlow(t, echoFlow)).State, flow.Passed)
		p.Pool.Disconnect(ref)
		Equal(t, p.read(file) != "", true)
		Check(t, p.Pool.Connect(t.Context(), ref))
		Equal(t, p.result().State, want)
		Equal(t, p.state().Restarts, 0)
	}
}
