package mask

import (
	"slices"
	"strings"

	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// inURI is a secret as a filled template has it. It has no name there, and
// may be a short word, so it is known by the text that leads up to it.
type inURI struct {
	secret.Secret
	leadAndValue string
	valueBytes   int
}

// Stand-ins are digits, which fit in a string or in place of a number, and which no template escapes.
const (
	valueStandIn = "7391826450918273645"
	maskStandIn  = "5463728190546281937"
)

// DeclareURI has the secrets of a template's arguments masked in its URI too.
// expand fills the template with some arguments.
func (m *Masker) DeclareURI(arguments string, expand func(arguments string) string) {
	// An earlier mask is escaped by the template and not in the record, so a lead starts after it.
	fill := func(arguments string) string {
		return expand(wire.MaskPattern.ReplaceAllString(arguments, maskStandIn))
	}
	uri := fill(arguments)
	var found []inURI
	for _, span := range m.hunt(arguments, m.find(arguments, passing)) {
		between := strings.Split(fill(arguments[:span.From]+valueStandIn+arguments[span.To:]), valueStandIn)
		uses := len(between) - 1
		if uses == 0 {
			continue
		}
		valueBytes := (len(uri) - len(strings.Join(between, ""))) / uses
		end := 0
		for _, before := range between[:uses] {
			if end += len(before) + valueBytes; valueBytes <= 0 || end > len(uri) {
				break
			}
			leads := strings.Split(uri[:end], maskStandIn)
			// With nothing before it, a word would be masked all over the call.
			if last := leads[len(leads)-1]; len(last) > valueBytes {
				found = append(found, inURI{span.Secret, last, valueBytes})
			}
		}
	}
	if len(found) > 0 { // news of a resource comes outside its call
		m.server.change(func(next *settings) {
			others := slices.DeleteFunc(slices.Clone(next.inURIs), func(known inURI) bool { return slices.Contains(found, known) })
			next.inURIs = slices.Concat(others[max(0, len(others)-mostAnswers):], found)
		})
	}
}

// placesInURIs returns where a text has those secrets, as they are or in JSON.
func placesInURIs(text string, secrets []inURI) (spans []secret.Span) {
	for _, each := range secrets {
		value := each.leadAndValue[len(each.leadAndValue)-each.valueBytes:]
		searched := map[string]bool{}
		for _, spelled := range secret.Spellings(each.leadAndValue) {
			if searched[spelled] || !strings.HasSuffix(spelled, value) {
				continue
			}
			searched[spelled] = true
			for at := 0; ; {
				next := strings.Index(text[at:], spelled)
				if next < 0 {
					break
				}
				at += next + len(spelled)
				spans = append(spans, secret.Span{Secret: each.Secret, From: at - len(value), To: at})
			}
		}
	}
	return spans
}
