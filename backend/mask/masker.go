package mask

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Masker masks the texts of one call, or one text outside any. It is safe for concurrent use.
type Masker struct {
	server   *Server
	marks    store.Marks
	recalled *Recalled
	ofLog    bool

	mu       sync.Mutex
	declared []secret.Secret
	own      secret.Index    // what is hunted in these texts alone
	short    []secret.Secret // of those, what the server has yet to be told that it may log
	spared   map[string]bool // the values that have stood under a plain name
	changed  bool
}

// Masker returns a masker for a call, with the marks of its tool and its server.
func (s *Server) Masker(marks store.Marks) *Masker { return &Masker{server: s, marks: marks} }

// With has the masker hunt all that was recalled too. Call it before any other method.
func (m *Masker) With(recalled *Recalled) *Masker {
	m.recalled = recalled
	return m
}

func (m *Masker) marked(wanted store.Mark) (names []string) {
	for name, mark := range m.marks {
		if mark == wanted {
			names = append(names, name)
		}
	}
	return names
}

// Declared returns the secrets of what a user has entered: the values under the
// names that are marked secret, and those of passwords that are not marked plain.
func (m *Masker) Declared(entered string, passwords []secret.Secret) []secret.Secret {
	declared := slices.DeleteFunc(slices.Clone(passwords), func(password secret.Secret) bool {
		return m.marks.Of(password.Label) == store.Plain || wire.MaskPattern.MatchString(password.Value)
	})
	for _, name := range m.marked(store.Hidden) {
		for _, span := range secret.Under(entered, name) {
			declared = append(declared, span.Secret)
		}
	}
	return declared
}

// Declare has those secrets masked in this masker's texts, even the words among them.
func (m *Masker) Declare(entered string, passwords []secret.Secret) {
	declared := m.Declared(entered, passwords)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.declared = append(m.declared, declared...)
	for _, each := range declared {
		if secret.Telling(each.Value) {
			m.huntHere(each)
		}
	}
}

// Place has some values masked under their names, unless those are marked plain.
func (m *Masker) Place(secrets []secret.Secret) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.declared = append(m.declared, secrets...)
}

// huntHere adds to what this masker hunts. Call it under the lock.
func (m *Masker) huntHere(found secret.Secret) {
	m.own.Add(found)
	if secret.ReachOf(found.Value) != secret.Everywhere || secret.Namelike(found.Value) {
		m.short = append(m.short, found)
	}
}

// Holds reports whether a text has a secret in it.
func (m *Masker) Holds(text string) bool { return len(m.hunt(text, m.find(text, passing))) > 0 }

// Mask returns a text with masks that have no tags, and so are the same on every
// machine. It suits what is never to be unmasked: a failure, a report, a snapshot.
func (m *Masker) Mask(text string) string {
	return replace(text, m.hunt(text, m.find(text, passing)), m.labelOf)
}

func (m *Masker) labelOf(span secret.Span, _ string) string {
	return cmp.Or(m.server.current().labels[span.Value], span.Label)
}

// Tagged returns a text with the masks that Record would give it. Only this
// masker learns the secrets in it, so it suits what is still being typed.
func (m *Masker) Tagged(text string) string {
	masked, _ := m.apply(text, m.find(text, passing), false)
	return masked
}

// Record has the secrets of what a user has entered hunted from now on. What it returns masks the
// text with all that is known by then, and gives the secrets for the store to keep.
func (m *Masker) Record(text string) (finish func() (string, []store.Secret)) {
	return m.record(text, entered)
}

func (m *Masker) record(text string, from source) func() (string, []store.Secret) {
	found := sync.OnceValue(func() []secret.Span {
		spans := m.find(text, from)
		for _, span := range spans {
			if m.server.current().labels[span.Value] == "" {
				m.server.keeper.expect(m.server.keeper.entryFor(span.Secret))
			}
		}
		return spans
	})
	// A long text is read while its call goes on.
	if len(text) > 1<<20 {
		go found()
	} else {
		found()
	}
	return func() (string, []store.Secret) { return m.apply(text, found(), true) }
}

// Learn is RecordFrame for a frame that is not stored.
func (m *Masker) Learn(frame *wire.Frame) { m.find(frame.Body, sourceOf(frame)) }

// RecordBody is Record for the body of a frame.
func (m *Masker) RecordBody(frame *wire.Frame) (finish func() (string, []store.Secret)) {
	return m.record(frame.Body, sourceOf(frame))
}

// RecordFrame is RecordBody as the journal takes it.
func (m *Masker) RecordFrame(frame *wire.Frame) store.Masking {
	finish := m.RecordBody(frame)
	return func(stored *wire.Frame) (kept []store.Secret) {
		stored.Body, kept = finish()
		stored.Method, stored.RPCID = m.server.Mask(stored.Method), m.server.Mask(stored.RPCID)
		if frame.CallID == 0 {
			kept = append(kept, m.server.takePublished()...)
		}
		return kept
	}
}

// Changed reports whether anything that was recorded has a mask in it.
func (m *Masker) Changed() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.changed
}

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

// find returns the secrets that a text shows by itself, or has under a declared name.
func (m *Masker) find(text string, from source) []secret.Span {
	spans := secret.Find(text)
	m.mu.Lock()
	defer m.mu.Unlock()
	spans = append(spans, underNames(text, m.declared)...)
	spans = append(spans, underNames(text, m.server.current().declared)...)
	spans = append(spans, placesInURIs(text, m.server.current().inURIs)...)
	spans = m.withoutPlain(text, spans)
	for _, span := range spans {
		for _, each := range append(span.Parts(), span.Secret) {
			m.learn(each, from)
		}
	}
	if from != passing {
		m.server.mayLog(m.short)
		m.short = nil
	}
	return spans
}

// learn has a secret hunted as far as it can be told from ordinary text. Call it under the lock.
func (m *Masker) learn(found secret.Secret, from source) {
	reach := secret.ReachOf(found.Value)
	// A file that a server has read may well say "secret: shop-frontend" of something that is none.
	mayBeAName := from == heard && secret.Namelike(found.Value)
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
	if len(declared) == 0 {
		return nil
	}
	wanted, read := map[secret.Secret]bool{}, map[string]bool{}
	inAnyCase := func(each secret.Secret) secret.Secret {
		return secret.Secret{Label: strings.ToLower(each.Label), Value: each.Value}
	}
	for _, each := range declared {
		wanted[inAnyCase(each)] = true
	}
	for _, each := range declared {
		if read[each.Label] {
			continue
		}
		read[each.Label] = true
		spans = append(spans, slices.DeleteFunc(secret.Under(text, each.Label), func(span secret.Span) bool { return !wanted[inAnyCase(span.Secret)] })...)
	}
	return spans
}

// withoutPlain drops what the user has said is no secret. A setting's secret stays one wherever it is.
func (m *Masker) withoutPlain(text string, spans []secret.Span) []secret.Span {
	names := m.marked(store.Plain)
	if len(names) == 0 || len(spans) == 0 {
		return spans
	}
	var plain []secret.Span
	for _, name := range names {
		plain = append(plain, secret.Under(text, name)...)
	}
	plain = secret.InOrder(plain)
	keeper := m.server.keeper
	keeper.mu.RLock()
	defer keeper.mu.RUnlock()
	return slices.DeleteFunc(spans, func(span secret.Span) bool {
		around, _ := slices.BinarySearchFunc(plain, span.To, func(each secret.Span, to int) int { return each.To - to })
		inside := around < len(plain) && plain[around].From <= span.From
		if !inside && !m.spared[span.Value] && m.marks.Of(span.Label) != store.Plain || keeper.isSetting(span.Value) || m.recalled.isSetting(span.Value) {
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
	hunted := slices.Concat(m.server.keeper.hunt(text), m.server.current().pins.Hunt(text), m.recalled.hunt(text))
	if m.ofLog {
		hunted = append(hunted, m.server.huntInLog(text)...)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	hunted = m.withoutPlain(text, append(hunted, m.own.Hunt(text)...))
	return outsideMasks(text, slices.Concat(found, hunted))
}

// outsideMasks puts spans in order, and drops those in the masks that a text already has.
func outsideMasks(text string, spans []secret.Span) []secret.Span {
	if len(spans) == 0 {
		return nil
	}
	var masks []secret.Span
	if strings.Contains(text, "[masked:") {
		for _, at := range wire.MaskPattern.FindAllStringIndex(text, -1) {
			masks = append(masks, secret.Span{From: at[0], To: at[1]})
		}
	}
	return slices.DeleteFunc(secret.InOrder(append(masks, spans...)), func(span secret.Span) bool { return span.Value == "" })
}

func (m *Masker) apply(text string, found []secret.Span, keep bool) (masked string, kept []store.Secret) {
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
		if !done {
			name = settings.untagged(span.Value)
			if keep && name != "" {
				m.server.publish(keeper.entryFor(span.Secret))
			}
		}
		if !done && name == "" {
			entry := keeper.entryFor(span.Secret)
			label, tag := keeper.name(entry)
			name = label + "." + tag
			if !entry.withheld.Load() {
				m.server.given.Add(tag, entry)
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
