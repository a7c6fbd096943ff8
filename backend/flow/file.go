package flow

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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

// Find returns the flow files at or below a path, in order. A file that is
// named is taken whatever it is called. entered, if any, sees each folder.
func Find(root string, entered func(dir string)) (paths []string, err error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{root}, err
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.IsDir() && entered != nil:
			entered(filepath.Join(root, path))
		case !entry.IsDir() && (strings.HasSuffix(path, Suffix) || strings.HasSuffix(path, ".flow.yml")):
			paths = append(paths, filepath.Join(root, path))
		}
		return nil
	})
	return paths, err
}
