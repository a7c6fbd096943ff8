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
	says := kindOf(name)
	if sessionName().MatchString(name) {
		says = max(says, likely)
	}
	if fits(says, value, false) || len(Find(value)) > 0 {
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
