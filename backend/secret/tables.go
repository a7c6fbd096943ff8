package secret

import (
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// In a table the name stands once, above its values. This file reads tables that
// are lines of text (CSV, TSV, Markdown, a terminal's), and tuples.go those that are lists.

// widestHeader bounds how far a header is read on either side of a name.
const widestHeader = 2 << 10

// cell is where a value stands, without its quotes.
type cell struct {
	from, to int
	level    int // of the quotes of the string that it is in
}

func (c cell) isEmpty() bool { return c.from == c.to }

var (
	columnName = wire.Pattern(`^([#*]{0,2}[\pL_][\pL\d _./*?-]{0,60}( \([^()]*\))?|#|count\(.*\)|)$`)
	ruleLine   = wire.Pattern(`^[-+|:= ─┼├┤┌┐└┘┬┴│]*[-=─]{2}[-+|:= ─┼├┤┌┐└┘┬┴│]*$`)
)

// separators are tried in this order. Two spaces stand for any run of them.
var separators = []string{"|", "│", "\t", ",", ";", "  "}

// underHeader returns the secrets of a table that has a name, which ends at to, in its first row.
func (f *finder) underHeader(from, to int) []Span {
	if !mayEndCell(f.text, to) || !mayStartCell(f.text, from) {
		return nil
	}
	if found := f.inTuples(from); len(found) > 0 {
		return found
	}
	if from < f.headerEnd {
		return nil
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
	if strings.HasPrefix(near[at:], "  ") {
		return true
	}
	next := charAt(near, skip(near, at, func(b byte) bool { return b == ' ' })).is
	return strings.IndexByte(",;|\t\r\n)]}", next) >= 0 || next >= 0x80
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

// lines reads the lines of one string, which is as deep as its line ends say.
type lines struct {
	text      string
	level     int // of a line end, and of a quote within a line
	separator string
}

func (f *finder) inLines(name int) (found []Span) {
	near := f.text[:min(len(f.text), name+widestHeader)]
	f.headerEnd = skip(near, name, func(b byte) bool { return b != '\n' })
	table := lines{text: f.text, level: charAt(f.text, f.headerEnd).level}
	if charAt(f.text, f.headerEnd).is != '\n' { // the last row of a table of pairs
		table.level = table.levelBefore(name)
	}
	start, isFound := table.start(name)
	if !isFound {
		return nil
	}
	var header []cell
	var next int
	for _, table.separator = range separators {
		if header, next = table.row(start); len(header) > 1 {
			break
		}
	}
	// A line of code may be indented, or end in a comma.
	if len(header) < 2 || header[len(header)-1].isEmpty() || header[0].isEmpty() && (len(header) == 2 || header[1].isEmpty()) {
		return nil
	}
	// A sentence and a list of parameters have commas too.
	isProse := table.separator == "," && strings.Contains(f.text[start:header[len(header)-1].from], ", ")
	if pair := f.inPair(header); pair != nil && !isProse {
		return pair
	}
	if table.continues(start, len(header)) {
		return nil
	}
	columns := f.columnsOf(header, isProse)
	for len(columns) > 0 && next > 0 {
		at := next
		var row []cell
		if row, next = table.row(at); table.isRule(at) {
			continue
		}
		if len(row) != len(header) {
			break
		}
		found = append(found, f.inRow(columns, row)...)
	}
	return found
}

// levelBefore returns the level of the last line end before at.
func (l lines) levelBefore(at int) int {
	before := l.text[max(0, at-widestHeader):at]
	if escape := strings.LastIndex(before, `\n`); escape > strings.LastIndexByte(before, '\n') {
		return charAt(before, startOfChar(before, escape+len(`\n`))).level
	}
	return 1
}

// start returns where the line that has at begins.
func (l lines) start(at int) (_ int, isFound bool) {
	for start := at; at-start < widestHeader; start-- {
		if start == 0 || byteBefore(l.text, start) == '\n' {
			return start, true
		}
		if l.text[start-1] == '"' && charAt(l.text, startOfChar(l.text, start)).level < l.level {
			return start, true
		}
	}
	return 0, false
}

func (l lines) endsString(c char, at int) bool {
	return c.end == at || c.is == '"' && c.level < l.level
}

// row splits the line at at. next is where the following line starts, or zero if there is none.
func (l lines) row(at int) (cells []cell, next int) {
	if l.separator != "\t" {
		at = skip(l.text, at, isBlank)
	}
	from, inQuotes := at, false
	for start := at; at-start < longest; {
		c := charAt(l.text, at)
		switch {
		case l.endsString(c, at):
			return l.withoutBorders(append(cells, l.trimmed(from, at))), 0
		case c.is == '\n' && !inQuotes:
			return l.withoutBorders(append(cells, l.trimmed(from, at))), c.end
		case c.is == '"' && len(l.separator) == 1 && (inQuotes || charAt(l.text, from).is == '"'):
			inQuotes = !inQuotes
		case !inQuotes && (l.separator == string(c.is) || strings.HasPrefix(l.text[at:], l.separator)):
			cells = append(cells, l.trimmed(from, at))
			c.end = skip(l.text, max(c.end, at+len(l.separator)), func(b byte) bool { return b == ' ' })
			from = c.end
		}
		at = c.end
	}
	return nil, 0
}

// withoutBorders drops the empty cells that a drawn table has at its sides.
func (l lines) withoutBorders(cells []cell) []cell {
	isDrawn := (l.separator == "|" || l.separator == "│") && cells[0].isEmpty()
	if len(cells) > 1 && isDrawn {
		cells = cells[1:]
	}
	if len(cells) > 1 && cells[len(cells)-1].isEmpty() && (isDrawn || l.separator == "  ") {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (l lines) trimmed(from, to int) cell {
	text := l.text[:to]
	from = skip(text, from, isSpace)
	opening := charAt(text, from)
	if isQuote(opening.is) {
		from = opening.end
	}
	end := from
	for at := from; at < to; {
		c := charAt(text, at)
		if !isSpace(c.is) && (c.is != opening.is || !isQuote(c.is)) {
			end = c.end
		}
		at = c.end
	}
	return cell{from, end, l.level / 2}
}

func (l lines) isRule(at int) bool {
	if first := charAt(l.text, skip(l.text, at, isBlank)).is; isAlnum(first) {
		return false
	}
	near := l.text[:min(len(l.text), at+widestHeader)]
	return ruleLine().MatchString(near[at:skip(near, at, func(b byte) bool { return b != '\n' && b != '\r' && b != '"' })])
}

// continues reports whether the line at start is a later row of a table, and so no header.
func (l lines) continues(start, width int) bool {
	const mostLines = 2 // a rule, and the row above it
	for range mostLines {
		if byteBefore(l.text, start) != '\n' {
			return false
		}
		above, isFound := l.start(start - 1)
		if !isFound {
			return false
		}
		if !l.isRule(above) {
			row, _ := l.row(above)
			return len(row) == width
		}
		start = above
	}
	return false
}

// inPair reads a row that is a name and its value, as a table on its side has them.
func (f *finder) inPair(row []cell) []Span {
	if len(row) != 2 {
		return nil
	}
	value := f.text[row[1].from:row[1].to]
	if !looksChosen(value) {
		return nil
	}
	return f.inRow(f.columnsOf(row[:1], true), row[1:])
}

// column is one that may hold credentials.
type column struct {
	index int
	label string
	kind  kind
}

// columnsOf returns nothing unless every cell of the header could be a name. One that is doubtful asks more of its values.
func (f *finder) columnsOf(header []cell, isDoubtful bool) (columns []column) {
	for i, each := range header {
		name := strings.TrimPrefix(f.text[each.from:each.to], "\ufeff")
		if !columnName().MatchString(name) {
			return nil
		}
		words := strings.Fields(strings.Trim(name, "#*"))
		says := kindOf(name)
		switch {
		case says == ordinary || len(words) > 3:
			continue
		case says == likely: // a manual lists tokens and cookies by name
			says = usualKey
		case says == certain && (isDoubtful || !strings.Contains(strings.ToLower(name), "passw")):
			says = likely
		}
		columns = append(columns, column{i, strings.Join(words, "_"), says})
	}
	return columns
}

func (f *finder) inRow(columns []column, row []cell) (found []Span) {
	for _, each := range columns {
		at := row[each.index]
		value := f.text[at.from:at.to]
		isName := !looksChosen(value) && (each.kind < pin || Name(value))
		isCount := len(value) < 4 && all(value, isDigit) && each.kind != pin
		if isName || isCount || !slices.ContainsFunc([]byte(value), isAlnum) {
			continue
		}
		n := naming{finder: f, label: each.label, at: -1}
		n.take(each.kind, at.from, at.to, at.level)
		found = append(found, n.found...)
	}
	return found
}
