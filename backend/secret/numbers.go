package secret

import (
	"strings"

	"github.com/tidwall/gjson"
)

// NumberQuotes returns, for each of some spans in order, the quote that must go
// around what replaces it, so that JSON stays valid: "" unless the span is a
// JSON number, and an escaped quote for JSON that is inside a string.
func NumberQuotes(text string, spans []Span) []string {
	quotes := make([]string, len(spans))
	place := jsonPlace{level: 1}
	for i, span := range spans {
		if !isNumber(text[span.From:span.To]) {
			continue
		}
		place.readTo(text, span.From)
		next := charAt(text, skip(text, span.To, isSpace)).is
		if place.takesValue && (next == 0 || next == ',' || next == ']' || next == '}') {
			quotes[i] = strings.Repeat(`\`, place.level-1) + `"`
		}
	}
	return quotes
}

func isNumber(text string) bool {
	return text != "" && (isDigit(text[0]) || text[0] == '-') && gjson.Valid(text)
}

// jsonPlace follows a text far enough to tell JSON from prose.
type jsonPlace struct {
	at         int
	level      int  // of the quotes that would open a string here
	inJSON     bool // a bracket has opened since the string that this is in began
	takesValue bool
}

func (p *jsonPlace) readTo(text string, end int) {
	for p.at < end {
		c := charAt(text, p.at)
		p.at = c.end
		switch {
		case isSpace(c.is):
			continue
		case c.is == '"' && c.level == p.level:
			p.level, p.inJSON = 2*p.level, false
		case c.is == '"' && c.level < p.level:
			p.level, p.inJSON = c.level, true
		case c.is == '{' || c.is == '[':
			p.inJSON = true
		}
		p.takesValue = p.inJSON && (c.is == ':' || c.is == ',' || c.is == '[')
	}
}
