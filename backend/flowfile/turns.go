package flowfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"patchbay/backend/eval"
	"patchbay/backend/flow"
	"patchbay/backend/platform"
	"patchbay/backend/textfile"
)

const turnsHeading = "# A model's turns in the evals of the flow beside this file. `patchbay run --model NAME --record` writes it.\n"

// TurnsPath returns the file that holds a flow's recorded turns.
func TurnsPath(flowPath string) string {
	return strings.TrimSuffix(strings.TrimSuffix(flowPath, filepath.Ext(flowPath)), ".flow") + eval.Suffix
}

// ReadTurns reads a file of recorded turns.
func ReadTurns(path string) (*eval.Recording, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if strings.Contains(text, "\n<<<<<<< ") {
		return nil, fmt.Errorf("%s has a merge conflict", platform.Nearby(path))
	}
	var recording *eval.Recording
	if text, err = textfile.YAML(text); err == nil {
		recording, err = eval.ParseRecording(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read as recorded turns: %w", platform.Nearby(path), err)
	}
	return recording, nil
}

// LockTurns keeps the other programs of this data folder from changing any recorded turns until unlock.
func (l *Library) LockTurns() (unlock func()) {
	lock := flock.New(filepath.Join(l.data.Path, "turns.lock"), flock.SetPermissions(0o600))
	_ = lock.Lock() // without it, only two writes at one instant can meet
	return func() { _ = lock.Unlock() }
}

// WriteTurns replaces the file, which is never seen half written. With no cases, it removes it.
func WriteTurns(path string, recording *eval.Recording) error {
	if len(recording.Cases) > 0 {
		return platform.Replace(path, 0o644, []byte(turnsHeading+flow.YAML(recording.JSON())))
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
