package store

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
)

const (
	longestWord = 64 // in bytes; text and queries are cut alike
	// A run of base64's alphabet this long is taken for binary data.
	shortestBase64 = 512
	deepestJSON    = 4 // JSON in a string, in JSON in a string...
)

// terminalCode matches a colour or a cursor move, whose last letter would join the next word.
var terminalCode = regexp.MustCompile(`\x1b\[[0-9;:?]*[A-Za-z]`)

// words reduces text to lower-case words, each after one space. The index, the
// scan of calls that it lacks and queries all go through it, so they agree.
type words struct{ strings.Builder }

// addJSON adds the keys and values of JSON, which masking may have left invalid.
func (w *words) addJSON(text string, depth int) {
	for {
		start := strings.IndexByte(text, '"')
		if start < 0 {
			w.addText(text)
			return
		}
		w.addText(text[:start])
		literal := gjson.Parse(text[start:])
		w.addString(literal.Str, depth)
		text = text[start+max(1, len(literal.Raw)):]
	}
}

func (w *words) addString(value string, depth int) {
	value = strings.TrimSpace(value)
	switch {
	case depth >= deepestJSON || value == "":
		w.addWithoutBase64(value)
	case strings.ContainsAny(value[:1], `{["`) && gjson.Valid(value):
		w.addJSON(value, depth+1)
	default:
		w.addWithoutBase64(value)
		w.addEscaped(value, depth+1)
	}
}

// addEscaped decodes the JSON strings in text that is only partly JSON, such as
// a log or a fenced block. A quoted Windows path looks the same, so this comes
// on top of the text as written.
func (w *words) addEscaped(text string, depth int) {
	start, escaped := -1, false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || text[i] == '"' || text[i] == '\n':
			if start >= 0 && escaped {
				if literal := text[start:i] + `"`; gjson.Valid(literal) {
					w.addString(gjson.Parse(literal).Str, depth)
				}
			}
			// Any quote may open a string: prose does not keep them in pairs.
			if start, escaped = -1, false; i < len(text) && text[i] == '"' {
				start = i
			}
		case text[i] == '\\' && i+1 < len(text):
			escaped = true
			i++
		}
	}
}

func (w *words) addWithoutBase64(text string) {
	from, run := 0, 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && isBase64(text[i]) {
			run++
			continue
		}
		if run >= shortestBase64 {
			w.addText(text[from : i-run])
			from = i
		}
		run = 0
	}
	w.addText(text[from:])
}

func isBase64(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '+' || c == '/'
}

func (w *words) addText(text string) {
	if strings.IndexByte(text, '\x1b') >= 0 {
		text = terminalCode.ReplaceAllString(text, " ")
	}
	length := 0
	for _, r := range norm.NFC.String(text) {
		switch {
		case r >= utf8.RuneSelf && unicode.Is(unicode.Variation_Selector, r): // it only picks how an emoji is drawn
		case standsAlone(r):
			w.WriteByte(' ')
			w.WriteRune(r)
			length = 0
		case !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r):
			length = 0
		case length < longestWord:
			if length == 0 {
				w.WriteByte(' ')
			}
			written, _ := w.WriteRune(unicode.ToLower(unicode.ToUpper(r))) // by way of upper case, for ς
			length += written
		}
	}
}

// standsAlone is true of emoji, and of the scripts that put no space between words.
func standsAlone(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.So, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// phrases returns the words of each part of a query. Spaces divide parts,
// except between double quotes.
func phrases(query string) (found []string) {
	for i, piece := range strings.Split(query, `"`) {
		parts := []string{piece}
		if i%2 == 0 {
			parts = strings.Fields(piece)
		}
		for _, part := range parts {
			var phrase words
			if phrase.addText(part); phrase.Len() > 0 {
				found = append(found, phrase.String())
			}
		}
	}
	return found
}
