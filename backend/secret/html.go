package secret

import "strings"

// inHTML returns the secrets in or under the row of an HTML table that has a name between from and to.
func (f *finder) inHTML(from, to int) (found []Span) {
	if from < f.htmlEnd || byteBefore(f.text, from) != '>' && charAt(f.text, to).is != '<' {
		return nil
	}
	start, isFound := f.startOfRow(from)
	if f.htmlEnd = to; !isFound {
		return nil
	}
	header, next := f.htmlRow(start)
	if pairs := f.inPairs(header); len(pairs) > 0 || !f.isFirstRow(start) {
		return pairs
	}
	for columns := f.columnsOf(header, false); len(columns) > 0 && next > 0; {
		var row []cell
		row, next = f.htmlRow(next)
		found = append(found, f.inRow(columns, row)...)
	}
	return found
}

// startOfRow returns where the last tr before at is named, opening or closing.
func (f *finder) startOfRow(at int) (_ int, isFound bool) {
	reach := max(f.htmlEnd, at-widestHeader)
	for at > reach {
		at = reach + max(0, strings.LastIndex(f.text[reach:at], "tr"))
		if strings.HasPrefix(f.text[at:], "tr") && byteBefore(f.text, at) == '<' && endsWord(f.text, at+len("tr")) {
			return at, true
		}
	}
	return 0, false
}

func (f *finder) isFirstRow(start int) bool {
	before := f.text[max(0, start-longestName):start]
	return !strings.Contains(before[max(0, strings.LastIndex(before, "table")):], "/tr")
}

// htmlRow returns the first text of each cell up to the end of a row. next is zero at the end of the table.
func (f *finder) htmlRow(at int) (cells []cell, next int) {
	text := f.text[:min(len(f.text), at+longest)]
	for {
		from := skip(text, charAt(text, skip(text, at, func(b byte) bool { return b != '>' })).end, isSpace)
		to := skip(text, from, func(b byte) bool { return b != '<' && b != '"' && b != '\n' })
		if last := len(cells) - 1; last >= 0 && cells[last].isEmpty() && charAt(text, to).is != '"' {
			cells[last] = cell{from, from + len(strings.TrimRight(text[from:to], " ")), 1}
		}
		at = charAt(text, skip(text, to, func(b byte) bool { return b != '<' })).end
		f.htmlEnd = max(f.htmlEnd, at)
		switch text[at:skip(text, at, func(b byte) bool { return isLetter(b) || b == '/' })] {
		case "td", "th":
			cells = append(cells, cell{})
		case "/tr":
			return cells, at
		case "/table":
			return nil, 0
		}
		if at == len(text) {
			return nil, 0
		}
	}
}
