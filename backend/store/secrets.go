package store

import (
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"patchbay/backend/wire"
)

// Secret is the value behind a mask.
type Secret struct {
	Tag          string
	Label        string // in its mask
	Name         string // that it had where it was masked
	Sealed       []byte // nil where there was no key
	Hunted       bool   // other processes are to look for it
	Prints       []byte // find it without its value; nil where they would confirm a guess
	SealedPrints []byte // in place of those
}

// IsPin is true of a row that only says which value a setting had in a call. Its Name is the setting's mask.
func (s Secret) IsPin() bool { return strings.HasPrefix(s.Name, "[masked:") }

const isPin = "name LIKE '[masked:%'"

// Masking puts masks in a copy of a frame, and returns the secrets to keep with it.
// It is called once, outside any transaction.
type Masking func(stored *wire.Frame) []Secret

const keepSecret = `INSERT INTO secrets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET sealed = coalesce(sealed, excluded.sealed)`

// secretRow returns the arguments of keepSecret.
func (f *folder) secretRow(callID, frameID int64, secret Secret) []any {
	return []any{callID, frameID, secret.Tag, secret.Label, secret.Name, secret.Sealed, secret.Hunted, secret.Prints, f.writerID, secret.SealedPrints}
}

func (f *folder) keepSecrets(db querier, callID int64, secrets []Secret) error {
	if len(secrets) == 0 {
		return nil
	}
	for _, secret := range secrets {
		if err := execIn(db, keepSecret, f.secretRow(callID, 0, secret)...); err != nil {
			return err
		}
	}
	return announceSecrets(db)
}

// SetSealedPrints replaces the fingerprints of secrets, by their tags.
func (s *Secrets) SetSealedPrints(byTag map[string][]byte) error {
	if len(byTag) == 0 {
		return nil
	}
	return s.write(func(tx transaction) error {
		for tag, prints := range byTag {
			if err := execIn(tx, "UPDATE secrets SET sealed_prints = ? WHERE tag = ?", prints, tag); err != nil {
				return err
			}
		}
		return errors.Join(revise(tx), announceSecrets(tx))
	})
}

// MaskSalt returns what makes this data folder's masks its own.
func (s *Secrets) MaskSalt() []byte {
	salt, err := column[[]byte](row(s.reader, "SELECT value FROM settings WHERE key = 'mask salt'"))
	if err != nil {
		return []byte(rand.Text()) // masks then differ between processes, and still hide
	}
	return salt
}

// Labels returns, by tag, the labels of those of some tags that the history has.
func (s *Secrets) Labels(tags []string) map[string]string {
	labels := map[string]string{}
	// After an error a secret goes by the name that it has now, and is hidden all the same.
	_, _ = all(s.reader, func(source scanner) (none struct{}, err error) {
		var tag, label string
		err = source.Scan(&tag, &label)
		labels[tag] = label
		return none, err
	}, "SELECT value, (SELECT label FROM secrets WHERE tag = value LIMIT 1) AS given FROM json_each(?) WHERE given IS NOT NULL", jsonList(tags))
	return labels
}

func jsonList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = wire.Quote(text)
	}
	return wire.Array(quoted)
}

// Sealed returns the sealed value with a tag, if a server's record has that tag.
func (s *Secrets) Sealed(server, tag string) ([]byte, error) {
	sealed, err := column[[]byte](row(s.reader, `SELECT sealed FROM secrets WHERE tag = ?1 AND sealed IS NOT NULL AND EXISTS (
		SELECT 1 FROM secrets used LEFT JOIN calls ON calls.id = used.call_id LEFT JOIN frames ON frames.id = used.frame_id
		WHERE used.tag = ?1 AND ?2 IN (calls.server, frames.server)) ORDER BY call_id DESC LIMIT 1`, tag, server))
	return sealed, found(err)
}

// LastUsed returns when the record under a server's name last had a tag, whether or not its value was sealed.
func (s *Secrets) LastUsed(server, tag string) (time.Time, error) {
	at, err := column[int64](row(s.reader, `SELECT coalesce(calls.started_at, frames.at) AS used_at
		FROM secrets LEFT JOIN calls ON calls.id = secrets.call_id LEFT JOIN frames ON frames.id = secrets.frame_id
		WHERE secrets.tag = ? AND ? IN (calls.server, frames.server) ORDER BY used_at DESC LIMIT 1`, tag, server))
	return time.UnixMicro(at), found(err)
}

func scanSecret(source scanner) (secret Secret, err error) {
	err = source.Scan(&secret.Tag, &secret.Label, &secret.Name, &secret.Sealed, &secret.Hunted, &secret.Prints, &secret.SealedPrints)
	return secret, err
}

// isHunted is true of the rows of secrets that are to be looked for.
const isHunted = "hunted AND NOT EXISTS (SELECT 1 FROM released WHERE released.tag = secrets.tag AND released.name = secrets.name)"

// Hunted returns, once each, the secrets of the history that are to be looked for.
func (s *Secrets) Hunted() ([]Secret, error) {
	return all(s.reader, scanSecret, "SELECT tag, label, name, max(sealed), hunted, max(prints), max(sealed_prints) FROM secrets WHERE "+isHunted+" GROUP BY tag")
}

// OfCall returns the secrets of a call, by name. One that was masked with no key may have been sealed by another call.
func (s *Secrets) OfCall(id int64) ([]Secret, error) {
	return all(s.reader, scanSecret, `SELECT tag, label, name, coalesce(sealed, (SELECT max(sealed) FROM secrets other WHERE other.tag = secrets.tag)),
		hunted, prints, sealed_prints FROM secrets WHERE call_id = ? AND call_id != 0 AND NOT `+isPin+` ORDER BY name, tag`, id)
}

// PinsOf returns the pins of a call.
func (s *Secrets) PinsOf(id int64) ([]Secret, error) {
	return all(s.reader, scanSecret, `SELECT tag, label, name, sealed, hunted, prints, sealed_prints FROM secrets
		WHERE call_id = ? AND call_id != 0 AND `+isPin, id)
}
