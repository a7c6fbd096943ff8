package flowedit

import (
	"regexp"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// The patterns with which a saved answer knows its question again.

var (
	maskOrWord = regexp.MustCompile(wire.MaskPattern.String() + `|#?\w+(?:[:-]\w+)*`)
	// quantity matches 5000 and 20GB, which an answer may well depend on, but no hexadecimal id.
	quantity = regexp.MustCompile(`^\d{1,5}(?:[G-Zg-z][A-Za-z]{0,2})?$`)
	// details each capture what may vary: quoted text, an address, a name within a sentence, a number.
	details = []struct {
		sign     *regexp.Regexp
		wildcard string
	}{
		{regexp.MustCompile(`"([^"\n]+)"`), `[^"]+`},
		{regexp.MustCompile(`\B'([^'\n]+)'\B`), `[^']+`},
		{regexp.MustCompile(`([\w.+-]+@[\w.-]*\w)`), `\S+@\S+`},
		{regexp.MustCompile(`[\p{L},:] (\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+)*)`), `\p{Lu}\p{L}*(?:[ -]\p{Lu}\p{L}*)*`},
		{regexp.MustCompile(`\b(\d+(?:[.,]\d+)*)`), `\d[\d.,]*`},
	}
)

// span is a part of a question's text that may differ in the next run.
type span struct {
	from, to int
	wildcard string
}

// idsIn finds a text's ids, times and secrets.
func idsIn(text string) (spans []span) {
	for _, at := range maskOrWord.FindAllStringIndex(text, -1) {
		if wildcard := wildcardFor(text[at[0]:at[1]]); wildcard != "" {
			spans = append(spans, span{at[0], at[1], wildcard})
		}
	}
	return spans
}

// detailsIn finds its names and numbers as well.
func detailsIn(text string) []span {
	spans := idsIn(text)
	for _, detail := range details {
		for _, at := range detail.sign.FindAllStringSubmatchIndex(text, -1) {
			overlaps := func(other span) bool { return other.from < at[3] && at[2] < other.to }
			if !slices.ContainsFunc(spans, overlaps) {
				spans = append(spans, span{at[2], at[3], detail.wildcard})
			}
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.from - b.from })
	return spans
}

// patternOf returns what matches a text whatever is in some of its spans; nil if there are none.
func patternOf(text string, spans []span) *regexp.Regexp {
	if len(spans) == 0 {
		return nil
	}
	pattern, at := "", 0
	for _, varying := range spans {
		pattern += regexp.QuoteMeta(text[at:varying.from]) + varying.wildcard
		at = varying.to
	}
	// Only text that is not UTF-8 fails to compile, and that is then matched as it is.
	compiled, _ := regexp.Compile("^" + pattern + regexp.QuoteMeta(text[at:]) + "$")
	return compiled
}

// wildcardFor returns the pattern for a word that may differ in the next run, else "".
func wildcardFor(word string) string {
	const shortestID = 4
	switch {
	case wire.MaskPattern.MatchString(word):
		return `[\s\S]+`
	case !strings.ContainsAny(word, "0123456789"):
		return ""
	case word[0] == '#':
		return `#[\w:-]+`
	case len(word) >= shortestID && !quantity.MatchString(word):
		return `[\w:-]+`
	}
	return ""
}
