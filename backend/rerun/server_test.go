package rerun_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/rerun"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// project is a server whose source is a shell script that ends in the test server.
type project struct {
	*Bench
	dir string
}

func watchedProject(t *testing.T, build string) project {
	p := project{Open(t), t.TempDir()}
	p.save("")
	p.Add(config.Server{Name: "s", Transport: config.Stdio, Command: "sh", Args: []string{"server.sh"}, Cwd: p.dir})
	Check(t, p.Watch.Set(t.Context(), servers.SavedAs("s"), config.Watch{On: true, Build: build}))
	Check(t, p.Pool.Connect(t.Context(), servers.SavedAs("s")))
	return p
}

func (p project) save(first string) {
	command, args := mcptest.Command(mcptest.Options{})
	script := "echo $$ >>pids\n" + first + "\nexec " + config.JoinWords(append([]string{command}, args...)) + "\n"
	// Whole or not at all, since a shell may be reading it.
	Check(p.T, os.WriteFile(filepath.Join(p.dir, "saving"), []byte(script), 0o600))
	Check(p.T, os.Rename(filepath.Join(p.dir, "saving"), filepath.Join(p.dir, "server.sh")))
}

func (p project) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name))
	return strings.TrimSpace(string(text))
}

func (p project) state() rerun.State {
	states := Must(p.Watch.States())(p.T)
	return states[slices.IndexFunc(states, func(state rerun.State) bool { return state.Server == "s" })]
}

func (p project) living() (count int) {
	for _, pid := range strings.Fields(p.read("pids")) {
		if !Gone(Must(strconv.Atoi(pid))(p.T)) {
			count++
		}
	}
	return count
}

func (p project) runs(version string) {
	p.T.Helper()
	Eventually(p.T, "version "+version+" runs", func() bool {
		return p.read("version") == version && p.state().Phase == "waiting" && p.Server("s").Status == session.Connected
	})
}

func TestFiftySavesLeaveOneProcessAndRunNoCall(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "")
	p.Text("s", "seen", "")
	for i := range 50 {
		version := strconv.Itoa(i)
		if p.save("echo " + version + " >version"); i%10 == 0 {
			Eventually(t, "a restart is under way", func() bool { return p.read("version") == version })
		}
	}
	p.runs("49")
	Equal(t, p.living(), 1)
	Equal(t, len(p.Seen("s", wire.CallTool)), 1) // the one that asks
	p.Pool.Disconnect(servers.SavedAs("s"))
	Equal(t, p.living(), 0)
	Equal(t, p.state().Phase, "")
}

func TestABrokenOrHungStartRecoversOnTheNextSave(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "")
	p.save("echo line 3 is wrong >&2; exit 1")
	Eventually(t, "the start has failed", func() bool { return p.Server("s").Failure != nil })
	Contains(t, p.Server("s").Failure.Evidence, "line 3 is wrong")
	p.save("echo hung >version; exec sleep 600")
	Eventually(t, "it hangs", func() bool { return p.read("version") == "hung" })
	Equal(t, p.state().Restarts, 0)
	p.save("echo 2 >version")
	p.runs("2")
	Equal(t, p.state().Restarts, 1)
	Equal(t, p.living(), 1)
}

func TestABuildComesFirstAndItsOutputIsNoChange(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "! grep -n mistake server.sh && mkdir -p dist && echo $$ >dist/a.js && echo same >beside.js")
	p.save("# mistake")
	Eventually(t, "the build has failed", func() bool { return p.state().Failure != nil })
	Contains(t, p.state().Failure.Evidence, "2:# mistake")
	Equal(t, len(strings.Fields(p.read("pids"))), 1)
	p.save("cat beside.js >version")
	p.runs("same")
	Equal(t, p.state().Failure, nil)
}

func TestCorrectingTheBuildCommandBuildsTheSaveThatFailed(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "exit 1")
	p.save("echo 2 >version")
	Eventually(t, "the build has failed", func() bool { return p.state().Failure != nil })
	Check(t, p.Watch.Set(t.Context(), servers.SavedAs("s"), config.Watch{On: true, Build: "true"}))
	p.runs("2")
}

func TestWatchRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	b := Open(t).Add(config.Server{Name: "s", Transport: config.Stdio, Command: "npx", Args: []string{"-y", "some-server"}})
	Equal(t, errors.Is(b.Watch.Set(t.Context(), b.Ref("s"), config.Watch{On: true}), rerun.ErrNothingToWatch), true)
	Contains(t, b.Watch.Set(t.Context(), b.Ref("s"), config.Watch{On: true, Paths: []string{t.TempDir() + "/src/[a"}}).Error(), "not a valid pattern")
	Contains(t, b.Watch.Set(t.Context(), b.Ref("s"), config.Watch{Build: "NPM_TOKEN=abcdef0123456789 npm run build"}).Error(), "credential")
	b.NowhereStored("abcdef0123456789")
}
