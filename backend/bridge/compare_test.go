package bridge

import (
	"os"
	"path/filepath"
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/platform"
)

func TestARecordingGoesOutAsItCameIn(t *testing.T) {
	recorded := `{"type":"recording","version":1,"patchbay":"` + platform.Version() + `"}
{"type":"call","id":1,"server":"s","source":"recording","method":"ping","name":"","arguments":"","outcome":"ok","startedAt":"2026-01-01T00:00:00Z","durationUs":5}
{"type":"frame","call":1,"at":"2026-01-01T00:00:00Z","direction":"in","kind":"result","reply":"result","body":"{\"id\":1, \"result\":{\"n\":1.0}}"}
`
	c, err := core.Open(core.Options{Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	path := filepath.Join(t.TempDir(), "recording.jsonl")
	if err := os.WriteFile(path, []byte(recorded), 0o600); err != nil {
		t.Fatal(err)
	}
	api := New(t.Context(), c, nil)
	if _, err := api.ExportRecording("", path); err == nil {
		t.Fatal("an empty history was exported")
	}
	if count, err := api.OpenRecording(path); count != 1 || err != nil {
		t.Fatalf("after a failed export over the file, opened %d calls: %v", count, err)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	count, err := api.ExportRecording("s", path)
	if written, _ := os.ReadFile(path); count != 1 || err != nil || string(written) != recorded {
		t.Errorf("exported %d calls, %v:\n%s", count, err, written)
	}
}
