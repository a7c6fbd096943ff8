package flowfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchbay/backend/eval"
	"patchbay/backend/flowfile"
)

func TestRecordedTurnsReadBackWhateverTheModelSaid(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a"+eval.Suffix)
	pieces := rapid.SampledFrom([]string{"a", " ", "\n", "\r\n", "\t", "#", ": ", "- ", "'", `"`, "é😀", "\x1b", "\u2028", "\uFEFF", "null", "1e3", "---", "${{"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "text"), "")
		recording := eval.NewRecording()
		recording.Shown["123456"] = eval.Shown{Instructions: text, Tools: []eval.Tool{{Name: text, Description: text}}}
		recording.Put(&eval.Entry{Prompt: text, Shown: "123456", Trials: []eval.Take{{Turns: []eval.Turn{{Text: text, Calls: []eval.Call{{Args: text}}}}}}})
		if err := flowfile.WriteTurns(path, recording); err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile(path)
		if rapid.Bool().Draw(t, "checked out on Windows") {
			_ = os.WriteFile(path, []byte("\uFEFF"+strings.ReplaceAll(string(written), "\n", "\r\n")), 0o600)
		}
		if read, err := flowfile.ReadTurns(path); err != nil || read.JSON() != recording.JSON() {
			t.Fatalf("%v\n%s", err, written)
		}
	})
}
