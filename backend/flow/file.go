package flow

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"patchbay/backend/textfile"
)

// ErrChanged refuses to save over an edit that was made elsewhere.
var ErrChanged = errors.New("the file has changed since it was read, so nothing was saved")

// Save replaces a file that still holds before, or with no before makes a new
// one. The file keeps its encoding and mode, and is never seen half written.
func Save(path, before, after string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o644)
	earlier, err := os.ReadFile(path)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if now, err := textfile.Decode(bytes.NewReader(earlier)); err != nil || now != before {
		return fmt.Errorf("%s: %w", path, ErrChanged)
	}
	if mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only", path)
	}
	encoded, err := textfile.EncodeLike(earlier, after)
	if err != nil || after == before {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".patchbay-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(encoded)
	if err = errors.Join(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
