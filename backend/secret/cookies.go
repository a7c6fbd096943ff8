package secret

import (
	"net/url"
	"strings"

	"patchbay/backend/wire"
)

var (
	sessionName = wire.Pattern(`(?i)(sess(ion)?[-_.]?(id)?|sid)$`)
	cookiePairs = wire.Pattern(`^[\w.-]+=[^=;][^;]*(; *[\w.-]+=[^;]*)*;?$`)
)

// Cookie reports whether a cookie's value is a secret outside its header too:
// by its form, by a name that it bears out, or since a machine drew it.
func Cookie(name, value string) bool {
	if decoded, err := url.PathUnescape(value); err == nil {
		value = decoded
	}
	return isSessionLike(name, value) || len(Find(value)) > 0
}

func isSessionLike(name, value string) bool {
	says := kindOf(name)
	if sessionName().MatchString(name) {
		says = max(says, likely)
	}
	if fits(says, value, false) {
		return true
	}
	// tenant_id holds a thing's id, but a bare "id" is a common name for a session.
	isID := len(wordsOf(name)) > 1 && describes(name) && (uuid().MatchString(value) || all(value, isHex))
	return isRandom(value, 12) && !isID
}

// PlainCookies reports whether this is a Cookie header in which no cookie is a secret.
func (s Secret) PlainCookies() bool {
	return strings.EqualFold(s.Label, "Cookie") && cookiePairs().MatchString(s.Value) && len(s.Parts()) == 0
}

// readStoredCookie reads a cookie as a browser lists it: an object with a name, a value and httpOnly.
func readStoredCookie(f *finder, from, at int) ([]Span, int) {
	const reach = 5 << 10 // a cookie has 4 KiB at most
	start := max(f.cookiesEnd, from-reach)
	if start > from {
		return nil, at
	}
	f.cookiesEnd = at
	start += max(0, strings.LastIndexByte(f.text[start:from], '{'))
	names, values := Under(f.text[start:from], "name"), Under(f.text[start:from], "value")
	if len(names) != 1 || len(values) != 1 || !isSessionLike(names[0].Value, values[0].Value) {
		return nil, at
	}
	return []Span{{Secret{names[0].Value, values[0].Value}, start + values[0].From, start + values[0].To, ByName}}, at
}
