//go:build unix

package core_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/rerun"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// project is a server whose source is a shell script that ends in the test server.
type project struct {
	*bench
	dir string
}

func watchedProject(t *testing.T, build string) project {
	p := project{open(t), t.TempDir()}
	p.save("")
	p.add(config.Server{Name: "s", Transport: config.Stdio, Command: "sh", Args: []string{"server.sh"}, Cwd: p.dir})
	check(t, p.Watch.Set(t.Context(), servers.SavedAs("s"), config.Watch{On: true, Build: build}))
	check(t, p.Pool.Connect(t.Context(), servers.SavedAs("s")))
	return p
}

func (p project) save(first string) {
	command, args := mcptest.Command(mcptest.Options{})
	script := "echo $$ >>pids\n" + first + "\nexec " + config.JoinWords(append([]string{command}, args...)) + "\n"
	// Whole or not at all, since a shell may be reading it.
	check(p.t, os.WriteFile(filepath.Join(p.dir, "saving"), []byte(script), 0o600))
	check(p.t, os.Rename(filepath.Join(p.dir, "saving"), filepath.Join(p.dir, "server.sh")))
}

func (p project) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name))
	return strings.TrimSpace(string(text))
}

func (p project) state() rerun.State {
	states := must(p.Watch.States())(p.t)
	return states[slices.IndexFunc(states, func(state rerun.State) bool { return state.Server == "s" })]
}

func (p project) living() (count int) {
	for _, pid := range strings.Fields(p.read("pids")) {
		if !gone(must(strconv.Atoi(pid))(p.t)) {
			count++
		}
	}
	return count
}

func (p project) runs(version string) {
	p.t.Helper()
	eventually(p.t, "version "+version+" runs", func() bool {
		return p.read("version") == version && p.state().Phase == "waiting" && p.server("s").Status == session.Connected
	})
}

func TestFiftySavesLeaveOneProcessAndRunNoCall(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "")
	p.text("s", "seen", "")
	for i := range 50 {
		version := strconv.Itoa(i)
		if p.save("echo " + version + " >version"); i%10 == 0 {
			eventually(t, "a restart is under way", func() bool { return p.read("version") == version })
		}
	}
	p.runs("49")
	equal(t, p.living(), 1)
	equal(t, len(p.seen("s", wire.CallTool)), 1) // the one that asks
	p.Pool.Disconnect(servers.SavedAs("s"))
	equal(t, p.living(), 0)
	equal(t, p.state().Phase, "")
}

func TestABrokenOrHungStartRecoversOnTheNextSave(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "")
	p.save("echo line 3 is wrong >&2; exit 1")
	eventually(t, "the start has failed", func() bool { return p.server("s").Failure != nil })
	contains(t, p.server("s").Failure.Evidence, "line 3 is wrong")
	p.save("echo hung >version; exec sleep 600")
	eventually(t, "it hangs", func() bool { return p.read("version") == "hung" })
	equal(t, p.state().Restarts, 0)
	p.save("echo 2 >version")
	p.runs("2")
	equal(t, p.state().Restarts, 1)
	equal(t, p.living(), 1)
}

func TestABuildComesFirstAndItsOutputIsNoChange(t *testing.T) {
	t.Parallel()
	p := watchedProject(t, "! grep -n mistake server.sh && mkdir -p dist && echo $$ >dist/a.js && echo same >beside.js")
	p.save("# mistake")
	eventually(t, "the build has failed", func() bool { return p.state().Failure != nil })
	contains(t, p.state().Failure.Evidence, "2:# mistake")
	equal(t, len(strings.Fields(p.read("pids"))), 1)
	p.save("cat beside.js >version")
	p.runs("same")
	equal(t, p.state().Failure, nil)
}

func TestWatchRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	b := open(t).add(config.Server{Name: "s", Transport: config.Stdio, Command: "npx", Args: []string{"-y", "some-server"}})
	equal(t, errors.Is(b.Watch.Set(t.Context(), b.ref("s"), config.Watch{On: true}), rerun.ErrNothingToWatch), true)
	contains(t, b.Watch.Set(t.Context(), b.ref("s"), config.Watch{On: true, Paths: []string{t.TempDir() + "/src/[a"}}).Error(), "not a valid pattern")
	contains(t, b.Watch.Set(t.Context(), b.ref("s"), config.Watch{Build: "NPM_TOKEN=abcdef0123456789 npm run build"}).Error(), "credential")
	b.nowhereStored("abcdef0123456789")
}
