package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	"patchbay/backend/wire"
)

// Spellings returns a value as it appears in JSON first, then as other encoders,
// JSON inside JSON, URLs and base64 write it, then its lines. Stored masks
// name a spelling by its place here, so the order is a format.
func Spellings(value string) []string { return spell(make([]string, 0, firstLine), value) }

// spell is Spellings in an empty slice, which may be on the caller's stack.
func spell(spellings []string, value string) []string {
	const textual = 25
	if all(value, inName) {
		for range textual {
			spellings = append(spellings, value)
		}
	} else {
		spellings = append(spellings, inJSONs(value)...)
		spellings = append(spellings, value, url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(url.QueryEscape(value), "+", "%20"))
	}
	standard := base64.RawStdEncoding.EncodeToString([]byte(value))
	spellings = append(spellings, standard, strings.ReplaceAll(strings.ReplaceAll(standard, "+", "-"), "/", "_"))
	// stderr is recorded by the line, and a PEM key has many.
	if strings.Contains(value, "\n") {
		spellings = append(spellings, strings.FieldsFunc(value, func(r rune) bool { return r == '\n' || r == '\r' })...)
	}
	return spellings
}

// Readings gives the values that a text may be a spelling of, itself first.
func Readings(spelled string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(spelled) {
			return
		}
		// What does not decode reads as something that is no secret.
		inQuery, _ := url.QueryUnescape(spelled)
		inPath, _ := url.PathUnescape(spelled)
		standard, _ := base64.RawStdEncoding.DecodeString(spelled)
		urlSafe, _ := base64.RawURLEncoding.DecodeString(spelled)
		slices.Values([]string{unescape(spelled, 1), unescape(spelled, 2), unescape(spelled, 4), inQuery, inPath, string(standard), string(urlSafe)})(yield)
	}
}

// firstLine is the place in Spellings of a value's first line.
const firstLine = 27

func inJSONs(value string) []string {
	plain := inner(wire.Quote(value))
	htmlSafe, _ := json.Marshal(value) // a string always encodes
	spellings := []string{
		plain, inner(string(htmlSafe)), strings.ReplaceAll(plain, "/", `\/`),
		escapeRunes(plain, `\u%04x`, ""), escapeRunes(plain, `\u%04X`, ""),
		escapeRunes(strings.ReplaceAll(plain, `\"`, `"`), `\u%04X`, "+&<>'`\""), // .NET
		escapeRunes(plain, `\u%04x`, "=&<>'"),                                   // Gson
	}
	for _, once := range slices.Clone(spellings) {
		twice := inner(wire.Quote(once))
		spellings = append(spellings, twice, inner(wire.Quote(twice)))
	}
	return spellings
}

func inner(quoted string) string { return quoted[1 : len(quoted)-1] }

// escapeRunes writes all that is not ASCII, and the runes in also, as \u escapes.
func escapeRunes(text, format, also string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r < 0x80 && !strings.ContainsRune(also, r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, format, unit)
		}
	}
	return escaped.String()
}

// Parts returns the pieces of a secret that a server may repeat on their own: the
// token of "Bearer X", the password inside Basic, one cookie of several.
func (s Secret) Parts() (parts []Secret) {
	add := func(suffix, value string) {
		if value != s.Value && value != "" {
			parts = append(parts, Secret{s.Label + "." + suffix, value})
		}
	}
	bare := s.Value
	if scheme, token, spaced := strings.Cut(bare, " "); spaced && schemes[strings.ToLower(scheme)] {
		bare = strings.TrimSpace(token)
		add("token", bare)
	}
	if decoded, err := url.PathUnescape(bare); err == nil && decoded != bare {
		add("decoded", decoded)
	}
	if password, isLogin := basicPassword(bare); isLogin {
		add("password", password)
	}
	if !strings.ContainsAny(bare, "=:") {
		return parts
	}
	for pair := range strings.SplitSeq(bare, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		value = strings.Trim(value, `"`)
		isCookie := strings.Contains(strings.ToLower(s.Label), "cookie") && all(name, inName)
		if isCookie && Cookie(name, value) {
			add(name, value)
		}
	}
	for _, inside := range Find(bare) {
		add(inside.Label, inside.Value)
	}
	return parts
}
