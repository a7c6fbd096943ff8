package secret

import (
	"iter"
	"strings"

	"patchbay/backend/wire"
)

// anchorBytes is how much of a text is looked up at each place.
const anchorBytes = 4

// A shortText takes so little hunting that preparing to share it would show.
const shortText = 4 << 10

// Index finds known secrets by their values, in any of their spellings. Neither
// adding nor hunting costs more for the number that it holds, which is why it
// is no Aho-Corasick automaton: that is built anew for each addition.
// The zero value is empty. It is not safe for concurrent use with Add.
type Index struct {
	secrets map[string]*Secret // by spelling
	longest map[uint32]link    // by anchor: the lengths of the spellings that start with it, longest first
	links   []link             // the rest of those lists, after an unused first
	filter  []uint64           // two bits for each anchor, so that most places need no map
}

// link is a length in a list. It has no pointer, so the collector reads none of them.
type link struct {
	length uint32 // 0 past the end
	next   uint32 // a place in Index.links
}

// Successor returns an empty index with room for as much as this one holds.
func (x *Index) Successor() Index {
	return Index{
		secrets: make(map[string]*Secret, len(x.secrets)), longest: make(map[uint32]link, len(x.longest)),
		links: make([]link, 1), filter: make([]uint64, len(x.filter)),
	}
}

// Add makes a secret known.
func (x *Index) Add(secret Secret) {
	if x.secrets == nil {
		*x = x.Successor()
	}
	for _, spelling := range huntedSpellings(secret.Value) {
		x.secrets[spelling] = &secret
		anchor := anchorOf(spelling)
		x.longest[anchor] = x.with(x.longest[anchor], uint32(len(spelling)))
		x.admit(anchor)
	}
}

// with puts a length in its place in a list, and returns the list's first link.
func (x *Index) with(first link, length uint32) link {
	switch {
	case first.length == 0:
		return link{length: length}
	case first.length == length:
		return first
	case first.length < length:
		x.links = append(x.links, first)
		return link{length, uint32(len(x.links) - 1)}
	case first.next == 0:
		x.links = append(x.links, link{length: length})
		return link{first.length, uint32(len(x.links) - 1)}
	}
	rest := x.with(x.links[first.next], length)
	x.links[first.next] = rest
	return first
}

// huntedSpellings gives those of a value's spellings that tell it from other text, with their places in Spellings.
func huntedSpellings(value string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		last := ""
		for place, spelling := range spell(make([]string, 0, firstLine), value) {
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

// secondBit tells apart most of the anchors that share a first bit in the filter.
func secondBit(hash uint32) uint64 { return 1 << (hash >> 22 & 63) }

// admit sets an anchor's bits. A small filter is kept sparse, and a large one dense enough to stay in the processor's cache.
func (x *Index) admit(anchor uint32) {
	const smallFilter = 4096
	set := func(anchor uint32) {
		hash := hashOf(anchor)
		x.filter[int(hash>>6)&(len(x.filter)-1)] |= 1<<(hash&63) | secondBit(hash)
	}
	room := len(x.filter) / 4
	if len(x.filter) >= smallFilter {
		room = 2 * len(x.filter)
	}
	if len(x.longest) > room {
		x.filter = make([]uint64, max(64, 2*len(x.filter)))
		for known := range x.longest {
			set(known)
		}
	}
	set(anchor)
}

// Hunt returns where the known secrets are in a text, in order.
func (x *Index) Hunt(text string) []Span { return x.hunt(text, true) }

// HuntInNames is Hunt that also finds a word where a name stands, for values that are no guess.
func (x *Index) HuntInNames(text string) []Span { return x.hunt(text, false) }

func (x *Index) hunt(text string, spareNames bool) []Span {
	if x == nil || len(x.longest) == 0 {
		return nil
	}
	var spans []Span
	if len(text) < shortText {
		spans = x.huntBetween(text, 0, len(text), spareNames)
	} else {
		spans = inShares(len(text), func(start, end int) []Span { return x.huntBetween(text, start, end, spareNames) })
	}
	if len(spans) == 0 {
		return nil
	}
	return withinStrings(text, InOrder(spans))
}

func (x *Index) huntBetween(text string, start, end int, spareNames bool) (spans []Span) {
	share := text[:min(end+anchorBytes-1, len(text))]
	for at := x.nextAnchor(share, start); at < len(share); at = x.nextAnchor(share, at+1) {
		for each := x.longest[anchorOf(text[at:])]; each.length != 0; each = x.links[each.next] {
			length := int(each.length)
			if at+length > len(text) {
				continue
			}
			if secret, known := x.secrets[text[at:at+length]]; known && standsAlone(text, Span{*secret, at, at + length, ByName}, spareNames) {
				spans = append(spans, Span{*secret, at, at + length, ByName})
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
		if word := filter[int(hash>>6)&(len(filter)-1)]; word&(1<<(hash&63)) != 0 && word&secondBit(hash) != 0 {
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
func standsAlone(text string, match Span, spareNames bool) bool {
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
	if spareNames && mayBeAName(text, match) {
		return false
	}
	joinsBefore := inWord(spelling[0]) && !startsWord(text, match.From)
	joinsAfter := inWord(spelling[len(spelling)-1]) && !endsWord(text, match.To)
	return !joinsBefore && !joinsAfter
}
