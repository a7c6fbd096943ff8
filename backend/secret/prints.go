package secret

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// A fingerprint tells one spelling of a secret in a text, and does not give it back.
type fingerprint struct {
	start start
	check uint64 // a hash of its end
}

// start is what a text is searched for: a hash of a spelling's first bytes, and its length.
type start struct {
	coarse uint16
	fine   uint16 // more of the hash; 0 for a value that could be guessed, which it would help to guess
	length uint32
}

const fingerprintBytes = 16

// Fingerprints returns what Prints needs to find a value, in the form that is stored.
// Of a value that could be guessed they say as little as they can.
func Fingerprints(value string, salt []byte) []byte {
	return fingerprints(value, salt, Guessable(value))
}

// FullFingerprints is Fingerprints for a place that nobody else can read. They find any value in base64 too.
func FullFingerprints(value string, salt []byte) []byte { return fingerprints(value, salt, false) }

func fingerprints(value string, salt []byte, guessable bool) (stored []byte) {
	var done []string
	for place, spelling := range huntedSpellings(value) {
		// Base64 starts otherwise, and so would say more about the first bytes.
		if slices.Contains(done, spelling) || guessable && isBase64Place(place) {
			continue
		}
		done = append(done, spelling)
		coarse, fine := hashesAt(spelling)
		if guessable {
			fine = 0
		}
		stored = binary.BigEndian.AppendUint16(stored, coarse)
		stored = binary.BigEndian.AppendUint16(stored, fine)
		stored = binary.BigEndian.AppendUint32(stored, uint32(len(spelling)))
		stored = binary.BigEndian.AppendUint64(stored, checkOf(spelling, salt))
	}
	return stored
}

func hashesAt(text string) (coarse, fine uint16) {
	hash := hashOf(anchorOf(text))
	return uint16(hash >> 12), uint16(hash) | 1<<15
}

// checkOf reads only the end, so that trying a place costs the same for a secret of any length.
func checkOf(spelling string, salt []byte) uint64 {
	const tail = 48
	var room [128]byte
	sum := sha256.Sum256(append(append(room[:0], salt...), spelling[max(0, len(spelling)-tail):]...))
	return binary.BigEndian.Uint64(sum[:])
}

// Prints finds secrets by their fingerprints, for a process that does not have their values.
// It is not safe for concurrent use with Add.
type Prints struct {
	salt   []byte
	labels map[fingerprint]string
	starts map[uint16][]start // by their coarse hash
	filter [1 << 16 / 64]uint64
}

// NewPrints returns an empty set for fingerprints that were made with a salt.
func NewPrints(salt []byte) *Prints {
	return &Prints{salt: salt, labels: map[fingerprint]string{}, starts: map[uint16][]start{}}
}

// Add takes what Fingerprints returned for a secret.
func (p *Prints) Add(label string, stored []byte) {
	for ; len(stored) >= fingerprintBytes; stored = stored[fingerprintBytes:] {
		order := binary.BigEndian
		next := start{coarse: order.Uint16(stored), fine: order.Uint16(stored[2:]), length: order.Uint32(stored[4:])}
		p.labels[fingerprint{next, order.Uint64(stored[8:])}] = label
		if !slices.Contains(p.starts[next.coarse], next) {
			p.starts[next.coarse] = append(p.starts[next.coarse], next)
			p.filter[next.coarse/64] |= 1 << (next.coarse % 64)
		}
	}
}

// Hunt returns where those secrets are in a text, in order. The value of each is its spelling there.
func (p *Prints) Hunt(text string) []Span {
	if p == nil || len(p.labels) == 0 {
		return nil
	}
	spans := inShares(len(text), func(from, to int) []Span { return p.huntBetween(text, from, to) })
	return withinStrings(text, InOrder(spans))
}

func (p *Prints) huntBetween(text string, from, to int) (spans []Span) {
	for at := from; at < to && at+anchorBytes <= len(text); at++ {
		coarse, fine := hashesAt(text[at : at+anchorBytes])
		if p.filter[coarse/64]&(1<<(coarse%64)) == 0 {
			continue
		}
		for _, next := range p.starts[coarse] {
			end := at + int(next.length)
			if next.fine != 0 && next.fine != fine || end > len(text) {
				continue
			}
			label, known := p.labels[fingerprint{next, checkOf(text[at:end], p.salt)}]
			if span := (Span{Secret{label, text[at:end]}, at, end, ByName}); known && standsAlone(text, span, true) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}
