// Package secret finds credentials in text. It keeps and changes nothing.
//
// A value is a secret by its form (formats.go), or by its name (names.go) where
// the value bears that out (values.go). Text is read as it is written, so JSON
// may be unfinished, inside a log line, or inside a JSON string.
package secret

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// longest bounds a credential. What is longer is a file, and is searched instead.
const longest = 64 << 10

// Secret is a credential and the name that it goes by.
type Secret struct {
	Label string
	Value string
}

// Span is a secret in a text, which may spell it with escapes.
type Span struct {
	Secret
	From, To int
	Basis    Basis
}

// Basis is what shows that a value is a secret.
type Basis uint8

const (
	// ByName is for a value whose label is a name in the text.
	ByName Basis = iota
	// ByForm is for one whose label only says what kind of credential it is.
	ByForm
	// ByProse is ByForm for a guess from the sentence around it.
	ByProse
)

// MayBeOrdinary reports whether this is a guess that other texts may well have as a word or an id.
func (s Span) MayBeOrdinary() bool {
	return s.Basis == ByProse && all(s.Value, inName) && !isRandom(s.Value, 8)
}

// foundBy gives some spans their basis.
func foundBy(basis Basis, spans []Span) []Span {
	for i := range spans {
		spans[i].Basis = basis
	}
	return spans
}

// Find returns the secrets in a message or a log, in order.
func Find(text string) []Span { return find(text, false) }

// FindInSetting is Find for a part of a server's command or URL. There a
// credential's name is enough, whatever its value looks like.
func FindInSetting(text string) []Span { return find(text, true) }

// Under returns every value that a text has under a name, in any case, secret or not.
func Under(text, name string) []Span { return under(text, name, startsWord) }

// OnlyUnder is Under without the names that only end so, as x-access-token does.
func OnlyUnder(text, name string) []Span {
	return under(text, name, func(text string, at int) bool {
		isJoined := at > 0 && text[at-1] == '-' && !startsWord(text, at-1)
		return startsWord(text, at) && !isJoined
	})
}

func under(text, name string, starts func(text string, at int) bool) (spans []Span) {
	f := finder{text: text}
	small, name := lowerASCII(text), lowerASCII(name)
	for at := 0; name != ""; {
		next := strings.Index(small[at:], name)
		if next < 0 {
			break
		}
		from := at + next
		at = from + len(name)
		if starts(text, from) && endsWord(text, at) {
			spans = append(spans, f.valuesOf(from, at, declared)...)
		}
	}
	return spans
}

// lowerASCII keeps every byte in its place, as strings.ToLower does not.
func lowerASCII(text string) string {
	small := []byte(text)
	for i, b := range small {
		if isUpper(b) {
			small[i] = b | 0x20
		}
	}
	return string(small)
}

// InOrder sorts spans and drops each that starts inside another.
func InOrder(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Or(a.From-b.From, b.To-a.To) })
	end := 0
	return slices.DeleteFunc(spans, func(span Span) bool {
		if span.From < end {
			return true
		}
		end = span.To
		return false
	})
}

// finder reads a text from left to right.
type finder struct {
	text    string
	setting bool

	// How far the rules that read a long way have come, so that none reads the same text again.
	cookiesEnd, secretKindEnd, dataEnd, headerEnd, rowsEnd, tuplesEnd, htmlEnd int

	statement statement
	values    cell // the latest list of a statement's values
}

// A clue is three characters with which a name's stem or a format begins. Only
// those places are read closely, so most text costs one look at each byte.
type clues struct {
	letters [256]uint16 // five bits for a byte, whatever its case
	starts  [1 << 15]uint8
	stems   [32][]string // by the five bits of their first letter
}

const (
	startsStem = 1 << iota
	startsFormat
)

var allClues = sync.OnceValue(func() *clues {
	c := &clues{}
	for i, b := range []byte("abcdefghijklmnopqrstuvwxyz_-.:/") {
		c.letters[b] = uint16(i + 1)
		c.letters[strings.ToUpper(string(b))[0]] = uint16(i + 1)
	}
	for _, stem := range stems {
		c.add(stem, startsStem)
		first := c.letters[stem[0]]
		c.stems[first] = append(c.stems[first], stem)
	}
	for _, format := range formats() {
		c.add(format.prefix, startsFormat)
	}
	return c
})

func (c *clues) add(start string, what uint8) {
	two := c.letters[start[0]]<<10 | c.letters[start[1]]<<5
	if len(start) > 2 {
		c.starts[two|c.letters[start[2]]] |= what
		return
	}
	for third := range uint16(32) {
		c.starts[two|third] |= what
	}
}

// next returns where the first clue at or after from begins, and what it may start.
func (c *clues) next(text string, from int) (at int, what uint8) {
	if from+2 >= len(text) {
		return len(text), 0
	}
	window := uint32(c.letters[text[from]])<<5 | uint32(c.letters[text[from+1]])
	for i := from + 2; i < len(text); i++ {
		window = window<<5 | uint32(c.letters[text[i]])
		if what := c.starts[window&(1<<15-1)]; what != 0 {
			return i - 2, what
		}
	}
	return len(text), 0
}

func (c *clues) hasStemAt(text string, at int) bool {
	for _, stem := range c.stems[c.letters[text[at]]] {
		if stem[1] == text[at+1]|0x20 && len(text)-at >= len(stem) && strings.EqualFold(text[at:at+len(stem)], stem) {
			return true
		}
	}
	return false
}

func find(text string, setting bool) []Span {
	return InOrder(inShares(len(text), func(start, end int) []Span {
		f := finder{text: text, setting: setting}
		return append(f.findBetween(start, end), f.inPgpass(start, end)...)
	}))
}

// inShares shares the reading of a long text among the processors. Each reads past its share as far as a value goes.
func inShares(length int, read func(start, end int) []Span) []Span {
	const leastShare = 256 << 10
	if length < 2*leastShare {
		return read(0, length)
	}
	found := make([][]Span, min(length/leastShare, runtime.GOMAXPROCS(0)))
	var reading sync.WaitGroup
	for i := range found {
		reading.Go(func() { found[i] = read(i*length/len(found), (i+1)*length/len(found)) })
	}
	reading.Wait()
	return slices.Concat(found...)
}

// findBetween returns the secrets whose clues begin between start and end.
func (f *finder) findBetween(start, end int) (spans []Span) {
	clues, share := allClues(), f.text[:min(end+2, len(f.text))]
	kinds := map[string]kind{} // rows repeat their names
	nameEnd, formatEnd := 0, 0
	var formed Span // the latest secret that was found by its form
	for at, what := clues.next(share, start); what != 0; at, what = clues.next(share, at+1) {
		if what&startsFormat != 0 && at >= formatEnd {
			var found []Span
			found, formatEnd = f.formatAt(at)
			spans = append(spans, found...)
			if len(found) > 0 {
				formed = found[0]
			}
		}
		if what&startsStem == 0 || at < nameEnd || !clues.hasStemAt(f.text, at) {
			continue
		}
		var from int
		from, nameEnd = nameAround(f.text, at)
		// As in mysql -pmy-secret-pw shop, and https://x-access-token:…@host, whose password is found already.
		inSecret := formed.From-len(":") <= nameEnd && nameEnd <= formed.To && (formed.From < nameEnd || strings.HasSuffix(f.text[:from], "://"))
		if inSecret || from == nameEnd || nameEnd-from > longestName || strings.HasSuffix(f.text[:from], "[masked:") {
			continue
		}
		spans = append(spans, f.underHeader(from, nameEnd)...)
		spans = append(spans, f.inSentence(from, nameEnd)...)
		spans = append(spans, f.afterSelector(from, nameEnd)...)
		if !f.mayHaveValue(from, nameEnd) {
			continue
		}
		name := f.qualified(from, nameEnd)
		says, known := kinds[name]
		if !known {
			says = kindOf(name)
			kinds[name] = says
		}
		if says != ordinary {
			found := f.valuesOf(from, nameEnd, says)
			// The names inside a secret need no reading.
			if len(found) == 1 && found[0].From-nameEnd < len(`\": \"`) {
				nameEnd = max(nameEnd, found[0].To)
			}
			spans = append(spans, found...)
		}
	}
	return spans
}
