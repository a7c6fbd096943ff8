package store

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Grants are kept by a digest of their server's URL, which may hold a key.

// StoredGrant is one sign-in.
type StoredGrant struct {
	Sealed       []byte
	SealedPrints []byte // find its tokens while the key is locked
}

// Grants returns every sign-in.
func (s *Secrets) Grants() ([]StoredGrant, error) {
	return all(s.reader, func(source scanner) (grant StoredGrant, err error) {
		err = source.Scan(&grant.Sealed, &grant.SealedPrints)
		return grant, err
	}, "SELECT sealed, sealed_prints FROM grants")
}

// SetGrantPrints stores the fingerprints of a grant, unless it has been replaced.
func (s *Secrets) SetGrantPrints(grant StoredGrant) error {
	return s.exec("UPDATE grants SET sealed_prints = ? WHERE sealed = ?", grant.SealedPrints, grant.Sealed)
}

// Grant returns the sealed OAuth grant for a URL, or nil.
func (s *Secrets) Grant(url string) ([]byte, error) {
	sealed, err := column[[]byte](row(s.reader, "SELECT sealed FROM grants WHERE url = ?", digest(url)))
	return sealed, unlessMissing(err)
}

// SaveGrant replaces the grant for a URL; an empty one removes it.
func (s *Secrets) SaveGrant(url string, grant StoredGrant) error {
	if grant.Sealed == nil {
		return s.exec("DELETE FROM grants WHERE url = ?", digest(url))
	}
	return s.exec("INSERT OR REPLACE INTO grants VALUES (?, ?, ?)", digest(url), grant.Sealed, grant.SealedPrints)
}

// TakeGrant removes the grant for a URL and returns it, or nil. It waits for a
// renewal under way, which would store the grant again.
func (s *Secrets) TakeGrant(ctx context.Context, url string) ([]byte, error) {
	unlock, err := s.LockGrant(ctx, url)
	if err != nil {
		return nil, err
	}
	defer unlock()
	sealed, err := s.Grant(url)
	if err != nil || sealed == nil {
		return nil, err
	}
	return sealed, s.SaveGrant(url, StoredGrant{})
}

// HasGrantBesides reports whether a grant is stored for any URL but these.
func (s *Secrets) HasGrantBesides(urls ...string) (bool, error) {
	stored, err := all(s.reader, column[string], "SELECT url FROM grants")
	known := map[string]bool{}
	for _, url := range urls {
		known[digest(url)] = true
	}
	return slices.ContainsFunc(stored, func(key string) bool { return !known[key] }), err
}

// LockGrant waits until no other process is changing the grant for a URL.
func (s *Secrets) LockGrant(ctx context.Context, url string) (unlock func(), err error) {
	const locksDir = "locks"
	if err := os.MkdirAll(filepath.Join(s.dir, locksDir), 0o700); err != nil {
		return nil, explain(s.dir, err)
	}
	lock := s.fileLock(filepath.Join(locksDir, digest(url)))
	_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	return func() { _ = lock.Unlock() }, explain(s.dir, err)
}
