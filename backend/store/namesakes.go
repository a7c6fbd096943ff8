package store

import (
	"errors"
	"fmt"
)

// workTables have what is filed under a server's name, but for its history.
var workTables = []string{"lists", "earlier_lists", "drafts", "marks", "released"}

func refile(tx transaction, from, to string, tables []string) (err error) {
	for _, table := range tables {
		err = errors.Join(err, execIn(tx, "UPDATE OR REPLACE "+table+" SET server = ? WHERE server = ?", to, from))
	}
	return err
}

// relabel gives all that is filed under one server's name another name.
func relabel(tx transaction, from, to string) error {
	return errors.Join(refile(tx, from, to, workTables), refile(tx, from, to, []string{"calls", "frames"}),
		execIn(tx, "DELETE FROM settings WHERE key = ?", removalKey(to)),
		execIn(tx, "UPDATE settings SET key = ? WHERE key = ?", removalKey(to), removalKey(from)))
}

// GenerationKey is the setting that changes whenever a server of a name is removed.
func GenerationKey(name string) string { return "removed/" + name }

// SaveDraftOf is SaveDraft, but does nothing if a server of another generation is saved under the name.
func (s *Servers) SaveDraftOf(server, generation, key string, draft Draft) error {
	return s.exec(`INSERT OR REPLACE INTO drafts SELECT ?1, ?2, ?3, ?4
		WHERE NOT EXISTS (SELECT 1 FROM servers, settings WHERE servers.name = ?1 AND settings.key = ?5 AND settings.value != ?6)`,
		server, key, draft.Sealed, draft.Value, GenerationKey(server), generation)
}

// InUse reports whether a server is saved under a name, or has left history, drafts or marks there.
func (s *Servers) InUse(name string) (bool, error) {
	return column[bool](row(s.reader, `SELECT EXISTS (SELECT 1 FROM servers WHERE name = ?1)
		OR EXISTS (SELECT 1 FROM calls WHERE server = ?1) OR EXISTS (SELECT 1 FROM frames WHERE server = ?1)
		OR EXISTS (SELECT 1 FROM drafts WHERE server = ?1) OR EXISTS (SELECT 1 FROM marks WHERE server = ?1)`, name))
}

// SpareName returns an unused name for a removed server whose own has gone to another.
func (s *Servers) SpareName(name string) (string, error) {
	spare := name + " (old)"
	for n := 2; ; n++ {
		if used, err := s.InUse(spare); err != nil || !used {
			return spare, err
		}
		spare = fmt.Sprintf("%s (old %d)", name, n)
	}
}
