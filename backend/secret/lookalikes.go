package secret

import (
	"strings"

	"patchbay/backend/wire"
)

// Some values have a credential's name and show by their own form that they are something else.

var (
	// A market such as BTC-USD, a grant of OAuth, and the id of a card's authorization at Stripe.
	publicTerm = wire.Pattern(`^([A-Z]{2,6}[-/](PERP|SWAP|USD[CT]?|EUR|BTC|ETH)|authorization_code|client_credentials|iauth_\w+)$`)
	// What a form says about its field. One word is no caption: people do choose "Password".
	caption = wire.Pattern(`^(Please|Your|New|Current|Old|Confirm|Repeat|Re-?enter|Retype|Type|Choose|Forgot|Reset|Change|Show|Hide) ([a-z]+ )*([Pp]assword|API [Kk]ey)[?:.]?$|` +
		`^(Mot de passe|\p{Lu}[\p{Ll} -]* (mot de passe|contraseña|senha|wachtwoord|пароль)|(\p{Lu}\p{Ll}+ )?Passwort \p{Ll}+en)( ?[?:])?$`)

	placeField   = wire.Pattern(`(?i)(\b|u0022)(city|town|district|state)\b[^,\n]*(,[^,:]*)?$`)
	accountField = wire.Pattern(`(?i)user|login|account|mail|card|passw|door|lock|sim\b`)
)

// isLookalike reports whether a value that fits its name is known to be no credential there.
func (n *naming) isLookalike(kind kind, value string) bool {
	switch {
	case kind == declared || n.setting:
		return false
	case value == "read" || value == "write": // a permission
		return strings.EqualFold(n.label, "id-token")
	case len(value) == 64 && all(value, isHex): // with which Helm restarts a pod
		return n.at > 0 && strings.HasSuffix(n.text[:n.at], "checksum/")
	case kind == pin:
		return n.at > 0 && n.isPostcodeMember(value)
	case kind == certain:
		return strings.Contains(value, " ") && caption().MatchString(value)
	}
	isApproval := len(value) == 6 && value == strings.ToUpper(value) && all(value, isAlnum) && strings.Join(wordsOf(n.label), " ") == "authorization code"
	return isApproval || kind == likely && publicTerm().MatchString(value)
}

// India's postcode is called PIN. It is told from the other kind by its six digits and its place in an address.

func mayBePostcode(value string) bool { return len(value) == 6 && value[0] != '0' }

// endsAddress reports whether a PIN comes straight after a place, in a record that has nothing for it to unlock.
func endsAddress(name, before, record string) bool {
	return strings.HasPrefix(strings.ToLower(name), "pin") && placeField().MatchString(before) && !accountField().MatchString(record)
}

func (n *naming) isPostcodeMember(value string) bool {
	const reach = 200
	before := n.text[max(0, n.at-reach):n.at]
	before = before[strings.LastIndexByte(before, '{')+1:]
	after, _, _ := strings.Cut(n.text[n.at:min(len(n.text), n.at+reach)], "}")
	return mayBePostcode(value) && endsAddress(n.label, before, before+after)
}
