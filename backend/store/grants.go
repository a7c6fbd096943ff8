package store

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Grants are kept by a digest of their server's URL, which may hold a key.

// Grant returns the sealed OAuth grant for a URL, or nil.
func (s *Store) Grant(url string) ([]byte, error) {
	sealed, err := column[[]byte](row(s.writer, "SELECT sealed FROM grants WHERE url = ?", digest(url)))
	return sealed, unlessMissing(err)
}

// SaveGrant replaces the grant for a URL; nil removes it.
func (s *Store) SaveGrant(url string, sealed []byte) error {
	if sealed == nil {
		return s.exec("DELETE FROM grants WHERE url = ?", digest(url))
	}
	return s.exec("INSERT OR REPLACE INTO grants VALUES (?, ?)", digest(url), sealed)
}

// LockGrant waits until no other process is changing the grant for a URL. The
// lock is a file's, so it blocks no other work and dies with its process.
func (s *Store) LockGrant(ctx context.Context, url string) (unlock func(), err error) {
	dir := filepath.Join(s.dir, "locks")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, digest(url)), flock.SetPermissions(0o600))
	_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	return func() { _ = lock.Unlock() }, err
}
