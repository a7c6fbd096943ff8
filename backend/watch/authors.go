package watch

import (
	"path/filepath"
	"slices"
	"strings"
)

// How often in a row a file may change during work before it is taken for the work's own.
const (
	mostDoubts     = 3
	mostPageDoubts = 1  // for a page that the user has not saved, since tools often write reports
	mostCodeDoubts = 50 // for code that is likely the user's, who may well go on saving through slow builds and runs
)

// kind is why a file is watched.
type kind int

const (
	namedFile kind = iota // by a path or a glob
	codeFile              // in a folder
	pageFile              // in a folder
)

// authors tells the files that the user edits from those that the work writes,
// which would otherwise set it off again without end.
type authors map[string]*authorship

type authorship struct {
	users  bool // it changed while idle before it was ever taken for output
	output bool // it is passed over during work
	doubts int  // its changes during work since the last change of any file while idle
}

// byUser judges a change. One with no work under way is always the user's.
func (a authors) byUser(path string, latest change) bool {
	file := a[path]
	if file == nil { // it is new since the watching began
		file = &authorship{}
		a[path] = file
		if !latest.whileIdle && latest.kind != namedFile {
			file.output = !isCompiled(path, latest.kind)
			if file.output || latest.inCall { // or a tool that gives each file a new name would never be caught
				return false
			}
		}
	}
	if latest.whileIdle {
		file.users = !file.output
		file.output = file.output && latest.kind == pageFile
		for _, other := range a {
			other.doubts = 0
		}
		return true
	}
	file.doubts++
	file.output = file.output || file.doubts > file.mostDoubts(latest)
	return !file.output
}

func (a *authorship) mostDoubts(latest change) int {
	switch {
	case latest.kind == namedFile, latest.kind == codeFile && (a.users || !latest.inCall):
		return mostCodeDoubts
	case latest.kind == pageFile && !a.users:
		return mostPageDoubts
	}
	return mostDoubts
}

func (a authors) isUsers(path string) bool { return a[path] != nil && a[path].users }

// isDoubtfulPage reports whether a page's change would count although the work under way may have made it.
func (a authors) isDoubtfulPage(path string, latest change) bool {
	file := a[path]
	return latest.kind == pageFile && !latest.whileIdle && file != nil && !file.users && !file.output
}

// isCompiled reports whether code lies where a compiler that watches would put it, in the middle of a restart.
func isCompiled(path string, of kind) bool {
	return of == codeFile && slices.ContainsFunc(strings.Split(filepath.Dir(path), string(filepath.Separator)), isOutput)
}
