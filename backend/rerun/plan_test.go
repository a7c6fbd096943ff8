package rerun_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/servers"
)

// folderWith makes a folder of empty files.
func folderWith(t *testing.T, names ...string) string {
	dir := Must(filepath.EvalSymlinks(t.TempDir()))(t)
	for _, name := range names {
		Check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		Check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	return dir
}

// projectByFullPath is a server with no working folder.
func projectByFullPath(t *testing.T) project {
	p := project{Open(t), folderWith(t, "package.json", "ui/app.vue")}
	command, args := mcptest.Command(mcptest.Options{})
	script := filepath.Join(p.dir, "server.sh")
	Check(t, os.WriteFile(script, []byte("exec "+config.JoinWords(append([]string{command}, args...))), 0o600))
	p.Add(config.Server{Name: "s", Transport: config.Stdio, Command: "sh", Args: []string{script}})
	return p
}

func TestPathsAndTheBuildStartAtTheScriptsProject(t *testing.T) {
	t.Parallel()
	p := projectByFullPath(t)
	Check(t, p.Watch.Set(t.Context(), servers.SavedAs("s"), config.Watch{On: true, Paths: []string{"ui"}, Build: "cat ui/*.* >version"}))
	Check(t, p.Pool.Connect(t.Context(), servers.SavedAs("s")))
	var saved string
	for _, name := range []string{"a.css", "b.html", "c.svelte", "d.vue"} {
		Eventually(t, "it watches", func() bool { return p.state().Phase == "waiting" })
		Check(t, os.WriteFile(filepath.Join(p.dir, "ui", name), []byte(name), 0o600))
		saved += name
		p.runs(saved)
	}
}

func TestAWatchedFolderThatGoesIsNamedUntilItIsBack(t *testing.T) {
	t.Parallel()
	p := projectByFullPath(t)
	ui, away := filepath.Join(p.dir, "ui"), filepath.Join(p.dir, "away")
	Check(t, p.Watch.Set(t.Context(), servers.SavedAs("s"), config.Watch{On: true, Paths: []string{"ui"}}))
	Check(t, p.Pool.Connect(t.Context(), servers.SavedAs("s")))
	Check(t, os.Rename(ui, away))
	Eventually(t, "it restarts", func() bool { return p.state().Restarts == 1 })
	Equal(t, slices.Equal(p.state().Missing, []string{ui}), true)

	p.Bench = p.Restart()
	Check(t, p.Pool.Connect(t.Context(), servers.SavedAs("s")))
	Eventually(t, "it is still missing", func() bool { return slices.Equal(p.state().Missing, []string{ui}) })
	Check(t, os.Rename(away, ui))
	Eventually(t, "it restarts", func() bool { return p.state().Restarts == 1 })
	Equal(t, len(p.state().Missing), 0)
}

func TestWatchNeverFallsBackOnTheWindowsOwnFolder(t *testing.T) {
	own, other := folderWith(t, "package.json", "src/a.js"), folderWith(t, "go.mod", "src/a.go")
	t.Chdir(own)
	b := Open(t).Add(config.Server{Name: "package", Transport: config.Stdio, Command: "npx", Args: []string{"-y", "some-server"}})
	b.Add(Served(t, "url", mcptest.Handler(mcptest.Options{})))
	refusal := func(server, build string, paths ...string) string {
		t.Helper()
		err := b.Watch.Set(t.Context(), b.Ref(server), config.Watch{On: true, Paths: paths, Build: build})
		if err == nil {
			t.Fatalf("%s accepted %q", server, paths)
		}
		return err.Error()
	}
	Contains(t, refusal("package", ""), "no sources")
	Contains(t, refusal("url", "make"), "no folder for the build")
	for _, server := range []string{"package", "url"} {
		Contains(t, refusal(server, "", "src"), "give the full path")
		Contains(t, refusal(server, "", other+"/scr"), "scr does not exist")
		Contains(t, refusal(server, "", other+"/scr/**/*.go"), "does not exist")
		plan := Must(b.Watch.Plan(t.Context(), b.Ref(server), config.Watch{Paths: []string{other + "/src"}, Build: "make"}))(t)
		Equal(t, plan.Builds[0].Dir, other)
	}
}
