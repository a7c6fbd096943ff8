package secret

import (
	"iter"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// anchorBytes is how much of a text is looked up at each place.
const anchorBytes = 4

// Index finds known secrets by their values, in any of their spellings. Neither
// adding nor hunting costs more for the number that it holds, which is why it
// is no Aho-Corasick automaton: that is built anew for each addition.
// The zero value is empty. It is not safe for concurrent use with Add.
type Index struct {
	secrets map[string]*Secret // by spelling
	lengths map[uint32][]int   // of the spellings that start with an anchor, longest first
	filter  []uint64           // a bit for each anchor's hash, so that most places need no map
}

// Add makes a secret known.
func (x *Index) Add(secret Secret) {
	if x.secrets == nil {
		x.secrets, x.lengths = map[string]*Secret{}, map[uint32][]int{}
	}
	for _, spelling := range huntedSpellings(secret.Value) {
		x.secrets[spelling] = &secret
		anchor := anchorOf(spelling)
		lengths := x.lengths[anchor]
		if at, known := slices.BinarySearchFunc(lengths, len(spelling), func(a, b int) int { return b - a }); !known {
			x.lengths[anchor] = slices.Insert(lengths, at, len(spelling))
			x.admit(anchor)
		}
	}
}

// huntedSpellings gives those of a value's spellings that tell it from other text, with their places in Spellings.
func huntedSpellings(value string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		last := ""
		for place, spelling := range Spellings(value) {
			if spelling == last {
				continue
			}
			// A key's first and last lines are those of every key, and the base64 of a PIN is any short word.
			common := place >= firstLine && !isRandom(spelling, 16) || isBase64Place(place) && len(spelling) < 8
			if len(spelling) < anchorBytes || common {
				continue
			}
			last = spelling
			if !yield(place, spelling) {
				return
			}
		}
	}
}

func isBase64Place(place int) bool { return place == firstLine-2 || place == firstLine-1 }

func anchorOf(text string) uint32 {
	_ = text[3]
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
}

func hashOf(anchor uint32) uint32 { return uint32(uint64(anchor) * 0x9E3779B97F4A7C15 >> 36) }

// admit sets an anchor's bit, in a filter that it keeps sparse.
func (x *Index) admit(anchor uint32) {
	set := func(anchor uint32) {
		hash := hashOf(anchor)
		x.filter[int(hash>>6)&(len(x.filter)-1)] |= 1 << (hash & 63)
	}
	if len(x.lengths) > len(x.filter)/2 {
		x.filter = make([]uint64, max(64, 4*len(x.filter)))
		for known := range x.lengths {
			set(known)
		}
	}
	set(anchor)
}

// Hunt returns where the known secrets are in a text, in order.
func (x *Index) Hunt(text string) []Span {
	if x == nil || len(x.filter) == 0 {
		return nil
	}
	spans := inShares(len(text), func(start, end int) []Span { return x.huntBetween(text, start, end) })
	return withinStrings(text, InOrder(spans))
}

func (x *Index) huntBetween(text string, start, end int) (spans []Span) {
	share := text[:min(end+anchorBytes-1, len(text))]
	for at := x.nextAnchor(share, start); at < len(share); at = x.nextAnchor(share, at+1) {
		for _, length := range x.lengths[anchorOf(text[at:])] {
			if at+length > len(text) {
				continue
			}
			if secret, known := x.secrets[text[at:at+length]]; known && standsAlone(text, Span{*secret, at, at + length}) {
				spans = append(spans, Span{*secret, at, at + length})
				at += length - 1
				break
			}
		}
	}
	return spans
}

func (x *Index) nextAnchor(text string, at int) int {
	filter := x.filter
	for ; at+anchorBytes <= len(text); at++ {
		hash := hashOf(anchorOf(text[at : at+anchorBytes]))
		if filter[int(hash>>6)&(len(filter)-1)]&(1<<(hash&63)) != 0 {
			return at
		}
	}
	return len(text)
}

var vocabulary = wire.Pattern(`"(name|type|method|action|role|status|resultType)": ?"$`)

// mayBeAName reports whether a match is a word or two where a member's name, a tool's, or one of the protocol's stands.
func mayBeAName(text string, match Span) bool {
	spelling := text[match.From:match.To]
	if !Namelike(spelling) || strings.Count(spelling, "-")+strings.Count(spelling, " ") > 1 {
		return false
	}
	isMember := strings.HasPrefix(strings.TrimLeft(text[match.To:], `\`), `":`)
	return isMember || vocabulary().MatchString(text[max(0, match.From-16):match.From])
}

// standsAlone reports whether a match is the secret, and not a part of a longer word, number or escape.
func standsAlone(text string, match Span) bool {
	slashes := match.From - len(strings.TrimRight(text[max(0, match.From-15):match.From], `\`)) - max(0, match.From-15)
	if slashes%2 == 1 && strings.IndexByte(`nrtbfu"\/`, text[match.From]) >= 0 {
		return false
	}
	spelling := text[match.From:match.To]
	if isNumber(spelling) {
		before, after := byteBefore(text, match.From), charAt(text, match.To)
		if before == '.' || before == '-' || before == '+' || after.is == '.' && isDigit(charAt(text, after.end).is) {
			return false
		}
	} else if len(spelling) >= 20 || isRandom(spelling, 10) {
		return true
	}
	if mayBeAName(text, match) {
		return false
	}
	joinsBefore := inWord(spelling[0]) && !startsWord(text, match.From)
	joinsAfter := inWord(spelling[len(spelling)-1]) && !endsWord(text, match.To)
	return !joinsBefore && !joinsAfter
}
