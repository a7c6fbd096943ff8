package secret

import (
	"slices"
	"strings"
)

// kind is how much a name says. The less it does, the more its value has to.
type kind int

const (
	ordinary kind = iota
	hinted        // session, token_of_x: a random value
	anyKey        // stripe_key: a random value, or any in a setting
	usualKey      // license_key: a value that is not made of words
	likely        // token, cookie: more than one word's worth
	pin           // a few digits
	certain       // password, api_key: any value
	declared      // the user or the schema has said so: any value, even "true"
)

// Every name that is not ordinary holds one of these.
var stems = strings.Fields("pass pw secret token key auth credential cookie pin cvv cvc otp mnemonic session sig bearer jwt pat dsn salt")

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// heads gives the kind of a name by its last word, unless the word before says otherwise.
	heads = map[string]kind{
		"password": certain, "passwort": certain, "passwd": certain, "passphrase": certain, "passcode": certain, "pw": certain, "pwd": certain,
		"pass": certain, "secret": certain, "mnemonic": likely,
		"pin": pin, "cvv": pin, "cvc": pin, "otp": pin, "totp": pin,
		"token": likely, "credential": likely, "authorization": likely, "cookie": likely, "bearer": likely, "jwt": likely,
		"key": anyKey, "dsn": anyKey, "pat": usualKey, "auth": hinted, "session": hinted, "sig": hinted,
	}
	// These follow a head and change nothing: DB_PASSWORD_PROD is a password.
	suffixes = setOf("value string text data hash raw plain plaintext base b hex pem json header code phrase " +
		"live prod production test dev staging sandbox local new old confirm confirmation again")
	// A name that ends in one of these is about a credential, and holds none.
	descriptions = setOf("id ids uid uuid guid sid arn name names label title description type kind format pattern ref url uri endpoint host address " +
		"file path dir prefix suffix hint fingerprint thumbprint digest sha commit revision release version etag checksum region default example examples " +
		"limit count budget length size ttl expiry expires at mode method enabled policy scope scopes server user username email account project mint sock")
	// These two say what a key or a token is for, and that it opens nothing.
	lookupWords = setOf("page next prev previous continuation pagination paging cursor sync delta resume start starting last evaluated marker progress " +
		"idempotency idempotence request dedup dedupe deduplication cache public pub publishable site host")
	plainKeys = setOf("issue project space board epic parent ticket file object item row record document doc node entity resource component style " +
		"flag feature environment lookup sort range hash primary foreign unique partition shard index group map field column message thread " +
		"translation source destination target s redis or kms")
	plainTokens  = setOf("client change lock cancel cancellation max stop end design color base quote from to input output sell buy native")
	plainSecrets = setOf("pull existing tls is has")
	plainPasses  = setOf("first second last single multi render boarding day season band low high must will should to tests test")
	// These name a link or a button.
	passwordControls = setOf("forgot show hide")

	certainKeys   = setOf("api secret private")
	certainTokens = setOf("access refresh auth oauth api bearer id session bot private secret security")
	usualKeys     = setOf("access auth signing encryption master license licence account subscription admin service role client app application " +
		"consumer shared session deploy hmac webhook write integration unseal recovery")
)

// Name reports whether a name alone makes it likely that its value is a credential.
func Name(name string) bool { return kindOf(name) >= likely }

func kindOf(name string) kind {
	if name == "PWD" { // the shell's folder
		return likely
	}
	words := wordsOf(name)
	for len(words) > 1 && suffixes[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return ordinary
	}
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	if found, isHead := kindOfHead(before, last); isHead {
		return found
	}
	// A list of them may as well be a list of their names.
	if singular, plural := strings.CutSuffix(last, "s"); plural {
		if found, isHead := kindOfHead(before, singular); isHead && (singular == "token" || singular == "secret") {
			return min(found, hinted)
		} else if isHead && singular != "password" {
			return min(found, likely)
		} else if isHead {
			return found
		}
	}
	if slices.Equal(words[max(0, len(words)-3):], []string{"access", "key", "id"}) || before == "secret" && last == "id" {
		return usualKey
	}
	if last == "signature" && (before == "amz" || before == "goog") {
		return hinted
	}
	isStrong := func(word string) bool { return word == "key" || heads[word] >= likely && heads[word] != pin }
	if !descriptions[last] && slices.ContainsFunc(words, isStrong) && !slices.ContainsFunc(words, func(word string) bool { return lookupWords[word] }) {
		return hinted
	}
	return ordinary
}

func kindOfHead(before, head string) (_ kind, isHead bool) {
	switch {
	case head == "key" && certainKeys[before], head == "token" && certainTokens[before]:
		return certain, true
	case head == "key" && usualKeys[before]:
		return usualKey, true
	case head == "salt" && before != "": // one that has no name of its own is stored beside its hash
		return anyKey, true
	case head == "password" && passwordControls[before]:
		return likely, true
	case head == "key" && (plainKeys[before] || lookupWords[before]), head == "token" && (plainTokens[before] || lookupWords[before]),
		head == "secret" && plainSecrets[before], head == "pass" && plainPasses[before]:
		return ordinary, true
	}
	found, isHead := heads[head]
	return found, isHead
}

// wordsOf splits a name at punctuation, digits and capitals, and takes apart words such as PGPASSWORD.
func wordsOf(name string) (words []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		ends := i == len(name) || !isLetter(name[i])
		// The last capital of a run starts a word, as in APIKey, but not in APIs.
		starts := !ends && i > start && isUpper(name[i]) && (isLower(name[i-1]) || i+2 < len(name) && isLower(name[i+1]))
		if (ends || starts) && i > start {
			words = append(words, unglued(strings.ToLower(name[start:i]))...)
		}
		if ends {
			start = i + 1
		} else if starts {
			start = i
		}
	}
	return words
}

func unglued(word string) []string {
	for _, head := range []string{"password", "passwd", "secret", "token", "key", "keys", "pass", "pwd"} {
		before, glued := strings.CutSuffix(word, head)
		if !glued || before == "" {
			continue
		}
		// Short heads also end monkey, bypass and OLDPWD.
		if len(head) > len("pass") || certainKeys[before] || usualKeys[before] || before == "db" || before == "require" || before == "pg" {
			return []string{before, head}
		}
	}
	return []string{word}
}

// describes reports whether a name is that of something about a credential, such as its id.
func describes(name string) bool {
	words := wordsOf(name)
	return len(words) > 0 && descriptions[words[len(words)-1]]
}
