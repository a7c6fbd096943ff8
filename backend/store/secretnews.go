package store

import (
	"errors"
	"math"
	"slices"
)

// Version changes whenever any process has stored a secret, a server or a sign-in.
func (s *Secrets) Version() (string, error) {
	db, done := s.glance()
	defer done()
	return settingIn(db, "secrets version")
}

func announceSecrets(db querier) error {
	return execIn(db, "UPDATE settings SET value = value + 1 WHERE key = 'secrets version'")
}

// Place is where a reader of the history's secrets goes on. The zero value is the start.
type Place struct {
	call     int64 // the first that may still get a secret
	frame    int64 // the last that was read
	revision string
}

// News is the secrets that have come since some place.
type News struct {
	Secrets   []Secret // the latest first
	FromStart bool     // they replace what was read before
	Released  []Secret // from the start only: tags and names
	Next      Place
}

// OfOthers returns the latest secrets to hunt that other processes have stored: at
// most so many of calls, and as many of frames outside calls.
func (s *Secrets) OfOthers(since Place, most int) (news News, err error) {
	next := &news.Next
	err = row(s.reader, `SELECT coalesce((SELECT min(id) FROM calls INDEXED BY calls_unfinished WHERE owner IS NOT NULL), (SELECT max(id) FROM calls), 1),
		coalesce((SELECT max(id) FROM frames), 0), coalesce((SELECT value FROM settings WHERE key = 'history revision'), '')`,
	).Scan(&next.call, &next.frame, &next.revision)
	if err != nil {
		return news, err
	}
	news.FromStart = since == Place{} || since.revision != next.revision
	skipped := int64(s.writerID)
	if news.FromStart {
		skipped = math.MaxInt64 // one of our own may be hunted again
		since = Place{call: 1}
		if news.Released, err = s.released(); err != nil {
			return news, err
		}
	}
	const others = "SELECT tag, label, name, sealed, hunted, prints, sealed_prints FROM secrets WHERE " + isHunted + " AND writer != ? AND "
	ofCalls, errCalls := all(s.reader, scanSecret, others+"call_id >= ? ORDER BY call_id DESC LIMIT ?", skipped, since.call, most)
	ofFrames, errFrames := all(s.reader, scanSecret, others+"call_id = 0 AND frame_id > ? ORDER BY frame_id DESC LIMIT ?", skipped, since.frame, most)
	news.Secrets = slices.Concat(ofCalls, ofFrames)
	return news, errors.Join(errCalls, errFrames)
}

func (s *Secrets) released() ([]Secret, error) {
	return all(s.reader, func(source scanner) (secret Secret, err error) {
		err = source.Scan(&secret.Tag, &secret.Name)
		return secret, err
	}, "SELECT tag, name FROM released")
}

// hiddenUnder picks the secrets that some calls, ?2, hide under a name, ?1.
const hiddenUnder = " FROM secrets WHERE name = ?1 COLLATE NOCASE AND call_id IN (SELECT value FROM json_each(?2))"

// Release has no process look for what some of a tool's calls hide under a name. Where it is hidden, it stays so.
// Unless it adds, this replaces what was released for that tool and name.
func (s *Secrets) Release(server, tool, name string, calls []int64, adds bool) error {
	return s.changeReleased(func(tx transaction) error {
		return errors.Join(
			execIn(tx, "DELETE FROM released WHERE server = ? AND tool = ? AND name = ? AND NOT ?", server, tool, name, adds),
			execIn(tx, "INSERT OR IGNORE INTO released SELECT tag, name, ?3, ?4"+hiddenUnder, name, idList(calls), server, tool))
	})
}

// ReleaseSettings is Release for the values that some of a server's settings have had.
func (s *Secrets) ReleaseSettings(server string, names []string) error {
	return s.changeReleased(func(tx transaction) error {
		return execIn(tx, `INSERT OR IGNORE INTO released SELECT tag, name, server, '' FROM secrets JOIN frames ON frames.id = frame_id
			WHERE secrets.call_id = 0 AND server = ? AND name IN (SELECT value FROM json_each(?))`, server, jsonList(names))
	})
}

// HuntAgain undoes Release for what some calls hide under a name.
func (s *Secrets) HuntAgain(name string, calls []int64) error {
	return s.changeReleased(func(tx transaction) error {
		return execIn(tx, "DELETE FROM released WHERE (tag, name) IN (SELECT tag, name"+hiddenUnder+")", name, idList(calls))
	})
}

func (s *Secrets) changeReleased(change func(transaction) error) error {
	return s.write(func(tx transaction) error { return errors.Join(change(tx), revise(tx), announceSecrets(tx)) })
}
