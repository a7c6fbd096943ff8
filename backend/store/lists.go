package store

import (
	"encoding/json"
)

// List is the cached copy of what a saved server listed.
type List struct {
	Entries  string // a JSON array
	Warnings []string
}

// SaveList caches a list, unless it is unchanged or its server is not saved.
// It returns the entries that it replaced, if any.
func (s *Servers) SaveList(server, kind string, list List) (replaced string, err error) {
	warnings, err := json.Marshal(list.Warnings)
	if err != nil {
		return "", err
	}
	sum := digest(list.Entries, string(warnings))
	unchanged, err := column[bool](row(s.reader, "SELECT count(*) FROM lists WHERE server = ? AND kind = ? AND digest = ?", server, kind, sum))
	if err != nil || unchanged {
		return "", err
	}
	err = s.write(func(tx transaction) (err error) {
		if replaced, err = column[string](row(tx, "SELECT entries FROM lists WHERE server = ? AND kind = ?", server, kind)); unlessMissing(err) != nil {
			return err
		}
		return execIn(tx, "INSERT OR REPLACE INTO lists SELECT name, ?, ?, ?, ? FROM servers WHERE name = ?", kind, sum, string(warnings), list.Entries, server)
	})
	return replaced, err
}

// List returns a cached list.
func (s *Servers) List(server, kind string) (list List, err error) {
	var warnings []byte
	if err := row(s.reader, "SELECT entries, warnings FROM lists WHERE server = ? AND kind = ?", server, kind).Scan(&list.Entries, &warnings); err != nil {
		return list, found(err)
	}
	return list, json.Unmarshal(warnings, &list.Warnings)
}

// ListsDigest changes whenever one of a server's cached lists does.
func (s *Servers) ListsDigest(server string) (string, error) {
	return column[string](row(s.reader, "SELECT coalesce(group_concat(substr(digest, 1, 12), '' ORDER BY kind), '') FROM lists WHERE server = ?", server))
}
