package workspace

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settling outlasts the several writes of one save.
const settling = 50 * time.Millisecond

// follower hears of changes to some files, and to what is in them if they are folders.
type follower struct {
	*fsnotify.Watcher
	paths []string
}

// follow has the project read again whenever one of these changes. The caller holds mu.
func (w *Workspace) follow(paths []string) {
	if w.follower != nil && !slices.Equal(w.follower.paths, paths) {
		_ = w.follower.Close()
		w.follower = nil
	}
	if paths == nil {
		return
	}
	if w.follower == nil {
		watcher, err := fsnotify.NewWatcher()
		if err != nil {
			return // a test and an approval read the files again themselves
		}
		w.follower = &follower{watcher, paths}
		go w.follower.run(w.Reload)
		time.AfterFunc(settling, w.Reload) // a file may have been saved before the watcher began
	}
	// An editor replaces a file, so its folder is what lasts. One that is missing is added once the folder above says that it is back.
	for _, path := range paths {
		for _, folder := range []string{filepath.Dir(filepath.Dir(path)), filepath.Dir(path), path} {
			if len(folder) >= len(filepath.Dir(paths[0])) || folder == filepath.Dir(path) {
				_ = w.follower.Add(folder)
			}
		}
	}
}

func (f *follower) run(changed func()) {
	timer := time.AfterFunc(time.Hour, changed)
	timer.Stop()
	defer timer.Stop()
	for {
		select {
		case event, open := <-f.Events:
			if !open {
				return
			}
			if event.Op != fsnotify.Chmod && slices.ContainsFunc(f.paths, func(path string) bool {
				return path == event.Name || path == filepath.Dir(event.Name) || filepath.Dir(path) == event.Name
			}) {
				timer.Reset(settling)
			}
		case _, open := <-f.Errors: // events were lost
			if !open {
				return
			}
			timer.Reset(settling)
		}
	}
}
