package secret

import (
	"cmp"
	"strings"

	"patchbay/backend/wire"
)

// A table may be lists: a sheet's [["user", "password"], ["ann", …]], a query's
// {"columns": […], "rows": [[…]]}, or INSERT INTO t (user, password) VALUES (…).

var (
	namesColumns = wire.Pattern(`(?i)(col(umn)?s|column_?names|headers?|fields|meta)(\\*["']|\\+u002[27])?\s?[:=]\s?$`)
	startsValues = wire.Pattern(`^(?i)VALUES?\b`)
)

// inTuples returns the secrets in the rows that follow the list which has a name at name.
func (f *finder) inTuples(name int) (found []Span) {
	if name < f.tuplesEnd {
		return nil
	}
	reach := max(f.tuplesEnd, name-widestHeader)
	opening := strings.LastIndexAny(f.text[reach:name], "[(")
	f.tuplesEnd = name
	if opening < 0 {
		return nil
	}
	opening += reach
	header, end := f.tuple(opening, widestHeader)
	if end <= name {
		return nil
	}
	at := f.firstRow(opening, end)
	isPair := len(header) == 2 && name < header[0].to && f.opensOuterList(opening) // the first of [["password", …], ["user", …]]
	if at == 0 || isPair {
		return nil
	}
	columns := f.columnsOf(header, false)
	for len(columns) > 0 && opensTuple(charAt(f.text, at).is) {
		row, end := f.tuple(at, longest)
		f.tuplesEnd = cmp.Or(end, at+longest)
		if end == 0 || len(row) > len(header) {
			break
		}
		// A sheet leaves out the empty cells at the end of a row.
		row = append(row, make([]cell, len(header)-len(row))...)
		found = append(found, f.inRow(columns, f.onlyLiterals(row))...)
		at = skip(f.text, end, isBetweenItems)
	}
	return found
}

func opensTuple(b byte) bool     { return b == '[' || b == '(' }
func isBetweenItems(b byte) bool { return isSpace(b) || b == ',' }

// firstRow returns where the rows start, if the list between opening and end is a header. Otherwise it returns zero.
func (f *finder) firstRow(opening, end int) int {
	next := skip(f.text, end, isSpace)
	if keyword := startsValues().FindString(f.text[next:min(len(f.text), next+len("VALUES "))]); keyword != "" {
		return skip(f.text, next+len(keyword), isSpace)
	}
	if f.opensOuterList(opening) {
		return skip(f.text, end, isBetweenItems)
	}
	if !namesColumns().MatchString(f.text[max(0, opening-longestOpening):opening]) {
		return 0
	}
	for at := end; at < min(len(f.text), end+widestHeader); at++ {
		if f.text[at] != '[' {
			continue
		}
		if row := skip(f.text, at+1, isSpace); opensTuple(charAt(f.text, row).is) {
			return row
		}
	}
	return 0
}

// opensOuterList reports whether the list at at is the first in another.
func (f *finder) opensOuterList(at int) bool {
	reach := max(0, at-longestName)
	outer := strings.LastIndexByte(f.text[reach:at], '[')
	return outer >= 0 && skip(f.text, reach+outer+1, isSpace) == at
}

// tuple reads the list that opens at at. end is past its closing bracket, or zero if that is not within reach.
func (f *finder) tuple(at, reach int) (cells []cell, end int) {
	text := f.text[:min(len(f.text), at+reach)]
	for at++; at < len(text); {
		at = skip(text, at, isBetweenItems)
		c := charAt(text, at)
		if c.is == ']' || c.is == ')' {
			return cells, c.end
		}
		item := cell{from: at, to: endOfItem(text, at)}
		if item.to == at {
			break
		}
		at = item.to
		cells = append(cells, innerText(text[:item.to], item))
	}
	return nil, 0
}

// endOfItem returns where the comma or the bracket after an item of a list is.
func endOfItem(text string, at int) int {
	for depth := 0; at < len(text); {
		c := charAt(text, at)
		switch {
		case isQuote(c.is):
			_, _, c.end = quoted(text, at)
		case opensTuple(c.is) || c.is == '{':
			depth++
		case depth == 0 && strings.IndexByte(",])}", c.is) >= 0:
			return at
		case c.is == ']' || c.is == ')' || c.is == '}':
			depth--
		}
		at = c.end
	}
	return at
}

// innerText narrows an item, with which text ends, to its string: crypt('x') to x, and {"name": "id"} to id.
func innerText(text string, item cell) cell {
	if text[item.from] == '{' {
		names := Under(text[item.from:], "name")
		if len(names) == 0 {
			return cell{}
		}
		return cell{item.from + names[0].From, item.from + names[0].To, 1}
	}
	quote := skip(text, item.from, func(b byte) bool { return !isQuote(b) })
	if quote == len(text) {
		return cell{from: item.from, to: skip(text, item.from, func(b byte) bool { return !isSpace(b) })}
	}
	from, to, _ := quoted(text, quote)
	return cell{from, to, charAt(text, quote).level}
}

// onlyLiterals empties the cells of a row that are neither strings nor numbers, such as NULL and $1.
func (f *finder) onlyLiterals(row []cell) []cell {
	for i, each := range row {
		if each.level == 0 && !isNumber(f.text[each.from:each.to]) {
			row[i] = cell{}
		}
	}
	return row
}
