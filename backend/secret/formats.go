package secret

import (
	"encoding/base64"
	"strings"
	"sync"

	"patchbay/backend/wire"
)

// format is a kind of credential that shows itself.
type format struct {
	prefix string
	// read is given where the prefix starts and ends. It returns what it finds, and how far it has read.
	read func(f *finder, from, at int) (found []Span, end int)
}

// The prefixes that issuers publish for their tokens.
const (
	// No word begins with one of these.
	ownPrefixes = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- gldt- glrt- gloas- xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xoxd- xapp- " +
		"sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sk-ant- sk-proj- sk-svcacct- sk-or-v1- sq0atp- sq0csp- shpat_ shpss_ shpca_ shppa_ " +
		"AIza GOCSPX- ya29. dop_v1_ doo_v1_ dor_v1_ dckr_pat_ pypi-AgE lin_api_ lin_oauth_ ntn_ figd_ sbp_ sb_secret_ sntrys_ sntryu_ " +
		"glsa_ glc_ hvs. hvb. ATATT3 pscale_pw_ pscale_tkn_ tskey- PMAK- NRAK- xkeysib- AGE-SECRET-KEY-1"
	// These count only before something random.
	commonPrefixes = "sk- sk_ hf_ npm_ gsk_ xai- pplx- tvly- r8_ re_ npg_ napi_ SG. secret_ dapi dp.pt. dp.st. pul- pat-na1- pat-eu1- nfp_ rnd_"
)

var formats = sync.OnceValue(func() []format {
	all := []format{
		{"eyJ", readJWT}, {"-----BEGIN ", readPrivateKey}, {"://", readURL}, {"AKIA", readAWSKey}, {"ASIA", readAWSKey},
		{"Bearer ", readBearer}, {"Basic ", readBasic}, {"Secret", readKubernetesSecret}, {"tcp(", readDSN}, {"httpOnly", readStoredCookie},
		{"SecureString", readSecureString}, {"card", readCard}, {"Card", readCard}, {"CARD", readCard},
		{"login", readLogin}, {"Login", readLogin}, {"echo ", readPiped}, {"printf ", readPiped}, {"bot", readBotToken},
	}
	for prefix := range strings.FieldsSeq("recovery Recovery RECOVERY backup Backup BACKUP") {
		all = append(all, format{prefix, readRecoveryCodes})
	}
	for _, command := range commands {
		all = append(all, format{command.name, command.read})
	}
	for prefix := range strings.FieldsSeq(ownPrefixes) {
		all = append(all, format{prefix, readToken(false)})
	}
	for prefix := range strings.FieldsSeq(commonPrefixes) {
		all = append(all, format{prefix, readToken(true)})
	}
	return all
})

var formatsByStart = sync.OnceValue(func() [][]format {
	table := make([][]format, 1<<10)
	for _, format := range formats() {
		start := startOf(format.prefix)
		table[start] = append(table[start], format)
	}
	return table
})

// startOf makes ten bits of the first two characters.
func startOf(text string) int { return int(text[0]&31)<<5 | int(text[1]&31) }

func (f *finder) formatAt(at int) (found []Span, end int) {
	for _, format := range formatsByStart()[startOf(f.text[at:])] {
		if format.prefix[2] != f.text[at+2] || !strings.HasPrefix(f.text[at:], format.prefix) {
			continue
		}
		// Codes may end a longer name: mfaRecoveryCodes.
		if f.text[at] == ':' || mayStartFormat(f.text, at) || isUpper(f.text[at]) && strings.HasPrefix(f.text[at+len(format.prefix):], "Code") {
			return format.read(f, at, at+len(format.prefix))
		}
	}
	return nil, at
}

func mayStartFormat(text string, at int) bool {
	return !isAlnum(byteBefore(text, at)) && (at == 0 || text[at-1] != '\\')
}

func (f *finder) span(label string, from, to int) []Span {
	return []Span{{Secret{label, unescape(f.text[from:to], 1)}, from, to, ByForm}}
}

func readToken(mustBeRandom bool) func(*finder, int, int) ([]Span, int) {
	return func(f *finder, from, at int) ([]Span, int) {
		holds := inToken
		if f.text[at-1] == '.' {
			holds = inName
		}
		end := skip(f.text, at, holds)
		tail := strings.TrimRight(f.text[at:end], ".")
		if len(tail) < 16 || len(tail) > longest || isFiller(tail) || mustBeRandom && (inToken(byteBefore(f.text, from)) || !isRandom(tail, 20)) {
			return nil, end
		}
		return f.span("token", from, skip(f.text, at+len(tail), func(b byte) bool { return b == '=' })), end
	}
}

func readAWSKey(f *finder, from, at int) ([]Span, int) {
	end := skip(f.text, at, isAlnum)
	if key := f.text[from:end]; len(key) != 20 || key != strings.ToUpper(key) {
		return nil, end
	}
	return f.span("token", from, end), end
}

var botToken = wire.Pattern(`^\d{6,16}(:|%3[Aa])[\w-]{30,}`)

// readBotToken finds the token in the path of a request to Telegram.
func readBotToken(f *finder, _, at int) ([]Span, int) {
	if !isDigit(charAt(f.text, at).is) {
		return nil, at
	}
	token := botToken().FindString(f.text[at:min(len(f.text), at+longestName)])
	if token == "" {
		return nil, at
	}
	return f.span("token", at, at+len(token)), at
}

// readJWT leaves alone the cursors that are only JSON in base64.
func readJWT(f *finder, from, at int) ([]Span, int) {
	end := skip(f.text, at, inName)
	token := strings.TrimRight(f.text[from:end], ".")
	parts := strings.SplitN(token, ".", 6)
	signed := len(parts) == 3 && strings.HasPrefix(parts[1], "eyJ")
	encrypted := len(parts) == 5
	if !signed && !encrypted || len(token) < 30 || len(token) > longest {
		return nil, end
	}
	return f.span("jwt", from, from+len(token)), end
}

var privateKey = wire.Pattern(`^[A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----`)

// readPrivateKey also takes a key that was cut short.
func readPrivateKey(f *finder, from, at int) ([]Span, int) {
	title := privateKey().FindString(f.text[at:min(len(f.text), at+50)])
	if title == "" {
		return nil, at
	}
	body := at + len(title)
	upToDashes, _, _ := strings.Cut(f.text[body:], "-----")
	end := skip(f.text[:body+len(upToDashes)], body, func(b byte) bool { return isAlnum(b) || isSpace(b) || strings.IndexByte("+/=:,-", b) >= 0 })
	if closing := "-----END " + title; strings.HasPrefix(f.text[end:], closing) {
		end += len(closing)
	}
	if end-body < len(title)+len("-----END ")+16 || end-from > longest {
		return nil, end
	}
	return f.span("private_key", from, end), end
}

func inCredentials(b byte) bool { return inName(b) || strings.IndexByte("~+/=", b) >= 0 }

func readBearer(f *finder, _, at int) ([]Span, int) {
	token := strings.TrimRight(f.text[at:skip(f.text, at, inCredentials)], ".")
	if len(token) > longest || !isRandom(token, 12) || isFiller(token) {
		return nil, at
	}
	return f.span("Authorization", at, at+len(token)), at
}

func readBasic(f *finder, _, at int) ([]Span, int) {
	end := skip(f.text, at, inCredentials)
	if _, isLogin := basicPassword(unescape(f.text[at:end], 1)); !isLogin {
		return nil, at
	}
	return f.span("Authorization", at, end), at
}

func basicPassword(encoded string) (password string, isLogin bool) {
	login, err := base64.StdEncoding.DecodeString(encoded)
	_, password, isLogin = strings.Cut(string(login), ":")
	return password, isLogin && err == nil && len(encoded) >= 8 && all(string(login), func(b byte) bool { return b >= ' ' && b < 0x7f })
}

var beforeTCP = wire.Pattern(`\w:([^\s"'\\]+)@$`)

// readDSN finds the password in user:password@tcp(host).
func readDSN(f *finder, from, at int) ([]Span, int) {
	start := max(0, from-longestName)
	if match := beforeTCP().FindStringSubmatchIndex(f.text[start:from]); match != nil && !isFiller(f.text[start+match[2]:start+match[3]]) {
		return f.span("password", start+match[2], start+match[3]), at
	}
	return nil, at
}

// readSecureString takes the value that follows this type in a parameter of AWS.
func readSecureString(f *finder, _, at int) ([]Span, int) {
	closing := charAt(f.text, at)
	if !isQuote(closing.is) {
		return nil, at
	}
	n := &naming{finder: f, label: "SecureString", at: at, kind: certain, quote: closing}
	n.valueMember(closing.end)
	return n.found, at
}

// pgpassLine matches the end of a line of a .pgpass file, from its port on.
var pgpassLine = wire.Pattern(`^:5432:[\w*-]+:[\w*.@-]+:([^\s"\\]+)`)

// inPgpass finds those lines between start and end. They have no word to serve as a clue.
func (f *finder) inPgpass(start, end int) (found []Span) {
	const port = ":5432:"
	share := f.text[:min(len(f.text), end+len(port)-1)]
	for at := start; ; at++ {
		next := strings.Index(share[at:], port)
		if next < 0 {
			return found
		}
		at += next
		if match := pgpassLine().FindStringSubmatchIndex(f.text[at:min(len(f.text), at+2*longestName)]); match != nil && !isFiller(f.text[at+match[2]:at+match[3]]) {
			found = append(found, f.span("password", at+match[2], at+match[3])...)
		}
	}
}

const longestScheme = 16

// startsProperties matches a host that has properties after it, as SQL Server's addresses do: db:1433;user=sa.
var startsProperties = wire.Pattern(`^[\w.-]+(:\d+)?;\w+=`)

// readURL finds a URL's password, and the key that ends a webhook's address.
func readURL(f *finder, _, at int) (found []Span, end int) {
	inURL := func(b byte) bool { return b > ' ' && b != '\\' && b != '/' && b != '<' && !isQuote(b) }
	path := skip(f.text, at, inURL)
	host := f.text[at:path]
	if last := strings.LastIndexByte(host, '@'); last >= 0 {
		user, password, hasPassword := strings.Cut(host[:last], ":")
		switch {
		case strings.Contains(user, "?"), strings.Contains(f.text[max(0, at-longestScheme):at], "sqlserver") && startsProperties().MatchString(host):
		case hasPassword && fits(declared, password, false) && !isFiller(password):
			found = f.span("password", at+len(user)+1, at+last)
		case isRandom(user, 16):
			found = f.span("token", at, at+len(user))
		}
	}
	const reach = 500
	rest := f.text[:min(len(f.text), path+reach)]
	stop := skip(rest, path, func(b byte) bool { return b == '/' || inName(b) || b == '@' || b == ':' })
	isWebhook := strings.HasPrefix(host, "hooks.") || strings.Contains(host, "webhook") || strings.Contains(f.text[path:stop], "/api/webhooks/")
	if !isWebhook && !f.setting {
		return found, at
	}
	// In a setting, any address may be a key in itself.
	for to := stop; to > path; {
		from := path + strings.LastIndexByte(f.text[path:to], '/') + 1
		if part := f.text[from:to]; isRandom(part, 20) && (isWebhook || !uuid().MatchString(part) && !strings.Contains(part, ".")) {
			return append(found, f.span("key", from, to)...), at
		}
		if from == path {
			break
		}
		to = path + len(strings.TrimRight(f.text[path:from], `/\`))
	}
	return found, at
}
