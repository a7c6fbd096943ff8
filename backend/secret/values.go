package secret

import (
	"slices"
	"strings"

	"patchbay/backend/wire"
)

var (
	// What stands in a credential's place and is none.
	fillers = setOf("true false null nil none undefined yes no on off string str number int boolean any text varchar " +
		"required optional missing invalid incorrect expired empty unset hidden redacted masked filtered n/a")
	placeholder = wire.Pattern(`^(\$\{.*\}|\$\([^)]*\)?|\$[A-Z_]+|%[A-Z_]+%|\{\{.*|\{[a-z_]*\}|<[A-Za-z _-]*>|\[[A-Za-z _]+\]|[*•.xX]{3,}|\((?i:(not |un)?set|hidden|redacted|none|empty|configured)\)|` +
		`(?i:your[\w-]*(key|token|secret|password|here))|[\^~]\d+\.[\d.]+)$`)
	columnType = wire.Pattern(`^(?i)n?(var)?(char|binary)\(\d+\)$`)
	complaint  = wire.Pattern(`(?i)\b(password|field|value|key|token|secret)\b.*\b(must|should|cannot|required|invalid|incorrect|too)\b|^(Must|Invalid|Incorrect|Enter|Too) `)
	place      = wire.Pattern(`^(~?/|\.\.?/|[A-Za-z]:\\|[a-z][a-z0-9+.-]*://|arn:)`)
	// A key of a store, such as reports/2026.csv or user:17, and a wallet's address.
	lookupKey = wire.Pattern(`^[a-z_-]{2,}[/:]|\.[a-z][a-z0-9]{1,4}$|^0x[0-9A-Za-z]{40}$`)
	cookies   = wire.Pattern(`^[\w.-]+=\S*; `)
	uuid      = wire.Pattern(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
)

// Setting reports whether a variable, a header or an option is a credential by its name.
func Setting(name, value string) bool { return fits(kindOf(name), value, true) }

// Opaque reports whether a setting's value looks like a key or a password,
// and its name does not say that it is something else, such as an id.
func Opaque(name, value string) bool {
	words := wordsOf(name)
	harmless := describes(name) && !slices.Contains(words, "session") && !slices.Contains(words, "secret") ||
		slices.ContainsFunc(words, func(word string) bool { return lookupWords[word] }) ||
		len(words) > 1 && words[len(words)-1] == "key" && plainKeys[words[len(words)-2]]
	if harmless || len(value) < 8 || strings.ContainsAny(value, " \t\n,{\"") || place().MatchString(value) || lookupKey().MatchString(value) {
		return false
	}
	mixed := strings.ContainsAny(value, "!#%&*?^") && strings.ContainsAny(value, "0123456789")
	return mixed || isRandom(value, 12) && !strings.ContainsAny(value, ":@")
}

// fits reports whether a value bears out what its name says.
func fits(name kind, value string, inSetting bool) bool {
	switch {
	case name == ordinary || value == "" || len(value) > longest || strings.Contains(value, "[masked:"):
		return false
	case name == declared:
		return !strings.Contains(value, "${{") // an expression of a flow
	case name == pin:
		return len(value) >= 3 && len(value) <= 12 && all(value, isDigit)
	case name <= anyKey && !inSetting:
		return isRandom(value, 16) && !isPlace(value) && !uuid().MatchString(value) && !lookupKey().MatchString(value)
	case isFiller(value), isPlace(value) && (name != certain || strings.Count(value, "/") > 1 && !strings.ContainsAny(value, "!#*^")):
		return false
	case name == certain:
		return inSetting || !strings.Contains(value, " ") || !complaint().MatchString(value)
	case inSetting:
		return !isShortNumber(value) && (name != hinted || !isWord(value))
	case name == usualKey:
		return isRandom(value, 8) && !lookupKey().MatchString(value)
	}
	const seedPhrase = 12
	if spaces := strings.Count(value, " "); spaces > 0 {
		return cookies().MatchString(value) || spaces+1 >= seedPhrase && all(value, func(b byte) bool { return isLower(b) || b == ' ' })
	}
	isWallet := strings.HasPrefix(value, "0x") && len(value) == 42
	return len(value) >= 6 && !isWord(value) && !isShortNumber(value) && !isWallet
}

func isFiller(value string) bool {
	if len(value) < 10 && fillers[strings.ToLower(value)] {
		return true
	}
	if strings.HasSuffix(value, ")") && columnType().MatchString(value) {
		return true
	}
	// Most values are spared the pattern.
	return strings.Contains(value, "${{") || (!isAlnum(value[0]) || strings.ContainsAny(value[:1], "xXyY")) && placeholder().MatchString(value)
}

// isPlace is true of a path and a URL, but not of base64 that starts with a slash.
func isPlace(value string) bool {
	if !strings.ContainsAny(value, `/\:`) || !place().MatchString(value) {
		return false
	}
	rough, pairs := roughness(value)
	return value[0] != '/' || strings.Contains(value, ".") || 2*rough < pairs
}

// looksChosen tells a password from the names, the types and the sentences that may stand in the same place.
func looksChosen(value string) bool {
	return !strings.ContainsAny(value, " (){}[]<>") && (strings.ContainsAny(value, "0123456789!#%") || isRandom(value, 12))
}

func isShortNumber(value string) bool { return len(value) < 8 && isNumber(value) }

// followers has, for each letter, those that often come after it in English and in names.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeilorsuy", "acehiklorstuy", "abdeilmorsuy", "abcdefgilmnpqrstvwxy", "aefilortuy", "aeghilnorsu",
	"aeiortuy", "abcdefglmnoprstvxz", "aeosu", "aeins", "adefilopstuvy", "abeimopsuy", "acdefgiknostuvy", "abcdfgijklmnoprstuvwxy",
	"adehiloprstu", "lu", "acdegiklmnorstuvy", "acehiklopstuwy", "acehilmoprstuwy", "abcdegilmnprst", "aeio", "aehinors", "aceipt", "elmnopst", "aeio",
}

// roughness counts the pairs of neighbouring letters and digits, and those that
// words and numbers seldom have: about one in ten there, and seven in ten in a random key.
func roughness(text string) (rough, pairs int) {
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if !isAlnum(a) || !isAlnum(b) {
			continue
		}
		pairs++
		switch {
		case isDigit(a) && isDigit(b):
		case isDigit(a) || isDigit(b), isLower(a) && isUpper(b), strings.IndexByte(followers[a|0x20-'a'], b|0x20) < 0:
			rough++
		}
	}
	return rough, pairs
}

// isRandom reports whether a value of at least so many characters was drawn by a machine.
func isRandom(value string, shortest int) bool {
	if len(value) < shortest || strings.ContainsAny(value, " \n") {
		return false
	}
	// Hexadecimal has too many digits to be rough.
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		if len(part) >= 12 && all(part, isHex) && !all(part, isDigit) {
			return true
		}
	}
	rough, pairs := roughness(value)
	share := 3
	if all(value, func(b byte) bool { return !isDigit(b) && !isUpper(b) }) { // abbreviations are rough too
		share = 2
	}
	return rough >= max(4, shortest/3) && share*rough > pairs || uuid().MatchString(value)
}

// isWord reports whether a value could be one ordinary word, in any language.
func isWord(value string) bool {
	if len(value) > 14 || !all(value, func(b byte) bool { return isLetter(b) || b >= 0x80 }) {
		return false
	}
	if rest := value[min(1, len(value)):]; rest != strings.ToLower(rest) && value != strings.ToUpper(value) {
		return false
	}
	rough, pairs := roughness(value)
	return len(value) < 8 || 2*rough <= pairs
}

// Reach says where a secret can be told from ordinary text by its value alone.
type Reach int

const (
	// InPlace is for a word, such as "postgres": it is a secret only under its name.
	InPlace Reach = iota
	// InCall is for a PIN and the like, which other calls may hold by chance.
	InCall
	// Everywhere is for the rest.
	Everywhere
)

// ReachOf returns how far a secret is to be hunted.
func ReachOf(value string) Reach {
	switch {
	case len(value) < anchorBytes || isWord(value) || fillers[value]:
		return InPlace
	case len(value) >= 8, len(value) >= 6 && strings.ContainsAny(value, "0123456789") && !isNumber(value):
		return Everywhere
	}
	return InCall
}

// Guessable reports whether a value is short or was chosen by a person.
func Guessable(value string) bool { return !isRandom(value, 20) }

// Telling reports whether a word that is known to be a secret is long enough to hunt where it is likely to be repeated.
func Telling(value string) bool {
	return ReachOf(value) != InPlace || len(value) >= 6 && !fillers[value] && !Name(value)
}

// Namelike reports whether a value is words that are joined as in a name, such as shop-frontend.
func Namelike(value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_./ ", r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !isWord(word) }) && !isRandom(value, 12)
}
