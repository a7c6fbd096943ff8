package mask

import (
	"cmp"
	"slices"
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
	heardNew bool
}

// Masker returns a masker for a call, with the marks of its tool and its server.
func (s *Server) Masker(marks store.Marks) *Masker { return &Masker{server: s, marks: marks} }

// With has the masker hunt all that was recalled too. Call it before any other method.
func (m *Masker) With(recalled *Recalled) *Masker {
	m.recalled = recalled
	return m
}

// MarkOf returns the mark that a name has for this masker.
func (m *Masker) MarkOf(name string) store.Mark { return m.marks.Of(name) }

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
	return cmp.Or(m.server.current().labels[span.Value], withoutByForm(span.Label))
}

// Tagged returns a text with the masks that Record would give it. Only this
// masker learns the secrets in it, so it suits what is still being typed.
func (m *Masker) Tagged(text string) string {
	masked, _ := m.apply(text, m.find(text, passing), toShow)
	return masked
}

// Pinned is Tagged with tags on the settings too, so that equal masks mean equal values.
func (m *Masker) Pinned(text string) string {
	masked, _ := m.apply(text, m.find(text, passing), toCompare)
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
	return func() (string, []store.Secret) { return m.apply(text, found(), toRecord) }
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
		if frame.CallID == 0 || frame.Kind == wire.HTTP { // neither is replayed or compared
			kept = slices.DeleteFunc(kept, store.Secret.IsPin)
		}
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
