package secret

import (
	"slices"
	"strings"

	"patchbay/backend/wire"
)

const (
	longestName = 100
	// deepest keeps nested lists from being read again for each name in them.
	deepest = 6
)

var schemes = setOf("bearer basic token dpop apikey api-key key bot ssws oauth digest negotiate ntlm")

// mayHaveValue spares most words of prose a closer look.
func (f finder) mayHaveValue(from, to int) bool {
	if from == to || to == len(f.text) || to-from > longestName || strings.HasSuffix(f.text[:from], "[masked:") {
		return false
	}
	if from > 0 && f.text[from-1] == ':' && f.text[to] == ':' && inWord(charAt(f.text, to+1).is) { // the middle of an ARN or a key of a store
		return false
	}
	if f.text[to] != ' ' || f.text[from] == '-' {
		return true
	}
	return !isLetter(charAt(f.text, to+1).is) || strings.HasPrefix(f.text[to:], " is") || afterControl(f.text, to) > to || startsRandom(f.text, to+1)
}

// startsRandom reports whether the word at at is worth hiding after a credential's name and a space.
func startsRandom(text string, at int) bool {
	near := text[:min(len(text), at+longestName)]
	end := at
	for end < len(near) && inToken(near[end]) {
		end++
	}
	return isRandom(near[at:end], 12)
}

// afterControl passes over the rest of a name such as "Password field".
func afterControl(text string, at int) int {
	for _, control := range []string{" field", " input", " textbox", " box"} {
		if strings.HasPrefix(text[at:], control) {
			return at + len(control)
		}
	}
	return at
}

// qualified returns a name with the word before it, where that is part of it: "API key: …".
func (f finder) qualified(from, to int) string {
	if from < 2 || f.text[from-1] != ' ' || f.text[to] == '=' || !isLetter(f.text[from-2]) || !all(f.text[from+1:to], isLower) {
		return f.text[from:to]
	}
	before, _ := nameAround(f.text, from-2)
	return f.text[max(before, to-longestName):to]
}

// naming is a name whose values are being read.
type naming struct {
	finder
	label string
	kind  kind
	quote char // that closes the name, if one does
	found []Span

	inConnectionString bool // where a value ends at a semicolon, and may have spaces
}

// valuesOf returns the secrets under the name between from and to.
func (f finder) valuesOf(from, to int, kind kind) []Span {
	n := &naming{finder: f, label: strings.Trim(f.text[from:to], "-."), kind: kind}
	n.inConnectionString = kind == certain && byteBefore(f.text, from) == ';' && strings.HasPrefix(f.text[to:], "=")
	at := afterControl(f.text, to)
	closing := charAt(f.text, at)
	if isQuote(closing.is) {
		n.quote = closing
		at = skip(f.text, closing.end, func(b byte) bool { return b == ']' }) // as in env["TOKEN"]
	}
	sign := charAt(f.text, skip(f.text, at, isBlank))
	isOption := f.text[from] == '-'
	switch rest := f.text[at:]; {
	case sign.is == ':' || sign.is == '=':
		n.afterSign(at, isQuote(closing.is))
	case sign.is == '>' && byteBefore(f.text, from) == '<':
		end := skip(f.text, sign.end, func(b byte) bool { return b != '<' && b != '"' && b != '\n' && b != '\\' })
		if c := charAt(f.text, end); c.is == '<' && charAt(f.text, c.end).is == '/' {
			n.take(kind, sign.end, end, 1)
		}
	case isQuote(closing.is) && (sign.is == ',' || sign.is == '}' || sign.is == 0 || isSpace(sign.is)) && kind != declared && kind != hinted:
		n.besideName(from, isOption)
	case isQuote(closing.is) && sign.is == ')': // getByLabel('Password').fill(…)
		if call := typing().FindString(rest[:min(len(rest), 30)]); call != "" {
			n.value(at+len(call), inAssignment)
		}
	case isOption && isBlank(charAt(f.text, at).is) && sign.is != '-':
		n.value(skip(f.text, at, isBlank), inAssignment)
	case strings.HasPrefix(rest, " is ") || strings.HasPrefix(rest, " is: "):
		n.value(skip(f.text, at+len(" is "), isBlank), inProse)
	case sign.is == '\'' && n.label == "PASSWORD", kind == pin && isDigit(sign.is): // SQL, and "PIN 4821"
		n.value(sign.end-1, inProse)
	case kind >= likely && isBlank(charAt(f.text, at).is) && startsRandom(f.text, skip(f.text, at, isBlank)):
		n.bare(skip(f.text, at, isBlank), inAssignment)
	case kind != declared:
		n.valueMember(at)
	}
	return n.found
}

var typing = wire.Pattern(`^\)\.(fill|type|send_keys|sendKeys)\(`)

// context is where a value without quotes stands, which says how it may be told from a word.
type context int

const (
	inJSON       context = iota // only a number can be one
	inAssignment                // NAME=value
	inListing                   // name: value, which code and messages also have
	inProse
)

func (n *naming) afterSign(at int, nameIsQuoted bool) {
	signed := skip(n.text, skip(n.text, at, isBlank), func(b byte) bool { return b == ':' || b == '=' || b == '>' })
	start := skip(n.text, signed, isBlank)
	switch first := charAt(n.text, at); {
	case nameIsQuoted:
		n.value(skip(n.text, start, isSpace), inJSON)
	case first.is == ':' && charAt(n.text, first.end).is == ':': // Token::new
	case first.is == '=' && first.end == signed && start > signed: // nothing was assigned
	case first.is == '=' && first.end == signed:
		n.value(start, inAssignment)
	case first.is == ':' && start == signed && n.kind < likely: // a key of a store, such as session:17
	default:
		n.value(start, inListing)
	}
}

func (n *naming) value(at int, where context) {
	switch c := charAt(n.text, at); {
	case isQuote(c.is) && !n.opensString(c):
	case isQuote(c.is):
		from, to, _ := quoted(n.text, at)
		n.take(n.kindIn(where), from, to, c.level)
	case (c.is == '[' || c.is == '{') && (where == inJSON || where == inListing):
		n.container(at, "", 0)
	case where == inJSON:
		n.number(n.kind, at)
	default:
		n.bare(at, where)
	}
}

func (n *naming) hasNamesQuote(c char) bool { return c.is == n.quote.is && c.level == n.quote.level }

// kindIn asks more of a value in a sentence: "the password is 'wrong'".
func (n *naming) kindIn(where context) kind {
	if where == inProse && n.kind == certain && n.label != "PASSWORD" {
		return likely
	}
	return n.kind
}

// opensString tells a quote that opens a value from the one that ends the string around "Password: ".
func (n *naming) opensString(c char) bool {
	if !isQuote(c.is) || n.hasNamesQuote(c) || c.is == '"' && c.level < n.quote.level {
		return n.hasNamesQuote(c) && c.is != 0
	}
	next := charAt(n.text, c.end)
	return next.is != 0 && !isSpace(next.is) && strings.IndexByte(",]}):", next.is) < 0 && (next.is != '"' || next.level >= c.level)
}

func (n *naming) number(kind kind, at int) (end int) {
	end = skip(n.text, at, func(b byte) bool { return inName(b) || b == '+' })
	// Under most names a short number is a count or a switch.
	if number := n.text[at:end]; isNumber(number) && (kind == declared || len(number) >= 4 || kind == pin && n.label != "pin") {
		n.take(kind, at, end, 1)
	}
	return end
}

// take adds the text between from and to, if it fits. Of "Bearer X" it takes only X.
func (n *naming) take(kind kind, from, to, level int) {
	if scheme, _, spaced := strings.Cut(n.text[from:min(to, from+12)], " "); spaced && kind != declared && schemes[strings.ToLower(scheme)] {
		if token := n.text[from+len(scheme)+1 : to]; !strings.Contains(token, " ") && (kind >= likely || !isWord(token)) {
			from, kind = to-len(token), certain
		}
	}
	value := unescape(n.text[from:to], level)
	isDigest := kind == anyKey && !n.setting && n.label == "key" && len(value) == 40 && all(value, isHex)
	isVerdict := kind == certain && strings.EqualFold(n.label, "pass") && !all(value, func(b byte) bool { return b > ' ' && b < 0x80 })
	if !isDigest && !isVerdict && fits(kind, value, n.setting) {
		n.found = append(n.found, Span{Secret{n.label, value}, from, to})
	}
}

// nextPair starts the next of several pairs that have nothing between them.
var nextPair = wire.Pattern(`^[\w. -]{1,40}(=|\\+u003d)`)

var typeName = wire.Pattern(`^[A-Z]\w*(Str|String|Type|Token|Secret|Key|Credentials?|Cookie|Bytes)$`)

// inCode matches what reads a credential and holds none: get("x"), env[0], self.password.
var inCode = wire.Pattern(`^[A-Za-z_$][\w$]*(\??\.[A-Za-z_$][\w$]*)*[(\[{<]|^(self|this|process|os|env|config|settings|args|opts|options|params|req|request|data|var|local|user)\.[A-Za-z_]`)

func (n *naming) bare(from int, where context) {
	to := n.endOfBare(from)
	if next := skip(n.text, to, isBlank); next > to && n.kind >= likely && schemes[strings.ToLower(n.text[from:to])] {
		n.take(n.kind, from, max(to, n.endOfBare(next)), 1)
		return
	}
	if strings.HasSuffix(strings.ToLower(n.label), "cookie") && strings.Contains(n.text[from:to], "=") {
		n.take(n.kind, from, n.endOfLine(from, 0), 1)
		return
	}
	if n.inConnectionString && strings.HasPrefix(n.text[n.endOfLine(from, ';'):], ";") {
		to = n.endOfLine(from, ';')
	}
	if block := charAt(n.text, to); block.is == '\n' && where == inListing && strings.HasPrefix("|-", n.text[from:to]) && to > from {
		from = skip(n.text, block.end, isBlank)
		n.take(n.kind, from, n.endOfLine(from, 0), 1)
		return
	}
	if value := n.text[from:to]; value != "" && (n.kind == declared || !n.readsAsCode(from, to, where)) {
		n.take(n.kindIn(where), from, to, 1)
	}
}

// endOfLine returns where a line ends, or the string that it is in, or else where stop is.
func (n *naming) endOfLine(from int, stop byte) int {
	const reach = 8 << 10
	for to := from; ; {
		c := charAt(n.text, to)
		if c.is < ' ' || c.is == stop || c.is == '\\' || isQuote(c.is) || to-from > reach {
			return to
		}
		to = c.end
	}
}

// readsAsCode reports whether a value without quotes is more likely an expression, a type or the start of a sentence.
func (n *naming) readsAsCode(from, to int, where context) bool {
	value := n.text[from:to]
	next := charAt(n.text, skip(n.text, to, isBlank)).is
	endsLine := next == 0 || next == '\n' || next == '\r' || next == '"' || next == '#'
	isIdentifier := all(value, func(b byte) bool { return isLetter(b) || b == '_' })
	switch {
	case isShortNumber(value) && len(value) < 3, strings.HasPrefix(strings.TrimPrefix(value, "-"), "0x") && len(value) < 12:
		return true
	case where == inAssignment && n.kind == certain && n.label == strings.ToUpper(n.label) && !strings.Contains(value, "env") && next != ',':
		return !slices.ContainsFunc([]byte(value), isAlnum) // a line of an environment file
	case strings.ContainsAny(value, "([{<.") && inCode().MatchString(value):
		return true
	case isRandom(value, 10) && !strings.ContainsAny(value, "(){}[]"):
		return false
	case where == inAssignment:
		return isIdentifier && (next == ',' || next == ')') || !slices.ContainsFunc([]byte(value), isAlnum)
	case isIdentifier:
		inYAML := byteBefore(n.text, len(strings.TrimRight(n.text[:from], " "))) == ':' && !typeName().MatchString(value)
		return where == inProse || !endsLine || !isWord(value) && !inYAML || strings.Contains(n.label, ".") && Name(value)
	}
	// What a person has chosen has a digit or a sign in it, and ends its line or its sentence.
	return strings.ContainsAny(value, "(){}[]<>|") || !isAlnum(value[0]) || !strings.ContainsAny(value, "0123456789!@#%-") ||
		next == ';' || next == '{' || next == '(' || next == '='
}

func (n *naming) endOfBare(from int) int {
	// Past this only a token's characters go on, or a run of names would be read again for each.
	limit := from + 256
	to := from
	for c := charAt(n.text, to); c.is > ' ' && c.is != '\\' && !isQuote(c.is) && to < limit; c = charAt(n.text, to) {
		if c.is == '<' && charAt(n.text, c.end).is == '/' {
			break
		}
		if c.is == '|' && strings.HasPrefix(n.text[c.end:], "http") {
			break
		}
		if c.is == '&' || c.is == ';' || c.is == ',' {
			if rest := n.text[c.end:min(len(n.text), c.end+50)]; strings.HasPrefix(rest, "&") || nextPair().MatchString(rest) {
				break
			}
		}
		to = c.end
	}
	if to >= limit {
		near := n.text[:min(len(n.text), from+longest)]
		to = skip(near, to, func(b byte) bool { return inCredentials(b) && b != '=' })
		to = skip(near, to, func(b byte) bool { return b == '=' })
	}
	closers := ",;.)]}"
	if strings.ContainsAny(n.text[from:to], "([{") {
		closers = ",;."
	}
	return from + len(strings.TrimRight(n.text[from:to], closers))
}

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
			if isOption && !strings.HasPrefix(n.text[start:], "--") {
				n.take(n.kind, start, end, c.level)
			} else if follows == ']' && strings.Contains(n.label, "-") && isUpper(n.label[0]) { // a header
				n.take(min(n.kind, likely), start, end, c.level)
			} else if follows == ']' || follows == ')' { // or else it is a list of names
				n.take(min(n.kind, usualKey), start, end, c.level)
			}
			return
		}
	}
	const reach = 512
	before := n.text[max(0, from-reach):from]
	if brace := strings.LastIndexAny(before, "{}"); !n.valueMember(after) && brace >= 0 && before[brace] == '{' {
		n.valueMember(from - len(before) + brace + 1)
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
