package config

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// Secret is a value to keep out of everything that is stored.
type Secret struct {
	Label string // the name that it goes by
	Value string
	// Withheld marks one that the MCP server must never be sent.
	Withheld bool
}

const (
	strongWords = "token|secret|password|passwd|passphrase|apikey|api_key|api-key|credential|credentials|authorization|cookie"
	// A weak word counts only at the end: SESSION is a credential, SESSION_MODE is not.
	weakWords = "key|pass|pwd|pat|auth|bearer|jwt|dsn|sig|signature|session"
)

var (
	credentialWords   = strings.Split(strongWords+"|"+weakWords, "|")
	wordBreak         = wire.Pattern(`([a-z0-9])([A-Z])`)
	credentialName    = wire.Pattern(`(` + strongWords + `)([^a-z]|$)|(^|[^a-z])(` + weakWords + `)([_-]?(\d+|id|value|base))?$`)
	notCredentialName = wire.Pattern(`(page|next|prev|continuation|progress|sync|cursor|sort|primary|foreign|partition|public|idempotency|cache)[_-]?(token|key)$|` +
		`[_.-](url|uri|endpoint|file|path|dir|limit|count|budget|type|name|ttl|length|enabled|method|server)$`)
	// The published prefixes of common services' tokens, and JWTs.
	knownToken = wire.Pattern(`\b(?:(?:sk|pk|rk)[-_](?:live|test|proj|ant)[-_]|sk-|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|` +
		`ntn_|hf_|npm_|lin_api_|AIza|AKIA|eyJ[\w-]{8,}\.eyJ[\w-]+\.)[\w-]{16,}`)
	authScheme  = wire.Pattern(`(?i)^(bearer|basic|token|dpop)\s+`)
	urlPassword = wire.Pattern(`://[^/:@\s]*:([^/\s]+)@`)
	queryValue  = wire.Pattern(`[?&;]([\w.-]+)=([^&#;\s]+)`)
	assignment  = wire.Pattern(`^-{0,2}([A-Za-z][\w.-]*)(?:=|:\s*)`)
	// The options after which a shell takes a script: -c, -lc, -Command.
	scriptOption = wire.Pattern(`^([a-z]{0,2}c|[Cc]ommand)$`)
)

// CredentialName reports whether a value with this name is likely a credential.
func CredentialName(name string) bool {
	// Most names have none of the words, and are spared the patterns.
	lower := strings.ToLower(name)
	if !slices.ContainsFunc(credentialWords, func(word string) bool { return strings.Contains(lower, word) }) {
		return false
	}
	name = strings.ToLower(wordBreak().ReplaceAllString(name, "${1}_$2"))
	return credentialName().MatchString(name) && !notCredentialName().MatchString(name)
}

// SecretByName reports whether a value is secret by the name that it has.
func (s Server) SecretByName(name, value string) bool {
	if name == "" || value == "" || marked(s.Plain, name) {
		return false
	}
	return marked(s.Secret, name) || CredentialName(name)
}

func marked(names []string, name string) bool {
	return slices.ContainsFunc(names, func(marked string) bool { return strings.EqualFold(marked, name) })
}

// Secrets returns every secret in the definition, with the parts that a
// server may echo on their own: the token of "Bearer X", the password of a URL.
func (s Server) Secrets() []Secret {
	var secrets []Secret
	for _, field := range s.fields() {
		for _, secret := range s.secretsOf(field) {
			secret.Withheld = field.withheld
			if secrets = append(secrets, secret); secret.Withheld {
				continue
			}
			bare := authScheme().ReplaceAllString(secret.Value, "")
			if decoded, err := url.PathUnescape(bare); err == nil && decoded != bare {
				secrets = append(secrets, Secret{Label: secret.Label + ".decoded", Value: decoded})
			}
			if bare != secret.Value {
				secrets = append(secrets, Secret{Label: secret.Label + ".token", Value: bare})
			}
		}
	}
	return secrets
}

// secretsOf finds the secrets in a text of the definition, which may be a whole
// script, as after sh -c, or JSON.
func (s Server) secretsOf(field field) []Secret {
	text := *field.text
	secrets := s.secretsIn(field.name, text)
	oneWord := !strings.ContainsAny(text, " \t\n")
	if oneWord && (marked(s.Plain, field.name) || len(secrets) > 0 && strings.HasSuffix(text, secrets[0].Value)) {
		return secrets
	}
	return distinct(append(secrets, namedValues(text, func(name string) bool { return s.SecretByName(name, text) })...))
}

func distinct(secrets []Secret) []Secret {
	seen := map[string]bool{}
	return slices.DeleteFunc(secrets, func(secret Secret) bool {
		repeated := seen[secret.Value]
		seen[secret.Value] = true
		return repeated
	})
}

// secretsIn finds the secrets in one text: the whole of it first, then parts.
func (s Server) secretsIn(name, text string) []Secret {
	if marked(s.Plain, name) {
		return nil
	}
	var secrets []Secret
	add := func(label, value string) {
		if !marked(s.Plain, label) {
			secrets = append(secrets, Secret{Label: label, Value: value})
		}
	}
	if s.SecretByName(name, text) {
		add(name, text)
	}
	// What follows an assignment in a script is its command, which must stay in sight.
	if match := assignment().FindStringSubmatch(text); match != nil && s.SecretByName(match[1], text[len(match[0]):]) &&
		(!scriptOption().MatchString(name) || !strings.ContainsAny(text, " \t\n")) {
		add(match[1], text[len(match[0]):])
	}
	for _, match := range urlPassword().FindAllStringSubmatch(text, -1) {
		add("password", match[1])
	}
	for _, match := range queryValue().FindAllStringSubmatch(text, -1) {
		if s.SecretByName(match[1], match[2]) {
			add(match[1], match[2])
		}
	}
	for _, token := range knownToken().FindAllString(text, -1) {
		add("token", token)
	}
	return distinct(secrets)
}

// maxCredentialBytes spares long texts and files the search for credentials.
const maxCredentialBytes = 16 << 10

// SecretsInJSON finds credentials among the strings and numbers of arguments or an answer.
// The JSON may be unfinished, as a draft is.
func SecretsInJSON(text string) []Secret {
	var secrets []Secret
	var walk func(name string, value gjson.Result, depth int)
	walk = func(name string, value gjson.Result, depth int) {
		switch {
		case value.Type == gjson.String && len(value.Str) <= maxCredentialBytes:
			secrets = append(secrets, Server{}.secretsIn(argumentName(name), value.Str)...)
		// Under any other name, a short number is a count or a switch.
		case value.Type == gjson.Number && (len(value.Raw) >= shortestHiddenValue || strings.Contains(strings.ToLower(name), "passw")):
			if CredentialName(argumentName(name)) {
				secrets = append(secrets, Secret{Label: name, Value: value.Raw})
			}
		case value.Type == gjson.JSON && depth < 64:
			value.ForEach(func(key, member gjson.Result) bool {
				walk(key.Str, member, depth+1)
				return true
			})
		}
	}
	walk("", gjson.Parse(text), 0)
	return secrets
}

// argumentName drops the words that, in arguments, name a map key or a handle far more often.
func argumentName(name string) string {
	if name == "key" || name == "signature" || strings.HasPrefix(name, "session") && !strings.HasSuffix(strings.ToLower(name), "token") {
		return ""
	}
	return name
}
