package flowfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"

	"patchbay/backend/config"
	"patchbay/backend/eval"
	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
)

// Folder returns the folder that the window keeps flows in, or "". A project has its own.
func (l *Library) Folder() (string, error) {
	if p := l.servers.Project(); p != nil {
		return p.Flows.Path, nil
	}
	return l.data.Store.Setting("flowFolder")
}

// SetFolder chooses it, and makes it if need be. A ~ at its start is the home folder.
func (l *Library) SetFolder(folder string) error {
	if p := l.servers.Project(); p != nil {
		return reject.Invalid("a project keeps its flows where its file says: change flows in %s", p.Path)
	}
	folder = config.Server{}.Absolute(folder)
	info, err := os.Stat(folder)
	switch {
	case err == nil && !info.IsDir():
		return reject.Invalid("%s is a file, not a folder", folder)
	case err != nil && !filepath.IsAbs(folder): // nobody knows the folder that a window was started in
		return reject.Invalid("give the folder's whole path, such as %s", filepath.Join("~", filepath.Base(folder)))
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return reject.Invalid("the folder %s cannot be made: %w", folder, cmp.Or(errors.Unwrap(err), err))
	}
	defer l.data.Events.Changed(events.Flows)
	return l.data.Store.SaveSetting("flowFolder", platform.Absolute(folder))
}

// Paths returns the files in that folder, and from then on publishes their changes.
func (l *Library) Paths() (paths []string, err error) {
	folder, err := l.Folder()
	if err != nil || folder == "" {
		return nil, err
	}
	watcher, err := l.watch(folder)
	if err != nil {
		return nil, err
	}
	watcher.awaitFolder()
	// A folder that cannot be watched is still listed.
	entered := func(dir string) { _ = watcher.Add(dir) }
	if p := l.servers.Project(); p != nil {
		if paths, err = p.FindFlows(entered); errors.Is(err, fs.ErrNotExist) {
			return nil, nil // its first flow makes it, and until then the tests say that it has none
		}
		return paths, err
	}
	paths, err = flow.Find(folder, entered)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, reject.NotFound("the folder of flows, %s, is gone", folder)
	}
	return paths, err
}

type folderWatcher struct {
	*fsnotify.Watcher
	folder string
}

// awaitFolder watches the nearest folder above while the folder of flows is gone, to hear of its return.
func (w *folderWatcher) awaitFolder() {
	// Asked again once watched, since the next one down may have been made in between.
	watched := ""
	for dir := nearestExisting(w.folder); dir != watched; dir = nearestExisting(w.folder) {
		_ = w.Add(dir)
		watched = dir
	}
	for _, dir := range w.WatchList() {
		if len(dir) < len(watched) {
			_ = w.Remove(dir)
		}
	}
}

func nearestExisting(path string) string {
	if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
		return path
	}
	return nearestExisting(filepath.Dir(path))
}

func (l *Library) watch(folder string) (*folderWatcher, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.watcher; old != nil && old.folder == folder {
		return old, nil
	} else if old != nil {
		_ = old.Close()
	}
	l.watcher = nil
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	l.watcher = &folderWatcher{watcher, folder}
	go func() {
		for open := true; open; {
			var event fsnotify.Event
			select {
			case event, open = <-watcher.Events:
			case _, open = <-watcher.Errors: // events were lost, so read again
			}
			if !event.Has(fsnotify.Write|fsnotify.Chmod) || strings.Contains(event.Name, ".flow.") || strings.HasSuffix(event.Name, eval.Suffix) {
				l.data.Events.Changed(events.Flows)
			}
		}
	}()
	return l.watcher, nil
}

// Close stops following the folder.
func (l *Library) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.watcher != nil {
		_ = l.watcher.Close()
	}
}
