package registry

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words puts a name in words: read_text_file, readTextFile and READ_TEXT_FILE
// all give "Read Text File". An acronym in a mixed-case name stays one.
func Words(name string) string {
	shouting := name == strings.ToUpper(name)
	words := split(name)
	for i, word := range words {
		if shouting {
			word = strings.ToLower(word)
		}
		first, size := utf8.DecodeRuneInString(word)
		words[i] = string(unicode.ToTitle(first)) + word[size:]
	}
	if len(words) == 0 {
		return name
	}
	return strings.Join(words, " ")
}

// split cuts a name at punctuation and at changes of case.
func split(name string) []string {
	words := make([]string, 0, 4)
	separator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for part := range strings.FieldsFuncSeq(name, separator) {
		if !strings.ContainsFunc(part, unicode.IsUpper) {
			words = append(words, part)
			continue
		}
		runes, start := []rune(part), 0
		for i := 1; i < len(runes); i++ {
			endsAcronym := i+1 < len(runes) && unicode.IsLower(runes[i+1]) && string(runes[i+1:]) != "s"
			if unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || endsAcronym) {
				words, start = append(words, string(runes[start:i])), i
			}
		}
		words = append(words, string(runes[start:]))
	}
	return words
}
