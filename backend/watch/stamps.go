package watch

import (
	"maps"
	"os"
	"slices"
)

// Stamps says how a plan's files stood at one time, so that a change can be found although nothing watched.
type Stamps map[string]stamp

type stamp struct{ size, modified int64 }

// Stamps looks at the files now. A plan that cannot be watched has none.
func (p Plan) Stamps() Stamps {
	stamps := Stamps{}
	found, err := watchFiles(p.Paths, len(p.Builds) > 0, func(string) {}, func(string, kind) {})
	if err != nil {
		return stamps
	}
	defer found.Close()
	for path := range found.known {
		if info, err := os.Stat(path); err == nil {
			stamps[path] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return stamps
}

// Since returns the files that are changed, new or gone.
func (s Stamps) Since(earlier Stamps) []string {
	differing := maps.Clone(s)
	maps.Copy(differing, earlier)
	maps.DeleteFunc(differing, func(path string, _ stamp) bool { return s[path] == earlier[path] })
	return slices.Sorted(maps.Keys(differing))
}

// WithCodeOf returns s with the code as it stood earlier. It is for the time that a
// server takes to exit, when it may write reports and data, and the user may save.
func (s Stamps) WithCodeOf(earlier Stamps) Stamps {
	isCode := func(path string) bool { return isSource(path) && !isPage(path) }
	mixed := maps.Clone(s)
	maps.DeleteFunc(mixed, func(path string, _ stamp) bool { return isCode(path) })
	for path, was := range earlier {
		if isCode(path) {
			mixed[path] = was
		}
	}
	return mixed
}
