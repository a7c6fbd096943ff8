//go:build interop

package interop_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/registry"
)

// project is a folder with a Python server that has one tool.
type project string

func newProject(t *testing.T) project {
	p := project(t.TempDir())
	Check(t, os.WriteFile(filepath.Join(string(p), "pyproject.toml"), []byte("[project]\nname = 'shop'\nversion = '1'\n"), 0o600))
	p.save(t, "first_draft")
	return p
}

func (p project) save(t *testing.T, tool string) {
	code := strings.Replace(string(Must(os.ReadFile("python/watched_server.py"))(t)), "first_draft", tool, 1)
	Check(t, os.WriteFile(filepath.Join(string(p), "server.py"), []byte(code), 0o600))
}

// follows renames the tool twice. Each time Watch alone must bring the new list, and the old process must end.
func (p project) follows(t *testing.T, server config.Server, settings config.Watch) {
	b := Open(t).Add(server)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(b.Log("s"))
		}
	})
	Check(t, b.Watch.Set(t.Context(), b.Ref("s"), settings))
	Check(t, b.Pool.Connect(t.Context(), b.Ref("s")))
	pid := b.PID("s", "first_draft")
	for _, tool := range []string{"later_draft", "final_draft"} {
		p.save(t, tool)
		Eventually(t, tool+" is listed", func() bool { return Must(b.Pool.Catalog(b.Ref("s"), registry.Tool))(t).Find(tool) != nil })
		Equal(t, Gone(pid), true)
		pid = b.PID("s", tool)
	}
}

func TestWatchUnderUvRun(t *testing.T) {
	needs(t, "python")
	p := newProject(t)
	p.follows(t, config.Server{
		Name: "s", Transport: config.Stdio,
		Command: installed("python/bin/uv"), Args: []string{"--directory", string(p), "run", "--offline", "--no-cache", "--no-sync", "server.py"},
		Env: []config.Pair{{Name: "UV_PROJECT_ENVIRONMENT", Value: installed("python")}},
	}, config.Watch{On: true})
}

func TestWatchUnderUvicornReload(t *testing.T) {
	needs(t, "python")
	for _, revision := range bothEras {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			server := listening(t, string(p), python, "-m", "uvicorn", "server:app", "--reload", "--port", "0")
			server.Protocol = revision
			p.follows(t, server, config.Watch{On: true, Paths: []string{string(p)}})
		})
	}
}
