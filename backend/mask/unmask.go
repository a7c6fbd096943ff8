package mask

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"patchbay/backend/reject"
	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// ErrNotKept is in the error for a mask whose value cannot be had, whatever the key.
var ErrNotKept = errors.New("stands for a secret that was not stored: enter the value again")

// ErrOfRemoved is in the error for a mask that only an earlier server of the same name has had.
var ErrOfRemoved = errors.New("stands for a secret that belongs to a removed server of this name: enter the value again")

// NeedsValue reports whether an error of Unmask is one that no key would mend.
func NeedsValue(err error) bool { return errors.Is(err, ErrNotKept) || errors.Is(err, ErrOfRemoved) }

var (
	quotedNumber = wire.Pattern(`\\*"(\[masked:[\w.~-]+~number\])\\*"`)
	nestedNumber = wire.Pattern(`\\+"(\[masked:[\w.~-]+)~number\]\\+"`)
)

// parsed is what a mask says.
type parsed struct {
	name string // the label, with the tag if there is one
	tag  string
	form int
}

func (p parsed) label() string { return strings.TrimSuffix(p.name, "."+p.tag) }

func parse(mask string) (p parsed) {
	name, form, _ := strings.Cut(strings.TrimSuffix(wire.Label(mask), numberMark), "~")
	p.name = name
	if form != "" {
		var err error
		if p.form, err = strconv.Atoi(form); err != nil {
			p.form = -1
		}
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && len(name)-dot-1 == tagLength {
		p.tag = name[dot+1:]
	}
	return p
}

// Unmask returns a text as it is to be sent to this server. It fails on a mask
// whose value it cannot get, so that a mask is never sent in place of one.
func (s *Server) Unmask(ctx context.Context, text string) (string, error) {
	var failure error
	unmasked := restore(text, func(mask string, p parsed) (string, bool) {
		setting, isSetting := s.current().byLabel[p.name]
		value, err := setting.Value, error(nil)
		if !isSetting {
			value, err = s.value(ctx, p)
		}
		if setting.Withheld || err == nil && (p.form < 0 || p.form >= len(secret.Spellings(value))) {
			err = ErrNotKept
		}
		if NeedsValue(err) {
			err = fmt.Errorf("the mask %s %w", mask, err)
			if now, changed := s.current().byLabel[p.label()]; changed && !isSetting && !now.Withheld {
				err = fmt.Errorf("%w, or enter %s to send the other value that this setting has now", err, wire.Mask(p.label()))
			}
		}
		if failure == nil {
			failure = err
		}
		return value, err == nil
	})
	return unmasked, failure
}

// Reveal takes off the masks with the given tags, whose values it is given too.
func Reveal(text string, values map[string]string) string {
	return restore(text, func(_ string, p parsed) (string, bool) {
		value, known := values[p.tag]
		return value, known
	})
}

func restore(text string, valueOf func(mask string, p parsed) (value string, known bool)) string {
	if !strings.Contains(text, "[masked:") {
		return text
	}
	spell := func(mask string) string {
		p := parse(mask)
		value, known := valueOf(mask, p)
		if spellings := secret.Spellings(value); known && p.form >= 0 && p.form < len(spellings) {
			return spellings[p.form]
		}
		return mask
	}
	if strings.Contains(text, numberMark) {
		text = quotedNumber().ReplaceAllStringFunc(text, func(quoted string) string {
			mask := strings.Trim(quoted, `\"`)
			if number := spell(mask); number != mask {
				return number
			}
			return quoted
		})
	}
	return wire.MaskPattern.ReplaceAllStringFunc(text, spell)
}

// value returns the secret behind a mask, if this server's record has had it. It may ask for the key.
func (s *Server) value(ctx context.Context, p parsed) (string, error) {
	isOfRemoved, err := s.isOfRemoved(p.tag)
	if err != nil {
		return "", err
	}
	if entry, given := s.given.Get(p.tag); given && !isOfRemoved {
		return s.keeper.learn(secret.Secret{Label: p.label(), Value: entry.Value}).Value, nil
	}
	for _, setting := range s.current().byLabel {
		if !setting.Withheld && s.keeper.hasTag(setting.Secret, p.tag) {
			return setting.Value, nil
		}
	}
	if isOfRemoved {
		return "", ErrOfRemoved
	}
	sealed, err := s.keeper.store.Secrets.Sealed(s.name, p.tag)
	if errors.Is(err, reject.ErrNotFound) {
		return "", ErrNotKept
	}
	if err != nil {
		return "", err
	}
	value, err := s.keeper.vault.Open(ctx, sealed)
	if err != nil {
		return "", err
	}
	return s.keeper.learn(secret.Secret{Label: p.label(), Value: string(value)}).Value, nil
}

// Remembered returns the secret with a tag if this process has masked it for this server, which takes no key.
func (s *Server) Remembered(tag string) (value string, known bool) {
	if entry, given := s.given.Get(tag); given {
		return entry.Value, true
	}
	return "", false
}

// Forget stops hunting a value that the user has said is no secret.
func (s *Server) Forget(value string) { s.keeper.forget(value) }

// BareNumbers takes the quotes off the masks of numbers that are inside a string,
// for a caller that puts something else in their place.
func BareNumbers(masked string) string { return nestedNumber().ReplaceAllString(masked, "${1}]") }

// Disarm returns the same JSON, spelled so that no text in it reads as a mask, and none can be turned into a secret.
func Disarm(json string) string { return strings.ReplaceAll(json, "[masked:", `[masked\u003a`) }
