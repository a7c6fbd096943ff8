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
	unread := f.tuplesEnd
	reach := max(unread, name-widestHeader)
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
	if lineEnd, isDump := f.afterCopy(end); isDump {
		return lines{f, lineEnd.level, "\t"}.inRows(f.columnsOf(header, false), len(header), lineEnd.end)
	}
	at := f.firstRow(unread, opening, end)
	isPair := len(header) == 2 && name < header[0].to && f.isTopRow(opening) // the first of [["password", …], ["user", …]]
	if at == 0 || isPair {
		return nil
	}
	columns := f.columnsOf(header, false)
	for len(columns) > 0 && opensTuple(charAt(f.text, at).is) {
		row, end := f.tuple(at, longest)
		f.tuplesEnd = max(f.tuplesEnd, cmp.Or(end, at+longest))
		if end == 0 || len(row) > len(header) {
			break
		}
		found = append(found, f.boundInRow(columns, row)...)
		found = append(found, f.inRow(columns, f.onlyLiterals(row))...)
		at = skip(f.text, end, isBetweenItems)
	}
	return found
}

func opensTuple(b byte) bool     { return b == '[' || b == '(' }
func isBetweenItems(b byte) bool { return isSpace(b) || b == ',' }

// afterCopy returns the end of the line with which a dump of PostgreSQL goes on after its columns.
func (f *finder) afterCopy(at int) (lineEnd char, isDump bool) {
	const rest = " FROM stdin;"
	lineEnd = charAt(f.text, at+len(rest))
	return lineEnd, strings.HasPrefix(f.text[at:], rest) && lineEnd.is == '\n'
}

// firstRow returns where the rows start, if the list between opening and end is a header. Otherwise it returns zero.
// They may come before it, from unread on.
func (f *finder) firstRow(unread, opening, end int) int {
	next := skip(f.text, end, isSpace)
	if keyword := startsValues().FindString(f.text[next:min(len(f.text), next+len("VALUES "))]); keyword != "" {
		return skip(f.text, next+len(keyword), isSpace)
	}
	if f.isTopRow(opening) {
		return skip(f.text, end, isBetweenItems)
	}
	if !namesColumns().MatchString(f.text[max(0, opening-longestOpening):opening]) {
		return 0
	}
	if row := f.nestedList(end, end+widestHeader); row > 0 {
		return row
	}
	if rows := max(strings.LastIndex(f.text[unread:opening], "rows"), strings.LastIndex(f.text[unread:opening], "data")); rows >= 0 {
		return f.nestedList(unread+rows, unread+rows+longestOpening)
	}
	return 0
}

// nestedList returns where the first list within a list opens, or zero if the outer one does not open before end.
func (f *finder) nestedList(at, end int) int {
	for ; at < min(len(f.text), end); at++ {
		if f.text[at] != '[' {
			continue
		}
		if row := skip(f.text, at+1, isSpace); opensTuple(charAt(f.text, row).is) {
			return row
		}
	}
	return 0
}

// isTopRow reports whether the list at opening is the first in another, but for a sheet's title.
func (f *finder) isTopRow(opening int) bool {
	const reach = 300
	for at := f.nestedList(max(0, opening-reach), opening); at > 0; at = f.nestedList(at, opening) {
		row := at
		for row < opening && opensTuple(f.text[row]) {
			title, end := f.tuple(row, reach)
			if end == 0 || len(title) > 1 {
				break
			}
			row = skip(f.text, end, isBetweenItems)
		}
		if row == opening {
			return true
		}
	}
	return false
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
			_, _, c.end = literal(text, at)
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
	from, to, _ := literal(text, quote)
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

// literal is quoted for SQL too, which has ” or \' for a quote in a string.
func literal(text string, at int) (from, to, after int) {
	from, to, after = quoted(text, at)
	for charAt(text, at).is == '\'' && after > to {
		next := to
		if charAt(text, after).is == '\'' {
			next = after
		} else if text[to-1] != '\\' || strings.IndexByte(",)", charAt(text, after).is) >= 0 {
			break
		}
		_, to, after = quoted(text, next)
	}
	return from, to, after
}
