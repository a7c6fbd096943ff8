package codegen

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"patchbay/backend/wire"
)

// A server's text reaches the output only through this file.

var (
	lineBreak = regexp.MustCompile("\r\n|[\r\n\u0085\u2028\u2029]")
	// `new` and `get` are fine before a colon, and __proto__ is special only in values.
	plainKey = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	// One ends a comment; the other is an order to the compiler.
	disarm = strings.NewReplacer("*/", `*\/`, "@ts-", `@\ts-`)
)

// visible escapes what would make the code read differently from how it runs.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r == '\t' || !unicode.IsControl(r) && !unicode.Is(unicode.Cf, r) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	return shown.String()
}

func quote(text string) string { return visible(wire.Quote(text)) }

func key(name string) string {
	if plainKey.MatchString(name) {
		return name
	}
	return quote(name)
}

// comment returns a doc comment with its line break; "" for no text.
func comment(text, indent string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	lines := lineBreak.Split(text, -1)
	for i, line := range lines {
		lines[i] = strings.TrimRight(" "+disarm.Replace(visible(line)), " \t")
	}
	if len(lines) == 1 {
		return indent + "/**" + lines[0] + " */\n"
	}
	return indent + "/**\n" + indent + " *" + strings.Join(lines, "\n"+indent+" *") + "\n" + indent + " */\n"
}

func capitalised(identifier string) string {
	runes := []rune(identifier)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}
