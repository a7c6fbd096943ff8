package secret

import (
	"strings"

	"patchbay/backend/wire"
)

// Some values have a credential's name and show by their own form that they are something else.

const captionWords = `(a|an|the|your|my|new|current|old|enter|re-?enter|type|retype|repeat|confirm|choose)`

var (
	// A market such as BTC-USD, a grant of OAuth, and the id of a card's authorization at Stripe.
	publicTerm = wire.Pattern(`^([A-Z]{2,6}[-/](PERP|SWAP|USD[CT]?|EUR|BTC|ETH)|authorization_code|client_credentials|iauth_\w+)$`)
	// What a form says about its field. One word is no caption: people do choose "Password".
	caption = wire.Pattern(`^(Please|Your|New|Current|Old|Confirm|Repeat|Re-?enter|Retype|Type|Choose|Forgot|Reset|Change|Show|Hide) (` + captionWords + ` )*([Pp]assword|API [Kk]ey)[?:.]?$|` +
		`^(Mot de passe|(Votre|Nouveau|Confirme[rz] le) mot de passe|(Nueva|Confirmar) contraseña|(Nova|Confirmar) senha|(Nieuw|Bevestig) wachtwoord|` +
		`(Новый|Введите) пароль|(Neues )?Passwort (eingeben|bestätigen|wiederholen|vergessen))( ?[?:])?$`)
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
	return kind == likely && publicTerm().MatchString(value)
}
