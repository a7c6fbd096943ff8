package flow

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"patchbay/backend/platform"
	"patchbay/backend/textfile"
)

// ErrChanged refuses to save over an edit that was made elsewhere.
var ErrChanged = errors.New("the file has changed since it was read, so nothing was saved")

// Save replaces a file that still holds before, or with no before makes a new
// one. The file keeps its encoding and mode, and is never seen half written.
func Save(path, before, after string) error {
	earlier, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if now, err := textfile.Decode(bytes.NewReader(earlier)); err != nil || now != before {
		return fmt.Errorf("%s: %w", path, ErrChanged)
	}
	encoded, err := textfile.EncodeLike(earlier, after)
	if err != nil || after == before {
		return err
	}
	return platform.Replace(path, 0o644, encoded)
}
