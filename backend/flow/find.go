package flow

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/platform"
)

// Find returns the flow files at or below a path, in order. A file that is
// named is taken whatever it is called. entered, if any, sees each folder.
func Find(root string, entered func(dir string)) ([]string, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{root}, err
	}
	f := &finder{entered: entered, seen: map[string]bool{}, waiting: []string{root}}
	var err error
	for next := 0; next < len(f.waiting) && err == nil; next++ {
		err = f.enter(f.waiting[next])
	}
	slices.SortFunc(f.paths, func(a, b string) int {
		return slices.Compare(strings.Split(a, string(filepath.Separator)), strings.Split(b, string(filepath.Separator)))
	})
	return f.paths, err
}

type finder struct {
	entered func(dir string)
	seen    map[string]bool // folders, by RealPath
	waiting []string        // linked folders come last, so that one within the root goes by its own name
	paths   []string
}

func (f *finder) enter(dir string) error {
	place := RealPath(dir)
	if f.seen[place] {
		return nil
	}
	f.seen[place] = true
	if f.entered != nil {
		f.entered(filepath.Clean(dir))
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		switch {
		case !isFolder(path, entry):
			if strings.HasSuffix(name, Suffix) || strings.HasSuffix(name, ".flow.yml") {
				f.paths = append(f.paths, path)
			}
		case IsPassedOver(name):
		case entry.IsDir():
			if err := f.enter(path); err != nil {
				return err
			}
		case !holds(RealPath(path), place): // a link to a folder above it is a loop
			f.waiting = append(f.waiting, path)
		}
	}
	return nil
}

// IsPassedOver reports whether Find stays out of a folder of this name.
func IsPassedOver(folder string) bool {
	return folder == "node_modules" || strings.HasPrefix(folder, ".")
}

// isFolder looks through a link.
func isFolder(path string, entry fs.DirEntry) bool {
	if entry.IsDir() || entry.Type().IsRegular() {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func holds(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// RealPath returns an absolute path with no link in it, as far as that can be had.
func RealPath(path string) string {
	path = platform.Absolute(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
