//go:build unix

package watch

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"patchbay/backend/wire"
)

func write(t *testing.T, root string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(time.Now().String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func folder(t *testing.T, names ...string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	write(t, root, names...)
	return root
}

func start(t *testing.T, plan Plan) *Watcher {
	t.Helper()
	w, err := Start(plan, &Work{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

// sees waits for a change to want, and fails on a change to anything else.
func sees(t *testing.T, w *Watcher, want string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if got := w.Next(ctx); !slices.Equal(got, []string{want}) {
		t.Fatalf("changed: %q, want %q", got, want)
	}
}

func TestOnlySourcesCountInAFolder(t *testing.T) {
	root := folder(t, "src/a.ts", "node_modules/x/index.js", ".git/hook.sh")
	w := start(t, Plan{Paths: []string{root}})
	write(t, root, "memory.json", "server.log", "src/.#a.ts", "src/a.ts~", "node_modules/x/index.js", "node_modules/y/new.js", ".git/hook.sh", "src/a.ts")
	sees(t, w, filepath.Join(root, "src/a.ts"))
}

func TestRemovingAnEmptyFileIsAChange(t *testing.T) {
	root := folder(t)
	w, empty := start(t, Plan{Paths: []string{root}}), filepath.Join(root, "__init__.py")
	if err := os.WriteFile(empty, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	sees(t, w, empty)
	if err := os.Remove(empty); err != nil {
		t.Fatal(err)
	}
	sees(t, w, empty)
}

func TestFilesAndGlobs(t *testing.T) {
	root := folder(t, "tools.json", "prompts/a/b.md")
	w := start(t, Plan{Paths: []string{filepath.Join(root, "tools.json"), filepath.Join(root, "prompts/**/*.md"), filepath.Join(root, "out/bin/server")}})
	write(t, root, "other.js", "prompts/a/b.txt", "saved.tmp")
	if err := os.Rename(filepath.Join(root, "saved.tmp"), filepath.Join(root, "tools.json")); err != nil {
		t.Fatal(err)
	}
	sees(t, w, filepath.Join(root, "tools.json"))
	write(t, root, "out/bin/server")
	sees(t, w, filepath.Join(root, "out/bin/server"))
	if err := os.Rename(folder(t, "deep/c.md"), filepath.Join(root, "prompts/moved")); err != nil {
		t.Fatal(err)
	}
	sees(t, w, filepath.Join(root, "prompts/moved/deep/c.md"))
}

func TestAFolderThatIsMovedAwayAndBack(t *testing.T) {
	root := folder(t, "src/a.ts")
	src, away := filepath.Join(root, "src"), filepath.Join(root, "away")
	w := start(t, Plan{Paths: []string{src}})
	for range 2 {
		if err := os.Rename(src, away); err != nil {
			t.Fatal(err)
		}
		sees(t, w, src)
		if err := os.Rename(away, src); err != nil {
			t.Fatal(err)
		}
		sees(t, w, filepath.Join(src, "a.ts"))
	}
}

func TestAFolderThatIsMovedOutOfTheProject(t *testing.T) {
	root := folder(t, "lib/a.py", "data/rows.csv")
	w := start(t, Plan{Paths: []string{root}})
	for _, name := range []string{"data", "lib"} {
		if err := os.Rename(filepath.Join(root, name), filepath.Join(folder(t), name)); err != nil {
			t.Fatal(err)
		}
	}
	sees(t, w, filepath.Join(root, "lib/a.py"))
}

func TestASourceThatIsALink(t *testing.T) {
	root, shared := folder(t), folder(t, "util.py")
	if err := os.Symlink(filepath.Join(shared, "util.py"), filepath.Join(root, "util.py")); err != nil {
		t.Fatal(err)
	}
	w := start(t, Plan{Paths: []string{root}})
	write(t, shared, "other.py", "util.py")
	sees(t, w, filepath.Join(root, "util.py"))

	if err := os.Remove(filepath.Join(root, "util.py")); err != nil {
		t.Fatal(err)
	}
	sees(t, w, filepath.Join(root, "util.py"))
	clear(w.digests) // or the link would be passed over for its unchanged content
	write(t, shared, "util.py")
	write(t, root, "main.py")
	sees(t, w, filepath.Join(root, "main.py"))
}

func TestAFailedBuildSaysWhy(t *testing.T) {
	err := start(t, Plan{Builds: []Build{{Command: "echo a.ts:3 is wrong >&2; exit 2", Dir: folder(t)}}}).Build(t.Context())
	if failure := wire.AsFailure(err, ""); failure.Stage != wire.StageBuild || failure.Evidence != "a.ts:3 is wrong" || !strings.Contains(failure.Message, "2") {
		t.Fatalf("got %+v", failure)
	}
}

func TestAFailedBuildHidesAKeyWhoseStartIsNotKept(t *testing.T) {
	const body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
	dir := folder(t)
	printed := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(body+"\n", 300) + "-----END PRIVATE KEY-----\nno such host"
	if err := os.WriteFile(filepath.Join(dir, "printed"), []byte(printed), 0o600); err != nil {
		t.Fatal(err)
	}
	err := start(t, Plan{Builds: []Build{{Command: "cat printed; exit 2", Dir: dir}}}).Build(t.Context())
	evidence := wire.AsFailure(err, "").Evidence
	if strings.Contains(evidence, body) || len(evidence) > keptOutput || !strings.HasSuffix(evidence, "[masked:private_key]\n-----END PRIVATE KEY-----\nno such host") {
		t.Fatal(evidence)
	}
}

func TestAPortThatOpensAgain(t *testing.T) {
	first, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := first.Addr().String()
	turns := make(chan bool, 2)
	w, err := Start(Plan{Addresses: []string{address}}, &Work{}, func(_ string, open bool) { turns <- open })
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if _ = first.Close(); <-turns {
		t.Fatal("a closed port was called open")
	}
	second, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer second.Close()
	if changed := w.Next(t.Context()); !slices.Equal(changed, []string{address}) || !<-turns {
		t.Fatalf("saw %v", changed)
	}
}

func TestSources(t *testing.T) {
	root := folder(t, "js/package.json", "js/dist/index.js", "py/pyproject.toml", "py/server.py", "py/.venv/bin/tool", "lone/s.py", "go/go.mod", "go/bin/server", "data/notes.md")
	for _, c := range []struct {
		dir, line, want string
		built           bool
	}{
		{"", "node js/dist/index.js data", "js", false},
		{"", "/usr/bin/node --enable-source-maps " + root + "/js/dist/index.js", "js", false},
		{"", "node js/build/unbuilt.js", "js", true},
		{"", "uv --directory py run server.py", "py", false},
		{"", "uv run --project py serve", "py", false},
		{"", "py/.venv/bin/tool", "py", false},
		{"", "python3 lone/s.py", "lone", false},
		{"", "go/bin/server", "go/bin/server", false},
		{"", "go/bin/server", "go", true},
		{"go", "go run .", "go", false},
		{"js", "npm start", "js", false},
		{"", "npx -y some-server data", "", false},
		{"js", "docker run image", "", false},
	} {
		words := strings.Fields(c.line)
		got := Sources(filepath.Join(root, c.dir), words[0], words[1:], c.built)
		if strings.TrimPrefix(strings.Join(got, " "), root+"/") != c.want {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}
