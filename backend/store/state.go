package store

import (
	"errors"

	"patchbay/backend/reject"
	"patchbay/backend/vault"
)

// Keys returns the descriptions of the sealing keys, oldest first.
func (s *Secrets) Keys() ([]vault.Key, error) {
	return all(s.reader, func(source scanner) (key vault.Key, err error) {
		err = source.Scan(&key.ID, &key.Check)
		return key, err
	}, "SELECT id, check_value FROM keys ORDER BY rowid")
}

// AddKey records a sealing key, unless it would be the store's second from a
// passphrase. Two processes that race to the keyring each add their own.
func (s *Secrets) AddKey(key vault.Key) error {
	return s.exec("INSERT INTO keys SELECT ?1, ?2 WHERE ?2 IS NULL OR NOT EXISTS (SELECT 1 FROM keys WHERE check_value IS NOT NULL)", key.ID, key.Check)
}

// Draft is unsent input.
type Draft struct {
	Value  []byte
	Sealed bool
}

// Draft returns a draft; an empty one when there is none.
func (s *Servers) Draft(server, key string) (draft Draft, err error) {
	err = row(s.reader, "SELECT value, sealed FROM drafts WHERE server = ? AND key = ?", server, key).Scan(&draft.Value, &draft.Sealed)
	return draft, unlessMissing(err)
}

// DraftKeys returns the keys of a server's drafts.
func (s *Servers) DraftKeys(server string) ([]string, error) {
	return all(s.reader, column[string], "SELECT key FROM drafts WHERE server = ?", server)
}

// SaveDraft replaces a draft.
func (s *Servers) SaveDraft(server, key string, draft Draft) error {
	return s.exec("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, coalesce(?, x''))", server, key, draft.Sealed, draft.Value)
}

// RemoveDraft removes one, if it is there.
func (s *Servers) RemoveDraft(server, key string) error {
	return s.exec("DELETE FROM drafts WHERE server = ? AND key = ?", server, key)
}

// Setting returns a setting; "" when it was never saved.
func (s *Store) Setting(key string) (string, error) { return s.setting(key) }

func (f *folder) setting(key string) (string, error) { return settingIn(f.reader, key) }

func settingIn(db querier, key string) (string, error) {
	value, err := column[string](row(db, "SELECT value FROM settings WHERE key = ?", key))
	return value, unlessMissing(err)
}

// SaveSetting replaces a setting.
func (s *Store) SaveSetting(key, value string) error {
	return s.exec("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, value)
}

// ClaimSetting saves a setting unless it has a value, and returns the value that it has.
func (s *Store) ClaimSetting(key, value string) (string, error) {
	if held, err := s.setting(key); held != "" || err != nil {
		return held, err
	}
	if err := s.exec("INSERT OR IGNORE INTO settings VALUES (?, ?)", key, value); err != nil {
		return "", err
	}
	return s.setting(key)
}

func unlessMissing(err error) error {
	if errors.Is(found(err), reject.ErrNotFound) {
		return nil
	}
	return err
}
