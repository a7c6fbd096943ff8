package secret

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// char is one character of text that may be inside JSON strings, any number deep.
type char struct {
	is byte // zero at the end of the text, and 0x80 for an escape that is not ASCII
	// level doubles with each string that the character is escaped for: it is
	// 1 for ", 2 for \" and 4 for \\\".
	level int
	end   int
}

func charAt(text string, at int) char {
	if at >= len(text) {
		return char{end: len(text)}
	}
	if text[at] != '\\' {
		return char{text[at], 1, at + 1}
	}
	if strings.HasPrefix(text[at:], `\"`) { // by far the most common escape
		return char{'"', 2, at + 2}
	}
	after := at
	for after < len(text) && text[after] == '\\' {
		after++
	}
	run := after - at
	escaped, slashes := char{level: 2 * lowestBit(run), end: after + 1}, lowestBit(run)
	switch rest := text[after:]; {
	case rest == "":
	case rest[0] == '"':
		escaped.is, escaped.level = '"', lowestBit(run+1)
		slashes = escaped.level - 1
	case rest[0] == 'u' && len(rest) > 4:
		if code, err := strconv.ParseUint(rest[1:5], 16, 16); err == nil {
			escaped.is, escaped.end = byte(min(max(code, 1), 0x80)), after+5
		}
	case strings.IndexByte("nrtbf/", rest[0]) >= 0:
		escaped.is = "\n\r\t\b\f/"[strings.IndexByte("nrtbf/", rest[0])]
	}
	switch {
	case escaped.is == 0:
		return char{'\\', 1, after}
	case run > slashes: // the others are the text's own
		return char{'\\', 1, after - slashes}
	}
	return escaped
}

func lowestBit(n int) int { return n & -n }

func isQuote(b byte) bool  { return b == '"' || b == '\'' || b == '`' }
func isBlank(b byte) bool  { return b == ' ' || b == '\t' }
func isSpace(b byte) bool  { return isBlank(b) || b == '\n' || b == '\r' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool { return isLower(b) || isUpper(b) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func inWord(b byte) bool   { return isAlnum(b) || b == '_' }
func inToken(b byte) bool  { return inWord(b) || b == '-' }
func inName(b byte) bool   { return inToken(b) || b == '.' }
func isHex(b byte) bool    { return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'f' }

func all(text string, holds func(byte) bool) bool {
	for i := range len(text) {
		if !holds(text[i]) {
			return false
		}
	}
	return true
}

// skip returns where the run of characters that hold ends.
func skip(text string, at int, holds func(byte) bool) int {
	for at < len(text) {
		c := char{is: text[at], end: at + 1}
		if c.is == '\\' {
			c = charAt(text, at)
		}
		if c.is == 0 || !holds(c.is) {
			break
		}
		at = c.end
	}
	return at
}

// byteBefore returns the character that ends at at, which may be an escape; zero at the start.
func byteBefore(text string, at int) byte {
	for size := len(`\n`); size <= len(`\u0022`); size += len(`0022`) {
		if at >= size && text[at-size] == '\\' {
			if c := charAt(text, at-size); c.end == at {
				return c.is
			}
		}
	}
	if at == 0 {
		return 0
	}
	return text[at-1]
}

// startOfChar returns where the character that ends at at begins, with all the backslashes of its escape.
func startOfChar(text string, at int) int {
	start := at - 1
	if byteBefore(text, at) != text[start] && isHex(text[start]) && at >= len(`\u0022`) {
		start = at - len(`u0022`)
	}
	return len(strings.TrimRight(text[:start], `\`))
}

func startsWord(text string, at int) bool { return !inWord(byteBefore(text, at)) }
func endsWord(text string, at int) bool   { return !inWord(charAt(text, at).is) }

// nameAround returns the name that has the byte at at.
func nameAround(text string, at int) (from, to int) {
	from, to = at, at
	for from > 0 && inName(text[from-1]) {
		from--
	}
	for to < len(text) && inName(text[to]) {
		to++
	}
	if from > 0 && text[from-1] == '\\' { // the n of \n is no part of it
		from = min(max(from, charAt(text, from-1).end), to)
	}
	return from, max(to, from)
}

// quoted reads the string that opens at at. after is past its closing quote or,
// where the text around it ends first, at that end.
func quoted(text string, at int) (from, to, after int) {
	opening := charAt(text, at)
	for to = opening.end; to-at <= longest; {
		c := charAt(text, to)
		switch {
		case c.is == opening.is && (c.is != '"' || c.level == opening.level):
			return opening.end, to, c.end
		case c.end == to, c.is == '"' && (opening.is != '"' || c.level < opening.level), c.is == '\n' && (opening.is != '"' || c.level <= opening.level):
			return opening.end, to, to
		}
		to = c.end
	}
	return opening.end, to, to
}

// unescape undoes the escapes of the strings that a value is in. level is that of its quotes.
func unescape(spelled string, level int) string {
	for ; level > 0 && strings.Contains(spelled, `\`); level /= 2 {
		literal := `"` + spelled + `"`
		if !gjson.Valid(literal) {
			break
		}
		spelled = gjson.Parse(literal).Str
	}
	return spelled
}
