package mask

import (
	"slices"
	"strings"
	"sync"

	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// Gathered hides in other texts what some calls hide only in their own record: PINs, and
// words under a marked name. A nil one hides nothing. It is safe for concurrent use.
type Gathered struct {
	mu     sync.Mutex
	hunted secret.Index
	named  []secret.Secret // too short or common to be known but under their names
}

// Take adds the secrets that a call's masker finds in the call's arguments and its reply.
// It leaves out the reply's guesses, unless they are declared or marked.
func (g *Gathered) Take(m *Masker, arguments string, reply *wire.Reply) {
	if g == nil {
		return
	}
	found := m.find(arguments, passing)
	var replied []secret.Span
	if reply != nil {
		m.DeclareReply(reply.Value.Raw)
		replied = m.find(reply.Value.Raw, passing)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	m.mu.Lock()
	defer m.mu.Unlock()
	declared := map[string]bool{}
	for _, each := range slices.Concat(m.declared, m.server.current().declared) {
		declared[each.Value] = true
	}
	replied = slices.DeleteFunc(replied, func(span secret.Span) bool { return isGuess(span) && !declared[span.Value] })
	for _, span := range append(found, replied...) {
		if len(m.own.Hunt(span.Value)) > 0 {
			g.hunted.Add(span.Secret)
		} else if !slices.Contains(g.named, span.Secret) {
			g.named = append(g.named, span.Secret)
		}
	}
}

// isGuess reports whether what a server has said may well be a name or an id, as in "secret: shop-frontend".
func isGuess(span secret.Span) bool {
	isPIN := strings.Trim(span.Value, "0123456789") == ""
	return !isPIN && (secret.Namelike(span.Value) || span.MayBeOrdinary())
}

// Mask is Masker.Mask for those secrets alone.
func (g *Gathered) Mask(text string) string {
	if g == nil {
		return text
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	spans := outsideMasks(text, underNames(text, g.named), g.hunted.HuntInNames(text))
	return replace(text, spans, func(span secret.Span, _ string) string { return withoutByForm(span.Label) })
}
