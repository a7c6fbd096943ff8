package store

import (
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"patchbay/backend/config"
)

// Removed holds the rows that went with a server.
type Removed struct {
	id            int64 // its place among the servers
	definition    string
	sealed        []byte
	sealedPrints  []byte
	unapproved    bool
	discoverHarms bool
	watch         string
	lists         []listRow
	earlier       []earlierRow
	drafts        []draftRow // copies, since a new server of its name takes or deletes those that stay
	marks         []markRow  // copies too

	removedAt, removedBefore string // the setting of its name's last removal, since and until this one
}

// removalKey names the setting that parts the calls under a name into a removed server's and its successor's.
func removalKey(name string) string { return "removed-at/" + name }

// RemovedSince reports whether the server that had calls under a name at some time has been removed.
func (s *Servers) RemovedSince(name string, since time.Time) (bool, error) {
	return column[bool](row(s.reader, "SELECT count(*) FROM settings WHERE key = ? AND CAST(value AS INTEGER) >= ?", removalKey(name), since.UnixMicro()))
}

// EverRemoved reports whether a server of this name has been removed, and not brought back.
func (s *Servers) EverRemoved(name string) (bool, error) {
	return s.RemovedSince(name, time.UnixMicro(1))
}

func (r *Removed) noteTime(tx transaction, name string) (err error) {
	r.removedAt = strconv.FormatInt(time.Now().UnixMicro(), 10)
	r.removedBefore, err = column[string](row(tx, "SELECT coalesce(max(value), '0') FROM settings WHERE key = ?", removalKey(name)))
	return errors.Join(err, execIn(tx, "INSERT OR REPLACE INTO settings VALUES (?, ?)", removalKey(name), r.removedAt))
}

type draftRow struct {
	key string
	Draft
}

func scanDraftRow(source scanner) (draft draftRow, err error) {
	err = source.Scan(&draft.key, &draft.Sealed, &draft.Value)
	return draft, err
}

type markRow struct{ tool, name, mark string }

func scanMarkRow(source scanner) (mark markRow, err error) {
	err = source.Scan(&mark.tool, &mark.name, &mark.mark)
	return mark, err
}

// IsLastUnder reports whether what is filed under a name was last this removed server's.
func (s *Servers) IsLastUnder(name string, r Removed) bool {
	removedAt, _ := s.setting(removalKey(name)) // in doubt it is not
	return removedAt == r.removedAt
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
	var r Removed
	err := s.write(func(tx transaction) error {
		server := row(tx, "DELETE FROM servers WHERE name = ? RETURNING id, definition, sealed, sealed_prints, unapproved, probe_harms, watch", name)
		err := server.Scan(&r.id, &r.definition, &r.sealed, &r.sealedPrints, &r.unapproved, &r.discoverHarms, &r.watch)
		if err != nil {
			return found(err)
		}
		if err := r.noteTime(tx, name); err != nil {
			return err
		}
		r.marks, err = all(tx, scanMarkRow, "SELECT tool, name, mark FROM marks WHERE server = ?", name)
		if err != nil {
			return err
		}
		r.lists, err = all(tx, scanListRow, "DELETE FROM lists WHERE server = ? RETURNING kind, digest, warnings, entries", name)
		if err != nil {
			return err
		}
		r.drafts, err = all(tx, scanDraftRow, "SELECT key, sealed, value FROM drafts WHERE server = ?", name)
		if err != nil {
			return err
		}
		r.earlier, err = all(tx, scanEarlierRow, "DELETE FROM earlier_lists WHERE server = ? RETURNING kind, replaced_at, entries", name)
		return err
	})
	return r, err
}

// Restore puts back all that Remove took under a name, together with what was set aside, if anything was.
// The server goes last if another has taken its place.
func (s *Servers) Restore(r Removed, name, setAsideAs string) error {
	var server config.Server
	if err := json.Unmarshal([]byte(r.definition), &server); err != nil {
		return err
	}
	server.Name = name
	definition, err := json.Marshal(server.Clone())
	if err != nil {
		return err
	}
	return s.write(func(tx transaction) error {
		if err := checkNameFree(tx, name, ""); err != nil {
			return err
		}
		err := execIn(tx, `INSERT INTO servers (id, name, definition, sealed, sealed_prints, unapproved, probe_harms, watch)
			VALUES ((SELECT ?1 WHERE ?1 NOT IN (SELECT id FROM servers)), ?2, ?3, ?4, ?5, ?6, ?7, ?8)`,
			r.id, name, string(definition), r.sealed, r.sealedPrints, r.unapproved, r.discoverHarms, r.watch)
		if setAsideAs != "" && setAsideAs != name {
			err = errors.Join(err, relabel(tx, setAsideAs, name))
		}
		err = errors.Join(err, execIn(tx, "UPDATE settings SET value = ? WHERE key = ? AND value = ?", r.removedBefore, removalKey(name), r.removedAt))
		for _, draft := range r.drafts {
			err = errors.Join(err, execIn(tx, "INSERT OR IGNORE INTO drafts VALUES (?, ?, ?, coalesce(?, x''))", name, draft.key, draft.Sealed, draft.Value))
		}
		for _, mark := range r.marks {
			err = errors.Join(err, execIn(tx, "INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", name, mark.tool, mark.name, mark.mark))
		}
		for _, list := range r.lists {
			err = errors.Join(err, execIn(tx, "INSERT INTO lists VALUES (?, ?, ?, ?, ?)", name, list.kind, list.digest, list.warnings, list.entries))
		}
		for _, list := range r.earlier {
			err = errors.Join(err, execIn(tx, "INSERT INTO earlier_lists VALUES (?, ?, ?, ?)", name, list.kind, list.replacedAt, list.entries))
		}
		return err
	})
}
