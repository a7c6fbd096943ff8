package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

const (
	bodiesDir = "bodies"
	// Past this size a file is faster than a row.
	largeBody = 64 << 10
	// Past this size a list is worth a file, which all its repeats share.
	largeList = 2 << 10
)

var errBodyDamaged = errors.New("a stored body is damaged")

// A body's file is named by its content, so the list that a server repeats on
// every connection is kept once. Files are written and removed only inside a
// write transaction, which keeps other processes from racing on them.

func (f *folder) bodyPath(name string) string {
	return filepath.Join(f.dir, bodiesDir, filepath.Base(name))
}

// placeBody returns a frame's file and body columns, of which one holds it.
func (f *folder) placeBody(frame wire.Frame) (file sql.NullString, inRow string, err error) {
	mostInRow := largeBody
	if frame.Kind == wire.Result && slices.Contains(introducing, frame.Method) {
		mostInRow = largeList
	}
	if len(frame.Body) <= mostInRow {
		return file, frame.Body, nil
	}
	name, err := f.writeBody(frame.Body)
	return sql.NullString{String: name, Valid: true}, "", err
}

func (f *folder) writeBody(body string) (name string, err error) {
	name = digest(body)
	path := f.bodyPath(name)
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(body)) {
		return name, nil
	}
	// A killed writer leaves only this file torn, and the next one reuses it.
	partial := f.bodyPath("partial")
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(body)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(partial)
		return "", err
	}
	return name, os.Rename(partial, path)
}

func (f *folder) readBody(name string, size int) (string, error) {
	file, err := os.Open(f.bodyPath(name))
	if err != nil {
		return "", fmt.Errorf("a stored body is gone: %w", err)
	}
	defer func() { _ = file.Close() }()
	var body strings.Builder
	body.Grow(size)
	if _, err = io.Copy(&body, file); err == nil && body.Len() != size {
		return "", fmt.Errorf("%w: %s has %d of its %d bytes", errBodyDamaged, file.Name(), body.Len(), size)
	}
	return body.String(), err
}

// deleteFrames removes the frames that match, and the files that only they named.
func (f *folder) deleteFrames(tx transaction, where string, args ...any) error {
	files, err := all(tx, column[sql.NullString], "DELETE FROM frames WHERE "+where+" RETURNING file", args...)
	for _, file := range files {
		if !file.Valid {
			continue
		}
		if used, err := column[bool](row(tx, "SELECT EXISTS (SELECT 1 FROM frames WHERE file = ?)", file.String)); err == nil && !used {
			_ = os.Remove(f.bodyPath(file.String)) // at worst it takes up room
		}
	}
	return err
}

func digest(texts ...string) string {
	hash := sha256.New()
	buffer := make([]byte, 32<<10) // []byte(text) would double a large body
	for _, text := range texts {
		for text != "" {
			n := copy(buffer, text)
			hash.Write(buffer[:n])
			text = text[n:]
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}
