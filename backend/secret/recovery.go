package secret

import (
	"strings"

	"patchbay/backend/wire"
)

var (
	// upToCodes matches the rest of a name such as "recovery codes", and of the sentence that leads to them.
	// In the singular it takes few words after it: a "recovery code review" is something else.
	upToCodes = wire.Pattern(`^(?i)[ _-]?code(?:s?(\\*"|\\+u002[27]|')?\s?[:=]|s? is |s? are |((?:s\b|\*| for | \()[^:"\\\n]{0,60})?(:|\r?\n|\\+[rn]))`)
	// A code may have a number before it, and may be groups of digits.
	listedCode = wire.Pattern(`^(?:\d\d?[.)] +)?(\d{4}(?: \d{4}){1,2}\b|[A-Za-z0-9][A-Za-z0-9-]{5,})`)
	isoDate    = wire.Pattern(`^\d{4}-\d\d-\d\d`)
)

// readRecoveryCodes takes the codes that follow their name, up to the first word that is none.
func readRecoveryCodes(f *finder, _, at int) (found []Span, end int) {
	near := f.text[at:min(len(f.text), at+longestName)]
	if !strings.HasPrefix(strings.ToLower(strings.TrimLeft(near[:min(len(near), len(" code"))], " _-")), "code") {
		return nil, at
	}
	lead := upToCodes().FindString(near)
	if lead == "" {
		return nil, at
	}
	basis := ByForm
	if strings.Contains(lead[1:], " ") || !strings.ContainsAny(lead, ":=") {
		basis = ByProse
	}
	isBetween := func(b byte) bool { return isSpace(b) || isQuote(b) || strings.IndexByte(",[*-:", b) >= 0 }
	for end = at + len(lead); ; {
		start := skip(f.text, end, isBetween)
		match := listedCode().FindStringSubmatchIndex(f.text[start:min(len(f.text), start+longestName)])
		if match == nil {
			return found, end
		}
		from, to := start+match[2], start+match[3]
		code := f.text[from:to]
		next := charAt(f.text, skip(f.text, to, isQuote)).is
		isLikeTheFirst := len(found) > 0 && len(code) == len(found[0].Value) && !isWord(code)
		isCode := strings.ContainsAny(code, "0123456789") || isRandom(code, 8) || isLikeTheFirst
		opensSentence := basis == ByProse && next == ' ' && isLower(charAt(f.text, to+1).is) && term().MatchString(code)
		if !isCode || opensSentence || next == ':' || next == '=' || next == '_' || isoDate().MatchString(code) {
			return found, end
		}
		found, end = append(found, foundBy(basis, f.span("recovery_code", from, to))...), to
	}
}
