//go:build unix

package watch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestAPageThatTheWorkWritesIsNoChangeUnlessItIsNamed(t *testing.T) {
	root := folder(t)
	named := filepath.Join(root, "named.html")
	w := start(t, Plan{Paths: []string{root, named}})
	end := w.work.Begin()
	write(t, root, "report.html", "named.html")
	sees(t, w, named)
	end()
	write(t, root, "report.html")
	sees(t, w, filepath.Join(root, "report.html"))
}

func TestAUsersPageCountsDuringWorkButNotForEver(t *testing.T) {
	root := folder(t, "server.js")
	w := start(t, Plan{Paths: []string{root}})
	write(t, root, "app.html")
	sees(t, w, filepath.Join(root, "app.html"))
	defer w.work.Begin()()
	for range mostDoubts {
		write(t, root, "app.html")
		sees(t, w, filepath.Join(root, "app.html"))
	}
	write(t, root, "app.html", "server.js")
	sees(t, w, filepath.Join(root, "server.js"))
}

func TestAPageFirstSavedDuringWorkCountsWhenThatEnds(t *testing.T) {
	root := folder(t, "app.html", "server.js")
	w := start(t, Plan{Paths: []string{root}})
	var held []string
	w.OnHeld = func(paths []string) { held = paths }
	end := w.work.Begin()
	write(t, root, "app.html", "server.js")
	sees(t, w, filepath.Join(root, "server.js"))
	if !slices.Equal(held, []string{filepath.Join(root, "app.html")}) {
		t.Fatalf("held during the work: %q", held)
	}
	end()
	sees(t, w, filepath.Join(root, "app.html"))
	if held != nil {
		t.Fatalf("held after the work: %q", held)
	}
}

func TestAnEditThatIsUndoneDuringABuildCounts(t *testing.T) {
	root := folder(t, "a.ts")
	path := filepath.Join(root, "a.ts")
	w := start(t, Plan{Paths: []string{root}})
	write(t, root, "a.ts")
	sees(t, w, path)
	original, _ := os.ReadFile(path)

	defer w.work.Begin()()
	write(t, root, "a.ts")
	for !w.hasPending() {
		time.Sleep(settling)
	}
	time.Sleep(2 * settling)
	if err := os.WriteFile(path, original, 0o644); err != nil {
		t.Fatal(err)
	}
	sees(t, w, path)
}

func TestCompiledCodeCountsAfterEverySave(t *testing.T) {
	root := folder(t, "a.ts")
	w := start(t, Plan{Paths: []string{root}})
	for range mostDoubts + 1 {
		write(t, root, "a.ts")
		sees(t, w, filepath.Join(root, "a.ts"))
		end := w.work.Begin()
		write(t, root, "dist/a.js")
		sees(t, w, filepath.Join(root, "dist/a.js"))
		end()
	}
}
