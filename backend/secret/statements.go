package secret

import (
	"cmp"
	"strconv"
	"strings"

	"patchbay/backend/wire"
)

// A statement may name a column and leave its value to a list beside it:
// {"sql": "UPDATE users SET password = $1", "params": […]}.

var (
	// parameter matches $1, ?1, ?, %s, :name, @name and %(name)s, also as a function's first argument.
	parameter = wire.Pattern(`^(?:\w+\()?(?:[$?:](\d+)|(\?|%s)|(?:[:@$]|%\()(\w+))($|[\s,;:)|"\\])`)
	// startsSQL matches a statement of SQL or a language like it, and namesSQL the name of a member that may hold only part of one.
	startsSQL = wire.Pattern(`^(?i)(\s|\\+[nrt]|\(|/\*.*?\*/|--.*?\\+n)*(select|insert|update|delete|replace|merge|upsert|with|alter|create|call|exec|execute|begin|declare|` +
		`set|grant|revoke|use|do|prepare|explain|copy|attach|pragma|match|optional|unwind|foreach|load|for|let|define)(\s|\\+[nrt]|\()`)
	namesSQL    = wire.Pattern(`(?i)(sql|where|statement)(\\*"|\\+u0022): ?$`)
	namesValues = wire.Pattern(`(?i)(param(eter)?s|values|arg(ument)?s|bind(ing)?s|replacements)(\\*"|\\+u0022): ?[\[{]`)
)

// statement is the latest string that had a parameter. It is kept so that it is read once for all of them.
type statement struct {
	end    int
	list   cell   // of its values, with the brackets
	values []cell // of that list, unless it is an object
	// So many parameters without a number come before counted.
	unnumbered, counted int
}

// boundTo returns the value for the parameter at at, if there is one.
func (f *finder) boundTo(at int) (value cell) {
	near := f.text[at:min(len(f.text), at+2*longestOpening)]
	if !strings.ContainsAny(near, "$?:@%") {
		return cell{}
	}
	match := parameter().FindStringSubmatch(near)
	if match == nil {
		return cell{}
	}
	if at >= f.statement.end {
		f.statement = f.statementAround(at)
	}
	s := &f.statement
	if s.list.isEmpty() {
		return cell{}
	}
	number, _ := strconv.Atoi(match[1])
	if match[2] != "" && at >= s.counted {
		if s.countTo(f.text[:s.end], at, match[2]); s.counted == at { // or else it is in a literal
			number = s.unnumbered + 1
		}
	}
	if number > 0 && number <= len(s.values) {
		return s.values[number-1]
	}
	object := f.text[s.list.from:min(s.list.to, s.list.from+widestHeader)]
	if named := Under(object, cmp.Or(match[3], match[1])); len(named) > 0 {
		return cell{s.list.from + named[0].From, s.list.from + named[0].To, s.list.level}
	}
	return cell{}
}

// countTo counts the parameters up to end, passing over literals, quoted names and comments.
func (s *statement) countTo(text string, end int, sign string) {
	for s.counted < end {
		c, rest := charAt(text, s.counted), text[s.counted:]
		switch {
		case isQuote(c.is):
			_, _, c.end = literal(text, s.counted)
		case strings.HasPrefix(rest, "--"):
			c.end = skip(text, c.end, func(b byte) bool { return b != '\n' })
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest, "*/")
			c.end = s.counted + len(comment)
		case strings.HasPrefix(rest, "%%"):
			c.end++
		case strings.HasPrefix(rest, sign):
			s.unnumbered++
		}
		s.counted = c.end
	}
}

// statementAround reads the member whose string has at, and the values that the same object has after or before it.
func (f *finder) statementAround(at int) statement {
	reach := max(f.statement.end, at-widestHeader)
	opening := at
	for colon := at; opening == at; {
		if colon = reach + strings.LastIndexByte(f.text[reach:colon], ':'); colon < reach {
			return statement{end: at}
		}
		if next := skip(f.text, colon+1, isBlank); charAt(f.text, next).is == '"' {
			opening = next
		}
	}
	_, _, end := quoted(f.text, opening)
	if end <= at {
		return statement{end: at}
	}
	s := statement{end: end, counted: charAt(f.text, opening).end, list: cell{level: charAt(f.text, opening).level}}
	// A shell's command has $1 too, and a password may start with any of these signs.
	if !startsSQL().MatchString(f.text[s.counted:at]) && !namesSQL().MatchString(f.text[max(0, opening-longestOpening):opening]) {
		return s
	}
	after, _, _ := strings.Cut(f.text[end:min(len(f.text), end+2*longestName)], "}")
	list, limit := 0, longest
	if match := namesValues().FindStringIndex(after); match != nil {
		list = end + match[1] - 1
	} else if matches := namesValues().FindAllStringIndex(f.text[reach:opening], -1); matches != nil {
		list = reach + matches[len(matches)-1][1] - 1
		limit = opening - list
	} else {
		return s
	}
	if f.values.from < list && list < f.values.to { // or lists within lists would be read again for each
		return s
	}
	text := f.text[:min(len(f.text), list+limit)]
	listEnd := endOfItem(text, list)
	if list < opening && (listEnd == opening || strings.Contains(f.text[listEnd:opening], "{")) { // it is another object's
		return s
	}
	s.list.from, s.list.to = list, listEnd
	f.values = s.list
	if text[list] == '[' {
		values, _ := f.tuple(list, limit)
		s.values = f.onlyLiterals(values)
	}
	return s
}

// boundInRow returns the secrets for the parameters that a row of INSERT has.
func (f *finder) boundInRow(columns []column, row []cell) (found []Span) {
	for _, each := range columns {
		if each.index < len(row) && row[each.index].level == 0 && !row[each.index].isEmpty() {
			found = append(found, f.inCell(each, f.boundTo(row[each.index].from))...)
		}
	}
	return found
}

// takeBound takes the value for "name = $1", and reports whether there is one. at is past the sign.
func (n *naming) takeBound(at int) bool {
	if n.kind < usualKey || n.kind == declared {
		return false
	}
	value := n.boundTo(skip(n.text, at, isBlank))
	n.take(n.kind, value.from, value.to, value.level)
	return !value.isEmpty()
}
