package mask

import (
	"slices"
	"strconv"
	"strings"

	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// purpose is what a text is masked for.
type purpose int

const (
	toShow purpose = iota
	toRecord
	toCompare // settings get tags too
)

// apply masks what was found in a text, and what is hunted in it. For the record it also returns the secrets to store.
func (m *Masker) apply(text string, found []secret.Span, use purpose) (masked string, kept []store.Secret) {
	keep := use == toRecord
	spans := m.hunt(text, found)
	if len(spans) == 0 {
		return text, nil
	}
	keeper, settings := m.server.keeper, m.server.current()
	named := map[string]string{} // by value
	masked = replace(text, spans, func(span secret.Span, spelled string) string {
		form := formOf(span.Value, spelled)
		if form < 0 { // no known encoder writes it so
			span.Value, form = spelled, formOf(spelled, spelled)
		}
		name, done := named[span.Value]
		if !done && use != toCompare {
			name = settings.untagged(span.Value)
			if keep && name != "" {
				entry := keeper.entryFor(span.Secret)
				m.server.publish(entry)
				kept = append(kept, keeper.pinOf(name, entry))
			}
		}
		if !done && name == "" {
			entry := keeper.entryFor(span.Secret)
			label, tag := keeper.name(entry)
			name = label + "." + tag
			if !entry.withheld.Load() {
				m.server.noteGiven(tag, entry)
			}
			if keep && !entry.withheld.Load() {
				stored := keeper.keep(entry)
				stored.Name = span.Label
				kept = append(kept, stored)
			}
		}
		named[span.Value] = name
		if form > 0 {
			return name + "~" + strconv.Itoa(form)
		}
		return name
	})
	m.mu.Lock()
	defer m.mu.Unlock()
	m.changed = m.changed || keep
	return masked, kept
}

// formOf returns the place of a spelling in secret.Spellings, or -1.
func formOf(value, spelled string) int {
	if spelled == value && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return 0
	}
	return slices.Index(secret.Spellings(value), spelled)
}

// numberMark ends the mask of a JSON number, which is put in quotes so that the text stays JSON.
const numberMark = "~number"

// replace puts a mask in place of each span. name gives what goes inside it.
func replace(text string, spans []secret.Span, name func(span secret.Span, spelled string) string) string {
	if len(spans) == 0 {
		return text
	}
	var masked strings.Builder
	masked.Grow(len(text) + 32*len(spans))
	at := 0
	for i, quote := range secret.NumberQuotes(text, spans) {
		span := spans[i]
		inside := name(span, text[span.From:span.To])
		if quote != "" {
			inside += numberMark
		}
		masked.WriteString(text[at:span.From])
		masked.WriteString(quote + wire.Mask(inside) + quote)
		at = span.To
	}
	masked.WriteString(text[at:])
	return masked.String()
}
