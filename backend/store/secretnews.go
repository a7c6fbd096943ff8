package store

import (
	"database/sql"
	"errors"
)

// SecretsVersion changes whenever any process has stored a secret, a server or a sign-in.
func (s *Store) SecretsVersion() (string, error) { return s.Setting("secrets version") }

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
	Next      Place
}

// OthersSecrets returns the latest secrets to hunt that other processes have stored: at
// most so many of calls, and as many of frames outside calls.
func (s *Store) OthersSecrets(since Place, most int) (news News, err error) {
	next := &news.Next
	err = row(s.reader, `SELECT coalesce((SELECT min(id) FROM calls INDEXED BY calls_unfinished WHERE owner IS NOT NULL), (SELECT max(id) FROM calls), 1),
		coalesce((SELECT max(id) FROM frames), 0), coalesce((SELECT value FROM settings WHERE key = 'history revision'), '')`,
	).Scan(&next.call, &next.frame, &next.revision)
	if err != nil {
		return news, err
	}
	news.FromStart = since == Place{} || since.revision != next.revision
	if news.FromStart {
		since = Place{call: 1}
	}
	const others = "SELECT tag, label, name, sealed, hunted, prints FROM secrets WHERE hunted AND writer != ? AND "
	ofCalls, errCalls := all(s.reader, scanSecret, others+"call_id >= ? ORDER BY call_id DESC LIMIT ?", s.writerID, since.call, most)
	ofFrames, errFrames := all(s.reader, scanSecret, others+"call_id = 0 AND frame_id > ? ORDER BY frame_id DESC LIMIT ?", s.writerID, since.frame, most)
	news.Secrets = append(ofCalls, ofFrames...)
	return news, errors.Join(errCalls, errFrames)
}

// StopHunting has no process look for the secrets with some tags any more. Where they are hidden, they stay so.
func (s *Store) StopHunting(tags []string) error {
	return s.write(func(tx *sql.Tx) error {
		err := execIn(tx, "UPDATE secrets SET hunted = 0 WHERE tag IN (SELECT value FROM json_each(?))", jsonList(tags))
		return errors.Join(err, revise(tx), announceSecrets(tx))
	})
}
