package config

import (
	"cmp"
	"regexp"
	"strings"

	"patchbay/backend/wire"
)

const shellValue = `(?:"([^"$]+)"|'([^']+)'|([^\s;&|"'$-][^\s;&|"']*))`

// What follows a name, up to the end of its value.
var (
	afterVariable = wire.Pattern(`^=` + shellValue)
	afterOption   = wire.Pattern(`^\s+` + shellValue)
	// The value is optional, so that a scheme before a reference is not taken for it.
	afterHeader = wire.Pattern(`^:\s*(?:(?:Bearer|Basic)\s+)?` + shellValue + `?`)
	// The second form is JSON inside a JSON string.
	afterMember = wire.Pattern(`^"\s*:\s*"((?:[^"\\]|\\.)+)"|^\\"\s*:\s*\\"([^"\\]+)\\"`)
)

func letter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }

func beforeName(b byte) bool { return strings.IndexByte(" \t\r\n;&|(\"'=", b) >= 0 }

func inName(b byte) bool {
	return letter(b) || '0' <= b && b <= '9' || b == '_' || b == '.' || b == '-'
}

// namedValues finds NAME=value, --name value, a header and a JSON member in a
// text, for the names that are wanted. It makes one pass, in which an unwanted
// value is searched too, since it may hold the next name.
func namedValues(text string, wanted func(name string) bool) (found []Secret) {
	for at := 0; at < len(text); {
		start := at
		for at < len(text) && inName(text[at]) {
			at++
		}
		if at == start {
			at++
			continue
		}
		word := text[start:at]
		name := strings.TrimLeft(word, "-")
		if at == len(text) || name == "" || !letter(name[0]) || start > 0 && !beforeName(text[start-1]) {
			continue
		}
		after := valuePattern(word, text[at])
		if after == nil || !wanted(name) {
			continue
		}
		if match := after.FindStringSubmatch(text[at:]); match != nil {
			if at += len(match[0]); cmp.Or(match[1:]...) != "" {
				found = append(found, Secret{Label: name, Value: cmp.Or(match[1:]...)})
			}
		}
	}
	return found
}

// valuePattern returns how a word takes a value, by the byte after it, or nil.
func valuePattern(word string, next byte) *regexp.Regexp {
	switch {
	case next == '=':
		return afterVariable()
	case next == '"' || next == '\\':
		return afterMember()
	case word[0] == '-':
		return afterOption()
	case next == ':' && word[0] <= 'Z':
		return afterHeader()
	}
	return nil
}
