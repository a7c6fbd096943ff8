package store

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"

	"patchbay/backend/config"
)

// ErrNameTaken means that another saved server has the name.
var ErrNameTaken = errors.New("name taken")

// Server is a saved server.
type Server struct {
	Definition    config.Server // with masks in place of hidden values
	Sealed        []byte        // those values; nil when there are none
	SealedPrints  []byte        // find them while the key is locked
	Unapproved    bool          // its command was imported, and nobody has agreed to run it
	DiscoverHarms bool          // `server/discover` silenced or ended it
}

const serverColumns = "name, definition, sealed, sealed_prints, unapproved, probe_harms"

func (s *Servers) scan(source scanner) (server Server, err error) {
	var name, definition string
	if err := source.Scan(&name, &definition, &server.Sealed, &server.SealedPrints, &server.Unapproved, &server.DiscoverHarms); err != nil {
		return server, found(err)
	}
	kept, _ := s.decoded.Load(name)
	latest, _ := kept.(*decoded)
	if latest == nil || latest.text != definition {
		latest = &decoded{text: definition}
		if err = json.Unmarshal([]byte(definition), &latest.definition); err == nil {
			s.decoded.Store(name, latest)
		}
	}
	server.Definition = latest.definition.Clone()
	return server, err
}

// decoded is a definition beside its stored text.
type decoded struct {
	text       string
	definition config.Server
}

// Revision changes with the definition, and with the values behind its masks. It digests
// those as they are sealed, so it needs no key and cannot be used to test a guess at one.
func (s Server) Revision() string {
	definition, _ := json.Marshal(s.Definition) // it was read from JSON
	digest := sha256.Sum256(append(definition, s.Sealed...))
	return hex.EncodeToString(digest[:])
}

// All returns the saved servers in the order that they were added.
func (s *Servers) All() ([]Server, error) {
	return all(s.reader, s.scan, "SELECT "+serverColumns+" FROM servers ORDER BY id")
}

// Get returns one saved server.
func (s *Servers) Get(name string) (Server, error) {
	server, err := s.scan(row(s.reader, "SELECT "+serverColumns+" FROM servers WHERE name = ?", name))
	return server, orMissing(err, "there is no saved server called %q", name)
}

// Change adds a server, or replaces the one called Previous.
type Change struct {
	Previous string
	// SetAsideAs, if given, is the name for what a removed server has left under this one's.
	SetAsideAs string
	Server
}

// Save makes all the changes or none. History and drafts follow a new name.
func (s *Servers) Save(changes ...Change) error {
	return s.write(func(tx transaction) error {
		for _, change := range changes {
			if err := saveServer(tx, change); err != nil {
				return err
			}
		}
		return nil
	})
}

func saveServer(tx transaction, change Change) error {
	definition, err := json.Marshal(change.Definition.Clone())
	if err != nil {
		return err
	}
	name := change.Definition.Name
	if err := checkNameFree(tx, name, change.Previous); err != nil {
		return err
	}
	if change.SetAsideAs != "" {
		if err := relabel(tx, name, change.SetAsideAs); err != nil {
			return err
		}
	}
	if change.Previous != name {
		if err := forgetNamesake(tx, name); err != nil {
			return err
		}
	}
	if change.Previous != "" && change.Previous != name {
		if err := rename(tx, change.Previous, name); err != nil {
			return err
		}
	}
	return execIn(tx, `INSERT INTO servers (name, definition, sealed, unapproved, sealed_prints) VALUES (?1, ?2, ?3, ?4, ?5)
		ON CONFLICT (name) DO UPDATE SET definition = ?2, sealed = ?3, unapproved = ?4, sealed_prints = ?5, probe_harms = 0`,
		name, string(definition), change.Sealed, change.Unapproved, change.SealedPrints)
}

// checkNameFree refuses a name that a server has, unless that is the one called previous.
func checkNameFree(tx transaction, name, previous string) error {
	taken, err := column[bool](row(tx, "SELECT count(*) FROM servers WHERE name = ? AND name != ?", name, previous))
	if taken {
		return ErrNameTaken
	}
	return err
}

// Approve records that the user has agreed to run a server, if it is still
// defined as they saw it.
func (s *Servers) Approve(seen config.Server) error {
	definition, err := json.Marshal(seen.Clone())
	if err != nil {
		return err
	}
	_, err = column[int](row(s.writer, "UPDATE servers SET unapproved = 0 WHERE name = ? AND definition = ? RETURNING 1", seen.Name, string(definition)))
	return found(err)
}

func rename(tx transaction, from, to string) error {
	// What a removed server of its old name has left is not its own to take along.
	const removedAt = "coalesce((SELECT CAST(value AS INTEGER) FROM settings WHERE key = ?3), 0)"
	return errors.Join(
		execIn(tx, "UPDATE servers SET name = ? WHERE name = ?", to, from),
		execIn(tx, "UPDATE calls SET server = ?1 WHERE server = ?2 AND (started_at > "+removedAt+" OR source = 'recording')", to, from, removalKey(from)),
		execIn(tx, "UPDATE frames SET server = ?1 WHERE server = ?2 AND (call_id = 0 AND at > "+removedAt+" OR call_id IN (SELECT id FROM calls WHERE server = ?1))", to, from, removalKey(from)),
		execIn(tx, "DELETE FROM settings WHERE key = ?", removalKey(to)),
		refile(tx, from, to, workTables))
}

// SetSealedPrints stores a server's or a model's SealedPrints, unless its values have changed since it was read.
func (s *Servers) SetSealedPrints(server Server) error {
	const set = " SET sealed_prints = ? WHERE sealed = ?"
	return errors.Join(s.exec("UPDATE servers"+set, server.SealedPrints, server.Sealed), s.exec("UPDATE models"+set, server.SealedPrints, server.Sealed))
}

// SetDiscoverHarms records what the last handshake showed.
func (s *Servers) SetDiscoverHarms(name string, harms bool) error {
	return s.exec("UPDATE servers SET probe_harms = ? WHERE name = ?", harms, name)
}

// Watch returns what restarts a saved server.
func (s *Servers) Watch(name string) (watch config.Watch, err error) {
	encoded, err := column[[]byte](row(s.reader, "SELECT watch FROM servers WHERE name = ?", name))
	if err != nil {
		return watch, found(err)
	}
	return watch, json.Unmarshal(encoded, &watch)
}

// SaveWatch replaces it.
func (s *Servers) SaveWatch(name string, watch config.Watch) error {
	encoded, err := json.Marshal(watch)
	if err != nil {
		return err
	}
	return s.exec("UPDATE servers SET watch = ? WHERE name = ?", string(encoded), name)
}
