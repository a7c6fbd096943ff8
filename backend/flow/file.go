package flow

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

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
	if err := replace(path, encoded, mode); err != nil {
		return fmt.Errorf("%s was left as it is, because it could not be saved: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func replace(path string, content []byte, mode fs.FileMode) error {
	const temporaryName = ".patchbay-save-*.tmp"
	dir := filepath.Dir(path)
	// Those of killed processes would otherwise end up in the user's commits.
	leftovers, _ := fs.Glob(os.DirFS(dir), temporaryName)
	for _, name := range leftovers {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
	temporary, err := os.CreateTemp(dir, temporaryName)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(content)
	if err = cmp.Or(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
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
