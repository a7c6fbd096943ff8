package store

import (
	"errors"
)

// Removed holds the rows that went with a server.
type Removed struct {
	id            int64 // its place among the servers
	name          string
	definition    string
	sealed        []byte
	sealedPrints  []byte
	unapproved    bool
	discoverHarms bool
	watch         string
	lists         []listRow
	earlier       []earlierRow
}

type listRow struct{ kind, digest, warnings, entries string }

type earlierRow struct {
	kind, entries string
	replacedAt    int64
}

func scanListRow(source scanner) (list listRow, err error) {
	err = source.Scan(&list.kind, &list.digest, &list.warnings, &list.entries)
	return list, err
}

func scanEarlierRow(source scanner) (list earlierRow, err error) {
	err = source.Scan(&list.kind, &list.replacedAt, &list.entries)
	return list, err
}

// Remove forgets a server, with its cached and earlier lists. Its history stays.
func (s *Servers) Remove(name string) (Removed, error) {
	r := Removed{name: name}
	err := s.write(func(tx transaction) error {
		server := row(tx, "DELETE FROM servers WHERE name = ? RETURNING id, definition, sealed, sealed_prints, unapproved, probe_harms, watch", name)
		err := server.Scan(&r.id, &r.definition, &r.sealed, &r.sealedPrints, &r.unapproved, &r.discoverHarms, &r.watch)
		if err != nil {
			return found(err)
		}
		r.lists, err = all(tx, scanListRow, "DELETE FROM lists WHERE server = ? RETURNING kind, digest, warnings, entries", name)
		if err != nil {
			return err
		}
		r.earlier, err = all(tx, scanEarlierRow, "DELETE FROM earlier_lists WHERE server = ? RETURNING kind, replaced_at, entries", name)
		return err
	})
	return r, err
}

// Restore puts back all that Remove took. The server goes last if another has taken its place.
func (s *Servers) Restore(r Removed) error {
	return s.write(func(tx transaction) error {
		if err := checkNameFree(tx, r.name, ""); err != nil {
			return err
		}
		err := execIn(tx, `INSERT INTO servers (id, name, definition, sealed, sealed_prints, unapproved, probe_harms, watch)
			VALUES ((SELECT ?1 WHERE ?1 NOT IN (SELECT id FROM servers)), ?2, ?3, ?4, ?5, ?6, ?7, ?8)`,
			r.id, r.name, r.definition, r.sealed, r.sealedPrints, r.unapproved, r.discoverHarms, r.watch)
		for _, list := range r.lists {
			err = errors.Join(err, execIn(tx, "INSERT INTO lists VALUES (?, ?, ?, ?, ?)", r.name, list.kind, list.digest, list.warnings, list.entries))
		}
		for _, list := range r.earlier {
			err = errors.Join(err, execIn(tx, "INSERT INTO earlier_lists VALUES (?, ?, ?, ?)", r.name, list.kind, list.replacedAt, list.entries))
		}
		return err
	})
}
