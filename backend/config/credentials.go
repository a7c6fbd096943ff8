package config

import (
	"slices"
	"strings"

	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// Secret is a credential in a server's settings.
type Secret struct {
	secret.Secret
	// Withheld marks one that the MCP server must never be sent.
	Withheld bool
	// Ordinary marks a word or a name that the definition also has in the open, as when a database's user and password are both postgres.
	// So it does a Cookie header that holds only the likes of region=eu-west-1.
	Ordinary bool
	// Guessed marks one that only looks like a key, and may be an id.
	Guessed bool
	// Unnamed marks one whose label does not say which setting it is in, as with a URL's password in a variable.
	Unnamed bool
}

var (
	authScheme = wire.Pattern(`(?i)^(bearer|basic|token|dpop)\s+`)
	assignment = wire.Pattern(`^-{0,2}([A-Za-z][\w.-]*)(?:=|:\s*)`)
	// The options after which a shell takes a script: -c, -lc, -Command.
	scriptOption = wire.Pattern(`^([a-z]{0,2}c|[Cc]ommand)$`)
)

// SecretByName reports whether a value is secret by the name that it has.
func (s Server) SecretByName(name, value string) bool {
	if name == "" || value == "" || marked(s.Plain, name) {
		return false
	}
	return marked(s.Secret, name) || secret.Setting(name, value)
}

// WantsSecret reports whether a value with this name, which is yet to be given, will be secret.
func (s Server) WantsSecret(name string) bool { return s.SecretByName(name, "any-value-1") }

func marked(names []string, name string) bool {
	return slices.ContainsFunc(names, func(marked string) bool { return strings.EqualFold(marked, name) })
}

// Secrets returns every secret in the definition, each followed by its parts.
func (s Server) Secrets() []Secret {
	var secrets []Secret
	var open strings.Builder
	for _, field := range s.fields() {
		text, at := *field.text, 0
		for _, span := range s.secretsOf(field) {
			for _, each := range withParts(span.Secret, field.withheld) {
				each.Guessed = field.whole && !field.withheld && !s.SecretByName(field.name, text) && len(secret.Find(text)) == 0 && span.Label == field.name
				each.Unnamed = field.whole && !field.withheld && span.Label != field.name
				secrets = append(secrets, each)
			}
			open.WriteString(text[at:span.From] + " ")
			at = span.To
		}
		open.WriteString(text[at:] + " " + field.name + " ")
	}
	inTheOpen := strings.ToLower(open.String())
	for i, each := range secrets {
		secrets[i].Ordinary = each.Ordinary || secret.Namelike(each.Value) && strings.Contains(inTheOpen, strings.ToLower(each.Value))
	}
	return secrets
}

// Reach is how far a setting is to be hunted.
func (s Secret) Reach() secret.Reach {
	if s.Ordinary {
		return secret.InPlace
	}
	return secret.ReachOf(s.Value)
}

func withParts(whole secret.Secret, withheld bool) []Secret {
	secrets := []Secret{{Secret: whole, Withheld: withheld, Ordinary: whole.PlainCookies()}}
	for _, part := range whole.Parts() {
		secrets = append(secrets, Secret{Secret: part, Withheld: withheld})
	}
	return secrets
}

// secretsOf finds the secrets in a text of the definition, which may be a whole
// script, as after sh -c, or JSON.
func (s Server) secretsOf(field field) []secret.Span {
	text := *field.text
	if marked(s.Plain, field.name) {
		return nil
	}
	toTheEnd := func(label string, from int) []secret.Span {
		return []secret.Span{{Secret: secret.Secret{Label: label, Value: text[from:]}, From: from, To: len(text)}}
	}
	if s.SecretByName(field.name, text) || field.whole && (field.withheld && text != "" || secret.Opaque(field.name, text)) {
		return toTheEnd(field.name, 0)
	}
	if text == "" { // as most fields are
		return nil
	}
	// What follows an assignment in a script is its command, which must stay in sight.
	isScript := scriptOption().MatchString(field.name) && strings.ContainsAny(text, " \t\n")
	if match := assignment().FindStringSubmatch(text); match != nil && !isScript && s.SecretByName(match[1], text[len(match[0]):]) {
		return toTheEnd(match[1], len(match[0]))
	}
	find := secret.FindInSetting
	if field.withheld { // an issuer's addresses have ids that look like keys
		find = secret.Find
	}
	spans := find(text)
	for _, name := range s.Secret {
		spans = append(spans, secret.Under(text, name)...)
	}
	return secret.InOrder(slices.DeleteFunc(spans, func(span secret.Span) bool { return marked(s.Plain, span.Label) }))
}
