package secret

import (
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// A value may also stand inside a list or an object under its name, or beside its name.

// container reads the list or object that opens at at, and returns where it stopped.
// member is the name that it has inside the outermost one, if any.
func (n *naming) container(at int, member string, depth int) int {
	for at++; depth < deepest; {
		at = skip(n.text, at, func(b byte) bool { return isSpace(b) || b == ',' })
		c, name := charAt(n.text, at), member
		if n.opensString(c) {
			from, to, after := quoted(n.text, at)
			if colon := charAt(n.text, skip(n.text, after, isBlank)); colon.is == ':' {
				name, at = n.text[from:to], skip(n.text, colon.end, isSpace)
				c = charAt(n.text, at)
			}
		}
		switch {
		case c.is == ']' || c.is == '}':
			return c.end
		case c.is == '[' || c.is == '{':
			at = n.container(c.end-1, name, depth+1)
		case n.opensString(c):
			from, to, after := quoted(n.text, at)
			if after == to {
				return len(n.text)
			}
			n.take(n.kindOfMember(name), from, to, c.level)
			at = after
		case inName(c.is):
			at = n.number(n.kindOfMember(name), at)
		default:
			return len(n.text)
		}
	}
	return len(n.text)
}

// kindOfMember spares what only describes a credential, as the members of its schema do.
func (n *naming) kindOfMember(name string) kind {
	switch {
	case name == "" || n.kind == declared || strings.EqualFold(name, "value"):
		return n.kind
	case describes(name) || n.kind < likely || kindOf(name) == ordinary && slices.Contains(wordsOf(name), "key"):
		return ordinary
	}
	return anyKey
}

const longestOpening = 24

// defines matches a call that gives a name its value, up to the name.
var defines = wire.Pattern(`(?i)(define|[gs]etenv|setdefault|setProperty|\.put)\( ?[^\s,]{1,8}$`)

// besideName reads the value that goes with a name that is itself a string:
// {"name": "Authorization", "value": …}, define("DB_PASSWORD", …) and ["--password", …].
func (n *naming) besideName(from int, isOption bool) {
	after := n.quote.end
	opening, said := from, n.kind
	for c := byteBefore(n.text, opening); !isQuote(c); c = byteBefore(n.text, opening) {
		if c < ' ' || c == '=' || from-opening > longestName {
			return
		}
		if c == ' ' { // a title, or the end of a sentence
			n.kind = min(n.kind, usualKey)
		}
		opening--
	}
	next := skip(n.text, after, func(b byte) bool { return isSpace(b) || b == ',' })
	if c := charAt(n.text, next); n.hasNamesQuote(c) {
		start, end, past := quoted(n.text, next)
		if follows := charAt(n.text, skip(n.text, past, isSpace)).is; follows != ':' {
			switch {
			case isOption && !strings.HasPrefix(n.text[start:], "--"):
				n.take(n.kind, start, end, c.level)
			case follows == ']' && strings.Contains(n.label, "-") && isUpper(n.label[0]): // a header
				n.take(min(n.kind, likely), start, end, c.level)
			case follows == ')' && defines().MatchString(n.text[max(0, opening-longestOpening):opening]):
				if isRandom(strings.ReplaceAll(n.text[start:end], " ", ""), 32) { // WordPress draws spaces too
					n.kind = certain
				}
				n.take(n.kind, start, end, c.level)
			case follows == ']' && said == certain && n.opensRow(opening) && mayBeChosen(n.text[start:end]):
				n.take(likely, start, end, c.level)
			case follows == ']' || follows == ')': // or else it is a list of names
				n.take(min(n.kind, usualKey), start, end, c.level)
			}
			return
		}
	}
	if !n.valueMember(after) {
		n.earlierValueMember()
	}
}

// afterSelector reads the value beside a selector that ends with a name: {"selector": "input[type=password]", "value": …}.
func (f *finder) afterSelector(from, to int) []Span {
	bracket := charAt(f.text, to)
	if isQuote(bracket.is) {
		bracket = charAt(f.text, bracket.end)
	}
	if bracket.is != ']' || from == 0 {
		return nil
	}
	opening := from
	if isQuote(byteBefore(f.text, from)) {
		opening = startOfChar(f.text, from)
	}
	closing := charAt(f.text, bracket.end)
	if byteBefore(f.text, opening) != '=' || !isQuote(closing.is) {
		return nil
	}
	n := naming{finder: f, label: f.text[from:to], at: from, kind: kindOf(f.text[from:to]), quote: closing}
	if n.kind >= likely && !n.valueMember(closing.end) {
		n.earlierValueMember()
	}
	return n.found
}

// opensRow reports whether the string whose text starts at at is the first cell of a sheet's row:
// it is first in its list, and that is in another, or else the string is a title.
func (n *naming) opensRow(at int) bool {
	quote := startOfChar(n.text, at)
	start := max(0, quote-longestName)
	const layout = " \t\r\n" + `\trn`
	before, isFirst := strings.CutSuffix(strings.TrimRight(n.text[start:quote], layout), "[")
	before = strings.TrimRight(before, layout+",")
	isTitle := at < n.at || isUpper(n.text[at])
	return isFirst && (isTitle || strings.HasSuffix(before, "[") || strings.HasSuffix(before, "]"))
}

// mayBeChosen is false of what could be the next name in a list of them.
func mayBeChosen(value string) bool {
	isIdentifier := all(value, inWord) && (strings.Contains(value, "_") || all(value, isLetter))
	return !isIdentifier && !isoDate().MatchString(value) && (looksChosen(value) || strings.Count(value, "-") > 1)
}

// earlierValueMember is valueMember from the start of the object that has the name as one of its members.
func (n *naming) earlierValueMember() {
	const reach, mostTries = 512, 4
	start := max(0, n.at-reach)
	before := n.text[start:n.at]
	for range mostTries { // a brace may be in a string, or open another member
		brace := strings.LastIndexByte(before, '{')
		if brace < 0 {
			return
		}
		if n.holdsName(start + brace + 1) {
			n.valueMember(start + brace + 1)
			return
		}
		before = before[:brace]
	}
}

// holdsName reports whether the name is one of the strings of the object whose members start at at.
func (n *naming) holdsName(at int) bool {
	for depth := 0; depth >= 0 && at < n.at; {
		c := charAt(n.text, at)
		switch {
		case n.hasNamesQuote(c):
			_, _, c.end = quoted(n.text, at)
			if c.end > n.at {
				return depth == 0
			}
		case c.is == '{' || c.is == '[':
			depth++
		case c.is == '}' || c.is == ']':
			depth--
		}
		at = c.end
	}
	return false
}

// valueMember reads on through the members of an object to the one called value or text, and reports whether it is there.
// Its name has the same quotes as the name that led here, or none.
func (n *naming) valueMember(at int) bool {
	const mostMembers = 8
	for range mostMembers {
		at = skip(n.text, at, func(b byte) bool { return isSpace(b) || b == ',' })
		from, to := at, skip(n.text, at, isLetter)
		after := to
		first := charAt(n.text, at)
		nameIsQuoted := isQuote(first.is)
		if nameIsQuoted && !n.hasNamesQuote(first) {
			return false
		}
		if nameIsQuoted {
			from, to, after = quoted(n.text, at)
		}
		sign := charAt(n.text, skip(n.text, after, isBlank))
		if sign.is != ':' && sign.is != '=' {
			return false
		}
		member := strings.ToLower(n.text[from:to])
		if member == "text" { // which may as well be a caption
			n.kind = min(n.kind, likely)
		}
		if member == "value" || strings.HasSuffix(member, "_value") && n.kind >= likely || member == "text" && nameIsQuoted {
			n.afterSign(after, nameIsQuoted)
			return true
		}
		if !nameIsQuoted {
			return false
		}
		at = skip(n.text, sign.end, isSpace)
		if isQuote(charAt(n.text, at).is) {
			_, _, at = quoted(n.text, at)
		} else {
			at = skip(n.text, at, inName)
		}
	}
	return false
}
