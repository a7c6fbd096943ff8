package mask

import (
	"errors"
	"time"

	"patchbay/backend/reject"
)

// givenSecret is a secret that this process has masked under a server's name.
type givenSecret struct {
	*known
	since time.Time
}

// noteGiven keeps the first time, since a removed server's texts are masked again under the name that it had.
func (s *Server) noteGiven(tag string, entry *known) {
	earlier, given := s.given.Get(tag)
	if !given {
		earlier.since = time.Now()
	}
	if earlier.known != entry {
		s.given.Add(tag, givenSecret{known: entry, since: earlier.since})
	}
}

// isOfRemoved reports whether a removed server of this name had a tag, and this server has not.
func (s *Server) isOfRemoved(tag string) (bool, error) {
	servers := s.keeper.store.Servers
	isReused, err := servers.EverRemoved(s.name)
	if err != nil || !isReused {
		return false, err
	}
	// The record comes first: an export may be the first in this process to mask an old call's secret.
	usedAt, err := s.keeper.store.Secrets.LastUsed(s.name, tag)
	if err == nil {
		return servers.RemovedSince(s.name, usedAt)
	}
	if !errors.Is(err, reject.ErrNotFound) {
		return false, err
	}
	if entry, given := s.given.Peek(tag); given {
		return servers.RemovedSince(s.name, entry.since)
	}
	return false, nil
}

// PassTo follows a rename: what this name was given, the other has now, in place of its own.
func (s *Server) PassTo(renamed *Server) {
	renamed.given.Purge()
	for _, tag := range s.given.Keys() {
		if entry, given := s.given.Peek(tag); given {
			renamed.noteGiven(tag, entry.known)
		}
	}
	s.given.Purge()
}
