package store

import (
	"database/sql"
	"time"
)

// KeepEarlierList keeps the entries that a list had before it changed. If some
// are kept already, those stay, and only the time of the change is noted.
func (s *Servers) KeepEarlierList(server, kind, entries string) error {
	return s.exec(`INSERT INTO earlier_lists SELECT name, ?, ?, ? FROM servers WHERE name = ?
		ON CONFLICT DO UPDATE SET replaced_at = excluded.replaced_at`, kind, time.Now().UnixMicro(), entries, server)
}

// EarlierList returns what KeepEarlierList kept, or "".
func (s *Servers) EarlierList(server, kind string) (string, error) {
	entries, err := column[string](row(s.reader, "SELECT entries FROM earlier_lists WHERE server = ? AND kind = ?", server, kind))
	return entries, unlessMissing(err)
}

// ListsChangedAt returns when an earlier list was last kept; zero when there is none.
func (s *Servers) ListsChangedAt(server string) (time.Time, error) {
	at, err := column[sql.NullInt64](row(s.reader, "SELECT max(replaced_at) FROM earlier_lists WHERE server = ?", server))
	if !at.Valid {
		return time.Time{}, err
	}
	return time.UnixMicro(at.Int64), err
}

// ForgetEarlierLists drops a server's earlier lists.
func (s *Servers) ForgetEarlierLists(server string) error {
	return s.exec("DELETE FROM earlier_lists WHERE server = ?", server)
}
