package platform

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const temporaryName = ".patchbay-save-*.tmp"

// Replace writes a user's file whole or not at all. A file that is there keeps
// its mode, and a link to one stays a link.
func Replace(path string, newMode fs.FileMode, content []byte) error {
	return ReplaceBy(path, newMode, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// ReplaceBy is Replace for content that is written in pieces.
func ReplaceBy(path string, newMode fs.FileMode, write func(io.Writer) error) error {
	target, mode := path, newMode
	if real, err := filepath.EvalSymlinks(path); err == nil {
		target = real
	}
	if info, err := os.Stat(target); err == nil {
		if mode = info.Mode(); mode&0o200 == 0 || !mode.IsRegular() {
			return fmt.Errorf("%s is read-only, or not a file", path)
		}
	}
	if err := swapIn(target, mode.Perm(), write); err != nil {
		if onFile, ok := errors.AsType[*fs.PathError](err); ok {
			err = onFile.Err // it names the temporary file
		}
		return fmt.Errorf("%s was left as it is, because it could not be saved: %w", path, err)
	}
	return nil
}

func swapIn(path string, mode fs.FileMode, write func(io.Writer) error) error {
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
	buffered := bufio.NewWriter(temporary)
	if err = cmp.Or(write(buffered), buffered.Flush(), temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
