//go:build unix

package watch

import (
	"path/filepath"
	"testing"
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
	end := w.work.Begin()
	write(t, root, "app.html", "server.js")
	sees(t, w, filepath.Join(root, "server.js"))
	end()
	sees(t, w, filepath.Join(root, "app.html"))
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
