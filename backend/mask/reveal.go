package mask

import (
	"context"

	"patchbay/backend/reject"
	"patchbay/backend/secret"
)

// Revealed is the values behind a call's masks.
type Revealed struct {
	byTag   map[string]string
	Secrets []secret.Secret // by the names that they had
}

// Value returns the one with a tag.
func (r Revealed) Value(tag string) (string, error) {
	value, kept := r.byTag[tag]
	if !kept {
		return "", reject.NotFound("the value was not kept, or the key that sealed it is lost")
	}
	return value, nil
}

// In returns a text of the call without those masks.
func (r Revealed) In(text string) string { return Reveal(text, r.byTag) }

// RevealCall returns those of the secrets of one of the server's calls that were kept.
func (s *Server) RevealCall(ctx context.Context, callID int64, mayAsk bool) (Revealed, error) {
	secrets, err := s.keeper.store.Secrets.OfCall(callID)
	revealed := Revealed{byTag: map[string]string{}}
	for _, each := range secrets {
		value, known := s.Remembered(each.Tag)
		if !known && each.Sealed != nil {
			opened, err := s.keeper.Open(ctx, each.Sealed, mayAsk)
			if err != nil {
				return Revealed{}, reject.Invalid("cannot open the secrets of call %d: %w", callID, err)
			}
			value, known = string(opened), opened != nil
		}
		if known {
			revealed.byTag[each.Tag] = value
			revealed.Secrets = append(revealed.Secrets, secret.Secret{Label: each.Name, Value: value})
		}
	}
	return revealed, err
}
