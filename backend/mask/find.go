package mask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// source is where a text comes from, which says how far its secrets are to be hunted.
type source int

const (
	passing source = iota // it is not recorded, so only this masker learns from it
	entered
	heard // from the server
)

func sourceOf(frame *wire.Frame) source {
	if frame.Direction == wire.Out {
		return entered
	}
	return heard
}

// mostLearnedAtOnce keeps one table of passwords from pushing out all other secrets. The rest of it is hunted in its own call.
const mostLearnedAtOnce = generationSize / 8

// byForm ends the name of a secret that stands under none, so that the mark of
// an argument called token is not that of every token. Masks leave it out.
const byForm = " (by form)"

// IsByForm reports whether a secret's name is such a one, which no text has.
func IsByForm(name string) bool { return strings.Contains(name, byForm) }

func withoutByForm(name string) string { return strings.Replace(name, byForm, "", 1) }

// find returns the secrets that a text shows by itself, or has under a declared name.
func (m *Masker) find(text string, from source) []secret.Span {
	if from == heard && len(m.marked(store.Hidden)) > 0 {
		m.DeclareReply(cmp.Or(gjson.Get(text, "result").Raw, gjson.Get(text, "error").Raw))
	}
	spans := secret.Find(text)
	for i, span := range spans {
		if span.Basis != secret.ByName {
			spans[i].Label += byForm
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	spans = append(spans, underNames(text, m.declared)...)
	spans = append(spans, underNames(text, m.server.current().declared)...)
	spans = append(spans, placesInURIs(text, m.server.current().inURIs)...)
	spans = m.withoutPlain(text, spans, m.hasPlainName)
	m.relabel(spans)
	for i, span := range spans {
		reach := from
		if i >= mostLearnedAtOnce || span.MayBeOrdinary() {
			reach = passing
		}
		for _, part := range span.Parts() {
			m.learn(part, reach)
		}
		m.learn(span.Secret, reach)
	}
	if from != passing {
		m.server.mayLog(m.short)
		m.short = nil
	}
	return spans
}

// payloads are the paths of what a reply says. The rest is the protocol's, whose "text" or "type" no mark means.
var payloads = []string{
	"structuredContent", "content.#.text", "content.#.resource.text", "contents.#.text",
	"messages.#.content.text", "messages.#.content.resource.text", "message", "data",
}

// DeclareReply is Declare for what a result or an error has under the names that are marked secret.
func (m *Masker) DeclareReply(reply string) {
	if len(m.marked(store.Hidden)) == 0 {
		return
	}
	for _, payload := range gjson.GetMany(reply, payloads...) {
		for _, part := range payload.Array() {
			m.Declare(part.String(), nil)
		}
	}
}

// relabel keeps a secret from standing in another's mask, as it would where it reads as that one's name.
func (m *Masker) relabel(spans []secret.Span) {
	isSecret := map[string]bool{}
	for _, span := range spans {
		if !strings.EqualFold(withoutByForm(span.Label), span.Value) { // password=password
			isSecret[span.Value] = true
		}
	}
	for i, span := range spans {
		hidden, asked := isSecret[span.Label]
		if !asked {
			hidden = len(m.server.keeper.hunt(span.Label)) > 0 || len(m.recalled.hunt(span.Label)) > 0
			isSecret[span.Label] = hidden
		}
		if hidden {
			spans[i].Label = "value"
		}
	}
}

// learn has a secret hunted as far as it can be told from ordinary text. Call it under the lock.
func (m *Masker) learn(found secret.Secret, from source) {
	reach := secret.ReachOf(found.Value)
	// A file that a server has read may well say "secret: shop-frontend" of something that is none.
	mayBeAName := from == heard && secret.Namelike(found.Value)
	if from == heard && !m.heardNew {
		m.heardNew = !m.server.keeper.knows(found.Value)
	}
	if from != passing && !mayBeAName {
		m.server.keeper.learn(found)
	}
	if from == entered && reach != secret.Everywhere {
		m.server.noteEntered(found)
	}
	if reach == secret.InCall || reach == secret.Everywhere && (from == passing || mayBeAName) {
		m.huntHere(found)
	}
}

// underNames returns where declared values stand under their names.
func underNames(text string, declared []secret.Secret) (spans []secret.Span) {
	var names []string
	for _, each := range declared {
		if !slices.Contains(names, each.Label) {
			names = append(names, each.Label)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !hasInAnyCase(text, name) })
	if len(names) == 0 {
		return nil
	}
	wanted := map[secret.Secret]bool{}
	inAnyCase := func(each secret.Secret) secret.Secret {
		return secret.Secret{Label: strings.ToLower(each.Label), Value: each.Value}
	}
	for _, each := range declared {
		wanted[inAnyCase(each)] = true
	}
	for _, name := range names {
		spans = append(spans, slices.DeleteFunc(secret.Under(text, name), func(span secret.Span) bool { return !wanted[inAnyCase(span.Secret)] })...)
	}
	return spans
}

// hasInAnyCase reports whether a name is in a text, without making a copy of it in one case.
func hasInAnyCase(text, name string) bool {
	for at := 0; name != "" && at+len(name) <= len(text); at++ {
		if text[at]|0x20 == name[0]|0x20 && strings.EqualFold(text[at:at+len(name)], name) {
			return true
		}
	}
	return false
}

// hasPlainName reports whether a secret was found under a plain name. A column may be marked by its heading, or as its masks spell that.
func (m *Masker) hasPlainName(span secret.Span) bool {
	return m.marks.Of(span.Label) == store.Plain || m.marks.Of(wire.Label(wire.Mask(span.Label))) == store.Plain
}

// isPlainCookie is hasPlainName for what is hunted. That has its name from elsewhere, unless this server sets it under that name.
func (m *Masker) isPlainCookie(span secret.Span) bool {
	name, isCookie := m.server.cookies.Peek(span.Value)
	return isCookie && m.marks.Of(name) == store.Plain
}

// withoutPlain drops what the user has said is no secret. A setting's secret stays one wherever it is.
func (m *Masker) withoutPlain(text string, spans []secret.Span, isMarked func(secret.Span) bool) []secret.Span {
	names := m.marked(store.Plain)
	if len(names) == 0 || len(spans) == 0 {
		return spans
	}
	var plain []secret.Span
	for _, name := range names {
		plain = append(plain, secret.OnlyUnder(text, name)...)
	}
	plain = secret.InOrder(plain)
	keeper := m.server.keeper
	keeper.mu.RLock()
	defer keeper.mu.RUnlock()
	return slices.DeleteFunc(spans, func(span secret.Span) bool {
		around, _ := slices.BinarySearchFunc(plain, span.To, func(each secret.Span, to int) int { return each.To - to })
		inside := around < len(plain) && plain[around].From <= span.From
		if !inside && !m.spared[span.Value] && !isMarked(span) || keeper.isSetting(span.Value) || m.recalled.isSetting(span.Value) {
			return false
		}
		if m.spared == nil {
			m.spared = map[string]bool{}
		}
		m.spared[span.Value] = true
		return true
	})
}

// hunt adds to what was found the places of the secrets that are known, and returns them all in order.
func (m *Masker) hunt(text string, found []secret.Span) []secret.Span {
	hunted := m.server.keeper.hunt(text)
	hunted = joined(hunted, m.server.current().pins.Hunt(text))
	hunted = joined(hunted, m.recalled.hunt(text))
	if m.ofLog {
		hunted = append(hunted, m.server.huntInLog(text)...)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	hunted = m.withoutPlain(text, append(hunted, m.own.Hunt(text)...), m.isPlainCookie)
	return outsideMasks(text, found, hunted)
}

// outsideMasks puts spans in order, and drops those in the masks that a text already has.
func outsideMasks(text string, found, hunted []secret.Span) []secret.Span {
	if len(found)+len(hunted) == 0 {
		return nil
	}
	var masks []secret.Span
	if strings.Contains(text, "[masked:") {
		for _, at := range wire.MaskPattern.FindAllStringIndex(text, -1) {
			masks = append(masks, secret.Span{From: at[0], To: at[1]})
		}
	}
	return slices.DeleteFunc(secret.InOrder(slices.Concat(masks, found, hunted)), func(span secret.Span) bool { return span.Value == "" })
}
