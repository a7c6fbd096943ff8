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
	case kind == certain:
		return strings.Contains(value, " ") && caption().MatchString(value)
	}
	isApproval := len(value) == 6 && value == strings.ToUpper(value) && all(value, isAlnum) && strings.Join(wordsOf(n.label), " ") == "authorization code"
	return isApproval || kind == likely && publicTerm().MatchString(value)
}
