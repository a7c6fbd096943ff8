package secret

import (
	"slices"
	"strings"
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

// besideName reads the value that goes with a name that is itself a string:
// {"name": "Authorization", "value": …}, define("DB_PASSWORD", …) and ["--password", …].
func (n *naming) besideName(from int, isOption bool) {
	after := n.quote.end
	opening := from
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
			case follows == ']' || follows == ')': // or else it is a list of names
				n.take(min(n.kind, usualKey), start, end, c.level)
			}
			return
		}
	}
	if !n.valueMember(after) {
		n.earlierValueMember(from)
	}
}

// earlierValueMember is valueMember from the start of the object that has a name as one of its members.
func (n *naming) earlierValueMember(name int) {
	const reach = 512
	before := n.text[max(0, name-reach):name]
	opening := strings.LastIndexAny(before, "{}")
	inList := strings.LastIndexByte(before, '[') > max(opening, strings.LastIndexByte(before, ']'))
	if opening >= 0 && before[opening] == '{' && !inList {
		n.valueMember(name - len(before) + opening + 1)
	}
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
		if member == "value" || member == "text" && nameIsQuoted {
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
