//go:build unix

package watch

import (
	"context"
	"path/filepath"
	"testing"
	"time"
)

func TestWritesThatFollowTheWorkDoNotLoopForEver(t *testing.T) {
	root := folder(t, "state.js")
	w := start(t, Plan{Paths: []string{root}})
	for range mostEchoes {
		w.work.Begin()()
		write(t, root, "state.js")
		sees(t, w, filepath.Join(root, "state.js"))
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	passedOver := false
	w.OnOutput = func([]string) { passedOver = true; cancel() }
	w.work.Begin()()
	write(t, root, "state.js")
	if changed := w.Next(ctx); changed != nil || !passedOver {
		t.Fatalf("changed: %q, passed over: %t", changed, passedOver)
	}

	w.work.all.mu.Lock()
	w.work.all.ended = w.work.all.ended.Add(-echoTime) // as after a pause
	w.work.all.mu.Unlock()
	write(t, root, "state.js")
	sees(t, w, filepath.Join(root, "state.js"))
}
