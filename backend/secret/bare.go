package secret

import (
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// A value without quotes has to be told from the code and the prose around it.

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
	if where == inListing && n.kind >= likely && n.kind != declared {
		n.found = append(n.found, n.afterUser(to)...)
	}
	if from >= n.cookiesEnd && strings.HasSuffix(strings.ToLower(n.label), "cookie") && strings.Contains(n.text[from:to], "=") {
		n.cookiesEnd = n.endOfLine(from, 0)
		n.take(n.kind, from, n.cookiesEnd, 1)
		return
	}
	if n.inConnectionString && strings.HasPrefix(n.text[from:], "{") { // braces quote a semicolon
		n.take(n.kind, from+1, n.endOfLine(from, '}'), 1)
		return
	}
	if n.inConnectionString && strings.HasPrefix(n.text[n.endOfLine(from, ';'):], ";") {
		to = n.endOfLine(from, ';')
	}
	if block := charAt(n.text, to); block.is == '\n' && where == inListing && slices.Contains([]string{"|", "|-", ">", ">-"}, unescape(n.text[from:to], 1)) {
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
	case where == inListing && n.kind == certain && endsLine && looksGenerated(value):
		return false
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

// looksGenerated tells a password with a bracket in it from code, whose brackets
// come in pairs or end the line, and have no word straight after them.
func looksGenerated(value string) bool {
	closing := strings.LastIndexAny(value, ")]}")
	leftOpen := closing < 0 && strings.ContainsAny(value, "([{") && strings.IndexByte("([{,:", value[len(value)-1]) < 0
	runsOn := closing >= 0 && isAlnum(charAt(value, closing+1).is)
	return (leftOpen || runsOn) && strings.ContainsAny(value, "0123456789")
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
			if rest := n.text[c.end:min(len(n.text), c.end+50)]; strings.HasPrefix(rest, "&") || strings.ContainsAny(rest, `=\`) && nextPair().MatchString(rest) {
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
	value := n.text[from:to]
	if strings.Contains(closers, ")") {
		value = strings.TrimSuffix(value, "):") // def login(password=None):
	}
	return from + len(strings.TrimRight(value, closers))
}
