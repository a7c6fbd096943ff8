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
	root := folder(t)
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
