package secret

import (
	"slices"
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
		if next := charAt(text, skip(text, span.To, isSpace)).is; next != 0 && next != ',' && next != ']' && next != '}' {
			continue
		}
		// A member's name shows how deep it is, which spares reading all before it.
		if name, isMember := strings.CutSuffix(strings.TrimRight(text[:span.From], " "), `":`); isMember {
			if bare := strings.TrimRight(name, `\`); inWord(byteBefore(bare, len(bare))) && charAt(text, len(bare)).is == '"' {
				quotes[i] = text[len(bare) : len(name)+1]
				continue
			}
		}
		if before := byteBefore(text, span.From); isSpace(before) || before == ':' || before == ',' || before == '[' {
			place.readTo(text, span.From)
			if place.takesValue {
				quotes[i] = strings.Repeat(`\`, place.level-1) + `"`
			}
		}
	}
	return quotes
}

// withinStrings drops the spans, which are in order, whose quotes are those of
// the JSON around them: a password of a" is not in {"a":1}.
func withinStrings(text string, spans []Span) []Span {
	isPunctuation := func(spelled string) bool {
		return all(spelled, func(b byte) bool { return isDigit(b) || strings.IndexByte(":,[]{} ", b) >= 0 }) && !isNumber(spelled)
	}
	mayBeJSON := func(span Span) bool {
		spelled := text[span.From:span.To]
		return isPunctuation(spelled) || strings.Contains(spelled, `"`) || strings.HasSuffix(spelled, `\`)
	}
	if !slices.ContainsFunc(spans, mayBeJSON) || !gjson.Valid(text) {
		return spans
	}
	place := jsonPlace{level: 1}
	return slices.DeleteFunc(spans, func(span Span) bool {
		if !mayBeJSON(span) {
			return false
		}
		place.readTo(text, span.From)
		if isPunctuation(text[span.From:span.To]) {
			return place.inJSON
		}
		at := span.From
		for at < span.To {
			c := charAt(text, at)
			if c.is == '"' && (c.level < place.level || c.level == place.level && place.inJSON) {
				return true
			}
			at = c.end
		}
		slashes := span.To - len(strings.TrimRight(text[:span.To], `\`))
		return slashes%place.level != 0 || place.at > span.From
	})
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
