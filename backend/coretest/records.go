package coretest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"patchbay/backend/mcptest"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Log returns a server's frames, a line each.
func (b *Bench) Log(server string) string {
	b.T.Helper()
	rows, _, err := b.History.FrameRows(store.FrameFilter{Server: server, Count: 100_000})
	Check(b.T, err)
	var lines strings.Builder
	for _, row := range rows {
		lines.WriteString(string(row.Direction) + " " + string(row.Kind) + " " + row.Method + " " + row.Summary + "\n")
	}
	return lines.String()
}

// Logs waits until a server's log has every part.
func (b *Bench) Logs(server string, parts ...string) {
	b.T.Helper()
	for _, part := range parts {
		Eventually(b.T, "the log has "+part, func() bool { return strings.Contains(b.Log(server), part) })
	}
}

// NowhereStored fails if any file of the data folder holds one of the texts.
func (b *Bench) NowhereStored(texts ...string) {
	b.T.Helper()
	Check(b.T, filepath.WalkDir(b.Home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		for _, text := range texts {
			if strings.Contains(string(content), text) {
				b.T.Errorf("%s holds %q", entry.Name(), text)
			}
		}
		return err
	}))
}

// KilledInQueue opens a bench on what a killed process has left: the server "s", and a waiting call with this id.
func KilledInQueue(t *testing.T) (b *Bench, id int64) {
	home := t.TempDir()
	killed := Must(store.Open(home))(t)
	id = Must(killed.Calls.Add(wire.Call{Server: "s", Method: wire.CallTool, Name: "echo", Outcome: wire.Queued, StartedAt: time.Now()}, ""))(t)
	Check(t, killed.Close())
	return Open(t, At(home)).Add(Stdio("s", mcptest.Options{})), id
}
