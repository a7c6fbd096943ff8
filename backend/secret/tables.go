package secret

import (
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// In a table the name stands once, above its values. This file says which cells are secrets.
// lines.go, tuples.go and html.go read the ways in which a table is written.

// widestHeader bounds how far a header is read on either side of a name.
const widestHeader = 2 << 10

// cell is where a value stands, without its quotes.
type cell struct {
	from, to int
	level    int // of the quotes of the string that it is in
}

func (c cell) isEmpty() bool { return c.from == c.to }

var (
	columnName = wire.Pattern(`^([#*]{0,2}[\pL\d_][\pL\d _./:*?-]{0,60}( \([^()]*\))?|#|count\(.*\)|)$`)
	// A count, a share, a remark in brackets, and the name of a variable.
	noCredential = wire.Pattern(`^(\d{1,3}|[\d.]+%|\([a-z ]+\)|[A-Z]+(_[A-Z]+\d?)+)$`)
)

// underHeader returns the secrets of a table that has a name, which ends at to, in its first row.
func (f *finder) underHeader(from, to int) []Span {
	if !mayEndCell(f.text, to) || !mayStartCell(f.text, from) {
		return nil
	}
	if found := f.inTuples(from); len(found) > 0 {
		return found
	}
	if found := f.inHTML(from, to); len(found) > 0 {
		return found
	}
	return f.inLines(from)
}

// mayEndCell spares the members of JSON and most words of prose a closer look.
func mayEndCell(text string, at int) bool {
	near := text[:min(len(text), at+longestName)]
	if charAt(near, at).is == ' ' && isLetter(charAt(near, at+1).is) { // Password hash
		at = skip(near, at+1, isLetter)
	}
	at = skip(near, at, func(b byte) bool { return isQuote(b) || b == '*' })
	if strings.HasPrefix(near[at:], "  ") || strings.HasPrefix(near[at:], " (") {
		return true
	}
	next := charAt(near, skip(near, at, func(b byte) bool { return b == ' ' })).is
	return strings.IndexByte(",;|\t\r\n)]}<", next) >= 0 || next >= 0x80
}

// mayStartCell reports whether at most two words of a cell come before at.
func mayStartCell(text string, at int) bool {
	for range 3 {
		if at < 2 || text[at-1] != ' ' || !isLetter(byteBefore(text, at-1)) {
			return true
		}
		at, _ = nameAround(text[:at], at-2)
	}
	return false
}

// column is one that may hold credentials.
type column struct {
	index int
	label string
	kind  kind
	// isDoubtful asks of a value that it is no word, nor made of words.
	isDoubtful bool
}

// columnsOf returns nothing unless every cell of the header could be a name.
func (f *finder) columnsOf(header []cell, isDoubtful bool) (columns []column) {
	for i, each := range header {
		name := strings.TrimPrefix(unescape(f.text[each.from:each.to], each.level), "\ufeff")
		if !columnName().MatchString(name) {
			return nil
		}
		says := kindOf(name)
		if says == ordinary || strings.Count(name, " ") > 2 {
			continue
		}
		if says == likely { // a manual lists tokens and cookies by name
			says = usualKey
		}
		isPassword := strings.Contains(strings.ToLower(name), "passw")
		columns = append(columns, column{i, strings.Trim(name, "#*"), says, isDoubtful || !isPassword})
	}
	return columns
}

// inRow reads a row, which may lack its last cells.
func (f *finder) inRow(columns []column, row []cell) (found []Span) {
	for _, each := range columns {
		if each.index < len(row) {
			found = append(found, f.inCell(each, row[each.index])...)
		}
	}
	return found
}

func (f *finder) inCell(under column, at cell) []Span {
	value := f.text[at.from:at.to]
	if !slices.ContainsFunc([]byte(value), isAlnum) || strings.EqualFold(value, under.label) {
		return nil
	}
	isPlain := noCredential().MatchString(value) || under.isDoubtful && !looksChosen(value) && !looksGenerated(value)
	isCount := strings.EqualFold(under.label, "pass") && isNumber(value)
	if isCount || isPlain && under.kind != pin {
		return nil
	}
	n := naming{finder: f, label: under.label, at: -1}
	n.take(under.kind, at.from, at.to, at.level)
	return n.found
}

// inPairs reads a row that has a name and then its value, as a table of settings does.
func (f *finder) inPairs(row []cell) (found []Span) {
	for i := 1; i < len(row); i++ {
		value := f.text[row[i].from:row[i].to]
		// In a wider table, what follows a name is more often its type or its date.
		isTelling := len(row) == 2 || isRandom(value, 10) && !uuid().MatchString(value) || strings.ContainsAny(value, "!#$*^")
		if isTelling && len(value) >= 6 && looksChosen(value) {
			found = append(found, f.inRow(f.columnsOf(row[i-1:i], true), row[i:])...)
		}
	}
	return found
}
