package check

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const (
	zeroWidthSpace = '\u200b'
	nonJoiner      = '\u200c'
	joiner         = '\u200d'
	overrideLeft   = '\u202d'
	overrideRight  = '\u202e'
	emojiSelector  = '\ufe0f'
)

var (
	// The flag of a region, such as Wales, is spelt in tag characters.
	regionalFlag = wire.Pattern(`\x{1F3F4}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{3,6}\x{E007F}`)
	unseen       = []*unicode.RangeTable{unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point}
	rightToLeft  = []*unicode.RangeTable{unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam}
	unspaced     = []*unicode.RangeTable{unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}
)

// Invisible returns the characters of a text that a reader cannot see and that
// its writing does not need. Emoji and right-to-left scripts do need some.
func Invisible(text string) (hidden []rune) {
	if !strings.ContainsFunc(text, isUnseen) {
		return nil
	}
	bidirectional := strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && unicode.In(r, rightToLeft...) })
	var before, last rune
	for _, r := range regionalFlag().ReplaceAllString(text, "\U0001F3F4") {
		if isUnseen(r) && !needed(r, before, last, bidirectional) {
			hidden = append(hidden, r)
		}
		before, last = last, r
	}
	return hidden
}

func isUnseen(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r'
	}
	return unicode.In(r, unseen...) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// needed reports whether r does its ordinary job after the two characters before it.
func needed(r, before, last rune, bidirectional bool) bool {
	shapes := func(base rune) bool { return base > unicode.MaxASCII && !isUnseen(base) }
	switch {
	case r == joiner && last == emojiSelector:
		return shapes(before)
	case r == emojiSelector && strings.ContainsRune("0123456789#*", last): // a keycap
		return true
	case r == joiner, r == nonJoiner, unicode.Is(unicode.Variation_Selector, r):
		return shapes(last)
	case r == zeroWidthSpace:
		return unicode.In(last, unspaced...)
	case unicode.Is(unicode.Bidi_Control, r):
		return bidirectional && r != overrideLeft && r != overrideRight
	}
	return false
}

// invisibleIn says which keys and strings of some JSON have invisible characters.
func invisibleIn(raw string) (places []string) {
	escaped := strings.Contains(raw, `\u`) || strings.Contains(raw, `\b`) || strings.Contains(raw, `\f`)
	if !escaped && !strings.ContainsFunc(raw, isUnseen) {
		return nil
	}
	var walk func(value gjson.Result, path []string)
	note := func(text string, path []string) {
		if hidden := Invisible(text); hidden != nil {
			places = append(places, wire.Clip(strings.Join(path, "/"), longestPlace)+" has "+codePoints(hidden))
		}
	}
	walk = func(value gjson.Result, path []string) {
		if note(value.Str, path); value.Type != gjson.JSON {
			return
		}
		for key, member := range value.ForEach {
			inner := append(slices.Clip(path), key.String())
			note(key.Str, inner)
			walk(member, inner)
		}
	}
	walk(gjson.Parse(raw), nil)
	return places
}

func codePoints(hidden []rune) string {
	slices.Sort(hidden)
	return few(xslices.Map(slices.Compact(hidden), func(r rune) string { return fmt.Sprintf("%U", r) }), ", ")
}
