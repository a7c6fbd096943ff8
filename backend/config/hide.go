package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"patchbay/backend/wire"
)

// Hidden maps the masks in a definition to the values that they stand for.
type Hidden map[string]string

// Reach says how much of a definition Hide takes out.
type Reach int

const (
	// OnlySecrets hides what is marked secret or looks like a credential.
	OnlySecrets Reach = iota
	// AllValues also hides each environment and header value that is long
	// enough to be a credential and is not marked plain.
	AllValues
)

const shortestHiddenValue = 8

// Hide returns the definition with masks in place of values, and the values.
func (s Server) Hide(reach Reach) (Server, Hidden) {
	public, hidden, references := s.Clone(), hider{Hidden{}, map[Secret]string{}, map[string]int{}}, s.referencePattern()
	for _, field := range public.fields() {
		text := *field.text
		var secrets []Secret
		for _, secret := range s.secretsOf(field) {
			if !onlyReferences(references, secret.Value) {
				secrets = append(secrets, secret)
			}
		}
		worthHiding := reach == AllValues && len(text) >= shortestHiddenValue && !marked(s.Plain, field.name) && !onlyReferences(references, text)
		if field.whole && (len(secrets) > 0 || worthHiding) {
			secrets = []Secret{{Label: field.name, Value: text}}
		}
		if len(secrets) > 0 {
			*field.text = hidden.replace(text, secrets)
		}
	}
	return public, hidden.values
}

// hider gives each secret a mask of its own.
type hider struct {
	values Hidden
	masks  map[Secret]string
	counts map[string]int // by label
}

func (h hider) mask(secret Secret) string {
	for h.masks[secret] == "" {
		mask := wire.Mask(secret.Label)
		if h.counts[secret.Label]++; h.counts[secret.Label] > 1 {
			mask = wire.Mask(secret.Label + "-" + strconv.Itoa(h.counts[secret.Label]))
		}
		if h.values[mask] == "" {
			h.values[mask], h.masks[secret] = secret.Value, mask
		}
	}
	return h.masks[secret]
}

// replace masks the secrets in text, leaving the masks already there whole.
func (h hider) replace(text string, secrets []Secret) string {
	// Longest first, so that one that holds another goes whole. They are numbered
	// before they are named, so that the one inside uses up no name.
	slices.SortStableFunc(secrets, func(a, b Secret) int { return len(b.Value) - len(a.Value) })
	var pairs []string
	numbered := map[string]Secret{}
	for i, secret := range secrets {
		number := wire.Mask(strconv.Itoa(i))
		pairs, numbered[number] = append(pairs, secret.Value, number), secret
	}
	numberer := strings.NewReplacer(pairs...)
	var masked strings.Builder
	at := 0
	for _, span := range append(wire.MaskPattern.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		masked.WriteString(wire.MaskPattern.ReplaceAllStringFunc(numberer.Replace(text[at:span[0]]), func(number string) string {
			return h.mask(numbered[number])
		}))
		masked.WriteString(text[span[0]:span[1]])
		at = span[1]
	}
	return masked.String()
}

// HasMasks reports whether any value of the definition is hidden.
func (s Server) HasMasks() bool {
	for _, field := range s.fields() {
		if wire.MaskPattern.MatchString(*field.text) {
			return true
		}
	}
	return false
}

// Restore undoes Hide.
func (s Server) Restore(hidden Hidden) (Server, error) {
	var err error
	restored := s.Rewrite(func(text string) string {
		return wire.MaskPattern.ReplaceAllStringFunc(text, func(mask string) string {
			value, ok := hidden[mask]
			if !ok {
				err = fmt.Errorf("the value behind %s is not stored: edit the server and enter it again", mask)
			}
			return value
		})
	})
	return restored, err
}

// SecretNames returns the names that, marked plain, leave nothing to hide.
func (s Server) SecretNames() (names []string) {
	references := s.referencePattern()
	for _, field := range s.fields() {
		for _, secret := range s.secretsOf(field) {
			name := secret.Label
			if field.whole {
				name = field.name
			}
			if !onlyReferences(references, secret.Value) && !marked(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
