package secret

import (
	"cmp"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// A table may be lines of text: CSV, TSV, Markdown, Jira's markup, or what a terminal shows.

var ruleLine = wire.Pattern(`^[-+|:= ─┼├┤┌┐└┘┬┴│]*[-=─]{2}[-+|:= ─┼├┤┌┐└┘┬┴│]*$`)

// spaces stands for any run of them.
const spaces = "  "

// separators are tried in this order.
var separators = []string{"|", "│", ",", ";", "\t", spaces}

// lines reads the lines of one string, which is as deep as its line ends say.
type lines struct {
	*finder
	level     int // of a line end, and of a quote within a line
	separator string
}

// inLines returns the secrets in or under the line that has a name at name.
func (f *finder) inLines(name int) []Span {
	if name < f.headerEnd {
		return nil
	}
	near := f.text[:min(len(f.text), name+widestHeader)]
	f.headerEnd = skip(near, name, func(b byte) bool { return b != '\n' })
	table := lines{finder: f, level: charAt(f.text, f.headerEnd).level}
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
		if header, next = table.row(start); len(header) > 1 || len(header) == 1 && table.isDrawn(start) {
			break
		}
	}
	if len(header) == 0 || table.readsAsCode(start, header) {
		return nil
	}
	var pairs, below []Span
	// A sentence and a list of parameters have commas too.
	isProse := table.separator == "," && strings.Contains(f.text[start:header[len(header)-1].from], ", ")
	if !isProse {
		pairs = f.inPairs(header)
	}
	if start >= f.rowsEnd && !table.continues(start, len(header)) {
		below = table.inRows(f.columnsOf(header, isProse || len(header) == 1), len(header), next)
	}
	if len(pairs) > 0 && !slices.ContainsFunc(below, func(span Span) bool { return looksChosen(span.Value) }) {
		return pairs
	}
	return below
}

// readsAsCode is true of a lone name after a tab, in quotes or before a comma, and of a query's list of columns.
func (l lines) readsAsCode(start int, header []cell) bool {
	names := slices.DeleteFunc(slices.Clone(header), cell.isEmpty)
	isIndented := isBlank(charAt(l.text, start).is)
	switch {
	case len(names) < len(header) && (len(names) < 2 || isIndented && l.separator == "," || l.separator == "\t" && slices.ContainsFunc(header[1:], cell.isEmpty)):
		return true
	case len(header) == 1:
		isVerdict := strings.EqualFold(l.text[header[0].from:header[0].to], "pass")
		return isVerdict || charAt(l.text, start).is == '\t' || isQuote(byteBefore(l.text, header[0].from))
	}
	return l.separator == "," && strings.HasPrefix(strings.ToLower(l.text[header[0].from:header[0].to]), "select ")
}

// inRows reads the rows from next on.
func (l lines) inRows(columns []column, width, next int) (found []Span) {
	for len(columns) > 0 && next > 0 {
		at := next
		var row []cell
		if row, next = l.row(at); l.isRule(at) {
			continue
		}
		if l.separator == spaces && len(row) == width+1 { // a data frame numbers its rows
			row = row[1:]
		}
		if len(row) < min(width, 2) || len(row) == 1 && !l.isLoneValue(row[0]) {
			break
		}
		if len(row) == width {
			found = append(found, l.inRow(columns, row)...)
		} else {
			found = append(found, l.inOddRow(columns, row, max(0, len(row)-width))...)
		}
		l.rowsEnd = cmp.Or(next, at+1)
	}
	return found
}

// isLoneValue reports whether a line could be a row of a table with one column.
func (l lines) isLoneValue(whole cell) bool {
	line := l.text[whole.from:whole.to]
	return slices.ContainsFunc([]byte(line), isAlnum) && !strings.Contains(line, " ") && !strings.HasSuffix(line, ",")
}

// inOddRow reads a row with too few cells, or with separators in a cell, which may be the secret's.
func (l lines) inOddRow(columns []column, row []cell, extra int) (found []Span) {
	for _, each := range columns {
		if each.index >= len(row) {
			continue
		}
		each.isDoubtful = true
		at := row[each.index]
		if end := row[each.index+extra].to; !strings.ContainsAny(l.text[at.from:end], `" \`) {
			at.to = end
		}
		found = append(found, l.inCell(each, at)...)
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
		if start == 0 {
			return start, true
		}
		if byteBefore(l.text, start) == '\n' { // which may be that of a string within the line
			return start, charAt(l.text, startOfChar(l.text, start)).level == l.level
		}
		if byteBefore(l.text, start) == '"' && charAt(l.text, startOfChar(l.text, start)).level < l.level {
			return start, true
		}
	}
	return 0, false
}

func (l lines) endsString(c char, at int) bool {
	return c.end == at || c.is == '"' && c.level < l.level
}

// isDrawn reports whether the line at at starts with a border.
func (l lines) isDrawn(at int) bool {
	return (l.separator == "|" || l.separator == "│") && strings.HasPrefix(l.text[skip(l.text, at, isBlank):], l.separator)
}

// row splits the line at at. next is where the following line starts, or zero if there is none.
func (l lines) row(at int) (cells []cell, next int) {
	if l.separator != "\t" {
		at = l.afterMargin(at)
	}
	isDrawn := l.isDrawn(at)
	if strings.HasPrefix(l.text[at:], "||") && isDrawn { // Jira's header
		l.separator = "||"
	}
	if isDrawn {
		at += len(l.separator)
	}
	from, inQuotes := at, false
	for start := at; at-start < longest; {
		c := charAt(l.text, at)
		switch {
		case c.is == '\n' && !inQuotes:
			next = c.end
			fallthrough
		case l.endsString(c, at):
			if last := l.trimmed(from, at); !last.isEmpty() || len(cells) == 0 || !isDrawn && l.separator != spaces {
				cells = append(cells, last)
			}
			return cells, next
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

// afterMargin passes over a line's indent, and the number that `cat -n` gives it.
func (l lines) afterMargin(at int) int {
	at = skip(l.text, at, isBlank)
	if tab := charAt(l.text, skip(l.text, at, isDigit)); tab.is == '\t' {
		return tab.end
	}
	return at
}

// trimmed returns a cell without its padding and its quotes. One that may be a piece of JSON counts as empty.
func (l lines) trimmed(from, to int) cell {
	text := l.text[:to]
	from = skip(text, from, isSpace)
	first, last, quotes := charAt(text, from), char{end: from}, 0
	for at := from; at < to; {
		c := charAt(text, at)
		if c.is == '"' {
			quotes++
		}
		if !isSpace(c.is) {
			last = c
		}
		at = c.end
	}
	inner := cell{from, last.end, l.level / 2}
	if isQuote(first.is) && last.is == first.is && last.end > first.end {
		inner.from, inner.to = first.end, startOfChar(text, last.end)
		if first.is == '"' {
			quotes -= 2
		}
	}
	if quotes > 0 && (l.level == 1 || strings.ContainsAny(text[from:], "{}[]:,")) {
		return cell{from: from, to: from}
	}
	return inner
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
			return len(row) == width && (width > 1 || l.isLoneValue(row[0]))
		}
		start = above
	}
	return false
}
