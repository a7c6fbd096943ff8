package flowfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFileThatAnEditorHasJustEmptiedIsReadAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.flow.yaml")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("")
	for _, wait := range []func(){func() { write("version: 1\n") }, func() { t.Error("a file with text was waited for") }} {
		if text, err := readAfterSave(path, wait); text != "version: 1\n" || err != nil {
			t.Errorf("got %q, %v", text, err)
		}
	}
}
