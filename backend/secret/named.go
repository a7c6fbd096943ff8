package secret

import (
	"strings"

	"patchbay/backend/wire"
)

const (
	longestName = 100
	// deepest keeps nested lists from being read again for each name in them.
	deepest = 6
	// afterName is all that may come straight after a name that has a value.
	afterName = " \t\r\n,:=>\"'`\\"
)

var schemes = setOf("bearer basic token dpop apikey api-key key bot ssws oauth digest negotiate ntlm")

// mayHaveValue spares most words of prose a closer look.
func (f *finder) mayHaveValue(from, to int) bool {
	if to == len(f.text) || strings.IndexByte(afterName, f.text[to]) < 0 { // as in base64, a path or a call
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
	if !strings.HasPrefix(text[at:], " ") {
		return at
	}
	for _, control := range []string{" field", " input", " textbox", " box"} {
		if strings.HasPrefix(text[at:], control) {
			return at + len(control)
		}
	}
	return at
}

// afterOrdinal passes over the number in "Unseal Key 1: …".
func afterOrdinal(text string, at int) int {
	if !strings.HasPrefix(text[at:], " ") {
		return at
	}
	if end := skip(text, at+1, isDigit); charAt(text, end).is == ':' {
		return end
	}
	return at
}

// qualified returns a name with the word before it, where that is part of it: "API key: …".
func (f *finder) qualified(from, to int) string {
	if from < 2 || f.text[from-1] != ' ' || charAt(f.text, to).is == '=' || !isLetter(f.text[from-2]) || !all(f.text[from+1:to], isLower) {
		return f.text[from:to]
	}
	before, _ := nameAround(f.text, from-2)
	return f.text[max(before, to-longestName):to]
}

// naming is a name whose values are being read.
type naming struct {
	*finder
	label string
	at    int // where the name stands
	kind  kind
	quote char // that closes the name, if one does
	found []Span

	inConnectionString bool // where a value ends at a semicolon, and may have spaces
}

// valuesOf returns the secrets under the name between from and to.
func (f *finder) valuesOf(from, to int, kind kind) []Span {
	n := &naming{finder: f, label: strings.Trim(f.text[from:to], "-."), at: from, kind: kind}
	n.inConnectionString = kind == certain && byteBefore(f.text, from) == ';' && strings.HasPrefix(f.text[to:], "=")
	at := afterControl(f.text, to)
	if kind == anyKey || kind == usualKey {
		at = afterOrdinal(f.text, at)
	}
	closing := charAt(f.text, at)
	if isQuote(closing.is) {
		n.quote = closing
		at = skip(f.text, closing.end, func(b byte) bool { return b == ']' }) // as in env["TOKEN"]
		if notes := snapshotNotes(f.text[at:min(len(f.text), at+longestName)]); notes > 0 {
			n.value(at+notes, inListing)
			return n.found
		}
	}
	sign := charAt(f.text, skip(f.text, at, isBlank))
	isOption := f.text[from] == '-'
	switch rest := f.text[at:]; {
	case sign.is == '=' && n.takeBound(sign.end):
	case sign.is == ':' || sign.is == '=':
		n.afterSign(at, isQuote(closing.is))
	case sign.is == '>' && byteBefore(f.text, from) == '<':
		end := skip(f.text, sign.end, func(b byte) bool { return b != '<' && b != '"' && b != '\n' && b != '\\' })
		if c := charAt(f.text, end); c.is == '<' && charAt(f.text, c.end).is == '/' {
			n.take(kind, sign.end, end, 1)
		}
	case isQuote(closing.is) && (sign.is == ')' || sign.is == '}') && typing(rest) > 0:
		n.value(at+typing(rest), inAssignment)
	case isQuote(closing.is) && sign.is == '{' && defaultOfVariable(rest) > 0:
		n.value(at+defaultOfVariable(rest), inAssignment)
	case isQuote(closing.is) && (sign.is == ',' || sign.is == '}' || sign.is == 0 || isSpace(sign.is)) && kind != declared && kind != hinted:
		n.besideName(from, isOption)
	case isOption && isBlank(charAt(f.text, at).is) && sign.is != '-' && closing.is != '`': // Markdown only names it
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

var notesOfField = wire.Pattern(`^( \[[\w=]+\])+: `)

// snapshotNotes returns the length of what a browser's snapshot has between a field's name and its value: ` [ref=e14]: `.
func snapshotNotes(text string) int {
	if !strings.HasPrefix(text, " [") {
		return 0
	}
	return len(notesOfField().FindString(text))
}

var (
	typingCall   = wire.Pattern(`^ ?\}?\)\.(fill|type|send_keys|sendKeys)\(`)
	upToADefault = wire.Pattern(`^ \{[^{}]*?(\s|\\n)default += `)
)

// typing returns the length of what leads from a field's name to the text for it: getByLabel('Password').fill(…).
func typing(rest string) int {
	if near := rest[:min(len(rest), 30)]; strings.Contains(near, ").") {
		return len(typingCall().FindString(near))
	}
	return 0
}

// defaultOfVariable does the same for Terraform's variable "db_password" { default = … }.
func defaultOfVariable(rest string) int {
	return len(upToADefault().FindString(rest[:min(len(rest), 300)]))
}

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
	if stressed := skip(n.text, signed, func(b byte) bool { return b == '*' }); stressed-signed <= 2 && charAt(n.text, stressed).is == ' ' {
		signed = stressed // **Password:** X
	}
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
	if from <= n.at && n.at < to { // {"text": "resetPassword"} is no pair of a name and its value
		return
	}
	if scheme, _, spaced := strings.Cut(n.text[from:min(to, from+12)], " "); spaced && kind != declared && schemes[strings.ToLower(scheme)] {
		if token := n.text[from+len(scheme)+1 : to]; !strings.Contains(token, " ") && (kind >= likely || !isWord(token)) {
			from, kind = to-len(token), certain
		}
	}
	value := unescape(n.text[from:to], level)
	isDigest := kind == anyKey && !n.setting && n.label == "key" && len(value) == 40 && all(value, isHex)
	isVerdict := kind == certain && strings.EqualFold(n.label, "pass") && !all(value, func(b byte) bool { return b > ' ' && b < 0x80 })
	if !isDigest && !isVerdict && fits(kind, value, n.setting) && !n.isLookalike(kind, value) {
		n.found = append(n.found, Span{Secret{n.label, value}, from, to, ByName})
	}
}
