package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/fsnotify/fsnotify"
)

const mostFolders = 5000

// target is one watched path: the files under base that match.
type target struct {
	base    string
	deep    bool
	guessed bool // matches by the kind of file, not by a name that the user gave
	matches func(relative string) bool
}

func sourcesIn(folder string) target {
	return target{base: folder, deep: true, guessed: true, matches: isSource}
}

func oneFile(path string) target {
	return target{base: filepath.Dir(path), matches: func(name string) bool { return name == filepath.Base(path) }}
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if above := filepath.Dir(path); above != path {
		return filepath.Join(realPath(above), filepath.Base(path))
	}
	return path
}

func parseTarget(path string) (target, error) {
	info, err := os.Stat(path)
	base, glob := doublestar.SplitPattern(filepath.ToSlash(path))
	switch {
	case err == nil && info.IsDir():
		return sourcesIn(path), nil
	case err == nil || !isGlob(glob):
		// One that is missing may be about to be built.
		return oneFile(path), nil
	case !doublestar.ValidatePattern(glob):
		return target{}, fmt.Errorf("the path %s is not a valid pattern", path)
	}
	return target{base: filepath.FromSlash(base), deep: strings.Contains(glob, "/") || strings.Contains(glob, "**"), matches: func(relative string) bool {
		return doublestar.MatchUnvalidated(glob, filepath.ToSlash(relative))
	}}, nil
}

// Missing returns the paths that do not exist, and the globs whose folder does not.
func Missing(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		base, glob := doublestar.SplitPattern(filepath.ToSlash(path))
		return exists(path) || isGlob(glob) && exists(filepath.FromSlash(base))
	})
}

func isGlob(text string) bool { return strings.ContainsAny(text, "*?[{") }

// files watches folders and not files, since editors save by replacing a file.
type files struct {
	*fsnotify.Watcher
	targets []target
	builds  bool
	changed func(path string, of kind)

	known map[string]bool   // the watched files, as far as they have been seen
	links map[string]string // where those that are links lead
}

func watchFiles(paths []string, builds bool, present func(path string), changed func(path string, of kind)) (*files, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	f := &files{Watcher: watcher, builds: builds, changed: changed, known: map[string]bool{}, links: map[string]string{}}
	for _, path := range paths {
		t, err := parseTarget(path)
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
		t.base = realPath(t.base)
		f.targets = append(f.targets, t)
		if _, err := os.Readlink(path); err == nil && !t.guessed {
			f.targets = append(f.targets, oneFile(realPath(path))) // a save goes through the link, or replaces it
		}
		if !exists(path) && !isGlob(path) {
			f.targets = append(f.targets, sourcesIn(realPath(path))) // it may come back as a folder
		}
	}
	for _, t := range f.targets {
		// The folder above sees one that a build removes and makes again.
		above := filepath.Dir(t.base)
		for f.Add(above) != nil && above != filepath.Dir(above) {
			above = filepath.Dir(above)
		}
		if err := f.enter(t.base, present); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, nil
}

// enter watches the folders that matter at and below root, and passes on their files.
func (f *files) enter(root string, found func(path string)) error {
	count := 0
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil // gone or closed to us, so not where the author works
		case !entry.IsDir():
			f.remember(path, entry)
			found(path)
			return nil
		case !slices.ContainsFunc(f.targets, func(t target) bool { return f.leadsTo(t, path) }):
			return fs.SkipDir
		}
		if count++; count > mostFolders {
			return fmt.Errorf("%s has more than %d folders: watch a narrower path", root, mostFolders)
		}
		if err := f.Add(path); err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s cannot be watched: %w", path, err)
		}
		return nil
	})
}

// remember keeps what it takes to hear of a file that changes with no event of its own.
func (f *files) remember(path string, entry fs.DirEntry) {
	if _, watched := f.kindOf(path); !watched {
		return
	}
	f.known[path] = true
	delete(f.links, path)
	if entry.Type() == fs.ModeSymlink {
		f.links[path] = realPath(path)
		_ = f.Add(filepath.Dir(f.links[path])) // one that is closed to us is not where the author works
	}
}

func (f *files) leadsTo(t target, folder string) bool {
	_, above := below(folder, t.base)
	return above || f.covers(t, folder)
}

func (f *files) covers(t target, folder string) bool {
	relative, inside := below(t.base, folder)
	return relative == "." || inside && t.deep && !slices.ContainsFunc(strings.Split(relative, string(filepath.Separator)), func(name string) bool {
		return isForeign(name) || f.builds && isOutput(name)
	})
}

func below(folder, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

func (f *files) kindOf(path string) (of kind, watched bool) {
	if strings.Contains(filepath.Base(path), ".turns.yaml") { // which a run records itself
		return codeFile, false
	}
	named := false
	for _, t := range f.targets {
		relative, _ := below(t.base, path)
		if f.covers(t, filepath.Dir(path)) && t.matches(relative) {
			watched = true
			named = named || !t.guessed
		}
	}
	switch {
	case named:
		return namedFile, true
	case isPage(path):
		return pageFile, watched
	}
	return codeFile, watched
}

// consider passes on a change to a watched file, or else to the links that lead to it.
func (f *files) consider(path string) {
	if of, watched := f.kindOf(path); watched {
		f.changed(path, of)
		return
	}
	for link, real := range f.links {
		if real == path {
			of, _ := f.kindOf(link)
			f.changed(link, of)
		}
	}
}

// forget passes on a file that is gone.
func (f *files) forget(path string) {
	delete(f.known, path)
	delete(f.links, path)
	f.consider(path)
}

// leave passes on the files at and below a path that has been moved away.
func (f *files) leave(moved string) {
	f.forget(moved)
	for path := range f.known {
		if strings.HasPrefix(path, moved+string(filepath.Separator)) {
			f.forget(path)
		}
	}
}

func (f *files) run(ctx context.Context) {
	defer f.Close()
	for {
		select {
		case <-ctx.Done():
			return
		case <-f.Errors: //nolint:errcheck // events were lost, whatever the cause, so anything may have changed
			f.changed(filepath.Base(f.targets[0].base), namedFile)
		case event := <-f.Events:
			switch {
			case event.Has(fsnotify.Create):
				_ = f.enter(event.Name, f.consider) // what is already watched still is
			case event.Has(fsnotify.Rename) && slices.ContainsFunc(f.targets, func(t target) bool { return t.base == event.Name }):
				f.changed(event.Name, namedFile) // its files go with it, with no event of their own
			case event.Has(fsnotify.Rename):
				f.leave(event.Name)
			case event.Has(fsnotify.Remove):
				f.forget(event.Name)
			default:
				f.consider(event.Name)
			}
		}
	}
}
