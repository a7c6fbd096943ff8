package vault

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"patchbay/backend/wire"
)

// ShortestSecret keeps values such as "1" or "true" from being masked everywhere.
const ShortestSecret = 8

// Masker hides known secret values in text. It matches values, never names.
// The zero value knows none.
type Masker struct {
	mu    sync.RWMutex
	forms []form // longest first, so a secret that holds another goes whole
}

// form is one way to write a secret. Each has its own mask, so that Unmask
// gives back the very bytes.
type form struct {
	text, mask string
	withheld   bool
}

// Add makes a secret known. A label that is taken passes to the new value, so
// that its mask means what the server has now; the old value stays masked.
func (m *Masker) Add(label, value string) { m.add(label, value, false) }

// Withhold is Add for a secret that Unmask never gives back, such as a refresh
// token. A server could otherwise fetch it by offering its mask as a default.
func (m *Masker) Withhold(label, value string) { m.add(label, value, true) }

func (m *Masker) add(label, value string, withheld bool) {
	if len(value) < ShortestSecret {
		return
	}
	spellings := spellingsOf(value)
	// stderr is recorded by the line, and a PEM key has many.
	if strings.Contains(value, "\n") {
		spellings = append(spellings, strings.FieldsFunc(value, func(r rune) bool { return r == '\n' || r == '\r' })...)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, text := range spellings {
		if len(text) < ShortestSecret || slices.ContainsFunc(m.forms, func(f form) bool { return f.text == text }) {
			continue
		}
		mask := wire.Mask(label)
		if i > 0 {
			mask = wire.Mask(label + "~" + strconv.Itoa(i))
		}
		for j := range m.forms {
			if m.forms[j].mask == mask && !withheld {
				m.forms[j].mask = wire.Mask(label + "~" + strconv.Itoa(i) + "~" + strconv.Itoa(len(m.forms)))
			}
		}
		m.forms = append(m.forms, form{text: text, mask: mask, withheld: withheld})
	}
	slices.SortStableFunc(m.forms, func(a, b form) int { return cmp.Compare(len(b.text), len(a.text)) })
}

// Mask replaces every known secret in text.
func (m *Masker) Mask(text string) string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var found []string
	numeric := false
	for _, form := range m.forms {
		if strings.Contains(text, form.text) {
			found, numeric = append(found, form.text, form.mask), numeric || likeANumber().MatchString(form.text)
		}
	}
	if found == nil {
		return text
	}
	masks := strings.NewReplacer(found...)
	if numeric {
		text = maskNumbers(text, masks)
	}
	return masks.Replace(text)
}

// Unmask puts the secrets back in text. It fails on a mask whose value is not
// known, so that a mask is never sent in place of one.
func (m *Masker) Unmask(text string) (string, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var err error
	unmasked := wire.MaskPattern.ReplaceAllStringFunc(unquoteNumbers(text), func(mask string) string {
		for _, form := range m.forms {
			if form.mask == mask && !form.withheld {
				return form.text
			}
		}
		err = fmt.Errorf("%s stands for a secret that was not stored: enter the value again", mask)
		return mask
	})
	return unmasked, err
}

// spellingsOf returns value as it appears in JSON first, then as other
// encoders, JSON inside JSON, URLs and base64 write it.
func spellingsOf(value string) []string {
	inJSON := func(text string) []string {
		plain := inner(wire.Quote(text))
		htmlSafe, _ := json.Marshal(text) // a string always encodes
		return []string{
			plain, inner(string(htmlSafe)), strings.ReplaceAll(plain, "/", `\/`),
			escapeRunes(plain, `\u%04x`, ""), escapeRunes(plain, `\u%04X`, ""),
			escapeRunes(strings.ReplaceAll(plain, `\"`, `"`), `\u%04X`, "+&<>'`\""), // .NET
			escapeRunes(plain, `\u%04x`, "=&<>'"),                                   // Gson
		}
	}
	spellings := inJSON(value)
	for _, once := range slices.Clone(spellings) {
		twice := inner(wire.Quote(once))
		spellings = append(spellings, twice, inner(wire.Quote(twice)))
	}
	return append(spellings, value, url.QueryEscape(value), url.PathEscape(value),
		strings.ReplaceAll(url.QueryEscape(value), "+", "%20"),
		base64.RawStdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)))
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
