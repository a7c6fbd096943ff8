package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// Hidden maps the masks in a definition to the values that they stand for.
type Hidden map[string]string

// Hide returns the definition with masks in place of its secrets, and those secrets.
func (s Server) Hide() (Server, Hidden) {
	public, hidden, references := s.Clone(), hider{Hidden{}, map[secret.Secret]string{}, map[string]int{}}, s.referencePattern()
	for _, field := range public.fields() {
		text := *field.text
		spans := s.ownSecrets(field, references)
		if field.whole && len(spans) > 0 {
			spans = []secret.Span{{Secret: secret.Secret{Label: field.name}, To: len(text)}}
		}
		var masked strings.Builder
		at := 0
		for _, span := range spans {
			masked.WriteString(text[at:span.From])
			masked.WriteString(hidden.mask(secret.Secret{Label: span.Label, Value: text[span.From:span.To]}))
			at = span.To
		}
		*field.text = masked.String() + text[at:]
	}
	return public, hidden.values
}

// ownSecrets leaves out the secrets that only a reference stands for.
func (s Server) ownSecrets(field field, references *regexp.Regexp) []secret.Span {
	return slices.DeleteFunc(s.secretsOf(field), func(span secret.Span) bool {
		return onlyReferences(references, span.Value) || wire.MaskPattern.MatchString(span.Value)
	})
}

// hider gives each secret a mask of its own.
type hider struct {
	values Hidden
	masks  map[secret.Secret]string
	counts map[string]int // by label
}

func (h hider) mask(hidden secret.Secret) string {
	for h.masks[hidden] == "" {
		mask := wire.Mask(hidden.Label)
		if h.counts[hidden.Label]++; h.counts[hidden.Label] > 1 {
			mask = wire.Mask(hidden.Label + "-" + strconv.Itoa(h.counts[hidden.Label]))
		}
		if h.values[mask] == "" {
			h.values[mask], h.masks[hidden] = hidden.Value, mask
		}
	}
	return h.masks[hidden]
}

// ShowHarmless undoes the masks of a stored definition that stand for no secret.
// Store format 2 sealed every variable and header of eight characters or more.
func (s Server) ShowHarmless(hidden Hidden) Server {
	s = s.Clone()
	for _, field := range s.fields() {
		masked := *field.text
		if value, isMask := hidden[masked]; isMask && field.whole {
			*field.text = value
		}
		if len(s.ownSecrets(field, s.referencePattern())) > 0 {
			*field.text = masked
		}
	}
	return s
}

// KeepSecrets marks as secret each name under which an edit has left a secret of
// the earlier definition in the open, as renaming its variable or its option does.
func (s Server) KeepSecrets(earlier Server) (Server, error) {
	s = s.Clone()
	wasInTheOpen, hidden := earlier.Hide()
	secrets := slices.Collect(maps.Values(hidden))
	public, _ := s.Hide()
	for _, field := range public.fields() {
		name, value := field.name, *field.text
		if match := assignment().FindStringSubmatch(value); match != nil && !field.whole && !slices.Contains(secrets, value) {
			name, value = match[1], value[len(match[0]):]
		}
		// A password of postgres does not make a secret of a user who has always had that name.
		if !slices.Contains(secrets, value) || wasInTheOpen.uses(value) || marked(s.Plain, name) {
			continue
		}
		if name == "" {
			return s, errors.New("an argument that was a secret has no option before it now, and would be saved as it is: use a ${VAR} reference for it")
		}
		s.Secret = append(s.Secret, name)
	}
	return s, nil
}

// CheckMasks reports a mask that an edit has cut in two, which would be saved over its secret.
func (s Server) CheckMasks() error {
	for _, field := range s.fields() {
		if strings.Contains(wire.MaskPattern.ReplaceAllString(*field.text, ""), "[masked:") {
			return fmt.Errorf("%s holds part of a mask: enter the whole value again", cmp.Or(field.name, "a setting"))
		}
	}
	return nil
}

// HasMasks reports whether any value of the definition is hidden.
func (s Server) HasMasks() bool {
	return slices.ContainsFunc(s.fields(), func(f field) bool { return wire.MaskPattern.MatchString(*f.text) })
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
		for _, span := range s.ownSecrets(field, references) {
			name := span.Label
			if field.whole {
				name = field.name
			}
			if !marked(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// ShownTarget is Target with masks, and escaped so that no part of it can pass for something else.
func (s Server) ShownTarget() string {
	public, _ := s.Hide()
	return wire.Escape(public.Target(), "")
}
