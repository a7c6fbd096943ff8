package watch

import (
	"os"
	"path/filepath"
	"strings"
)

// DropBytecode removes what Python has cached of the files that were saved.
// Python trusts a cache whose source has the same size and the same time in
// whole seconds, so it would miss a second save within one. Call it between
// stopping a server and starting it, when nothing can write a cache again.
func (w *Watcher) DropBytecode() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path := range w.saved {
		module, isPython := strings.CutSuffix(filepath.Base(path), ".py")
		if !isPython {
			continue
		}
		folder := filepath.Join(filepath.Dir(path), "__pycache__")
		caches, _ := os.ReadDir(folder) // there may be none
		for _, cache := range caches {
			if strings.HasPrefix(cache.Name(), module+".") && filepath.Ext(cache.Name()) == ".pyc" {
				_ = os.Remove(filepath.Join(folder, cache.Name())) // one that is not ours to remove was not written by our server
			}
		}
	}
}
