package datafolder_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/events"
	"patchbay/backend/mcptest"
)

func TestAnotherProcessesWorkShows(t *testing.T) {
	window := Open(t).Add(Stdio("s", mcptest.Options{}))
	pid := window.PID("s", "pid")
	var mu sync.Mutex
	var heard []events.Event
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() {
		window.Follow(ctx, func(batch events.Batch) {
			mu.Lock()
			defer mu.Unlock()
			heard = append(heard, batch.Events...)
		})
	})
	defer watching.Wait()
	defer stop()
	told := func() bool {
		mu.Lock()
		defer mu.Unlock()
		seen := slices.Contains(heard, events.Event{Topic: events.Calls})
		heard = nil
		return seen
	}
	Eventually(t, "the window is watching", told)

	terminal := Open(t, At(window.Home))
	id := terminal.Call("s", "echo", `{"from":"terminal"}`).ID
	Eventually(t, "the window is told", told)
	Equal(t, TextOf(t, Must(window.Pool.Call(id))(t)), `{"from":"terminal"}`)
	Equal(t, Gone(pid), false)
	Must(terminal.Roster.Remove(t.Context(), "s"))(t)
	Eventually(t, "the window has ended the removed server", func() bool { return Gone(pid) })
}

func TestTheDataFolderIsOwnerOnly(t *testing.T) {
	b := Open(t, At(filepath.Join(t.TempDir(), "new folder?#"))).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "blob", `{"bytes":100000}`)
	files := 0
	Check(t, filepath.Walk(b.Home, func(path string, info os.FileInfo, err error) error {
		if files++; err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", strings.TrimPrefix(path, b.Home), info.Mode())
		}
		return err
	}))
	Equal(t, files, 8)
}
