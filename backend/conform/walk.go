package conform

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

const (
	// mostFlaws bounds those of each rule in one message, so that advice cannot crowd out an error.
	mostFlaws = 10
	// longestQuoted bounds a value or key in a flaw. A longer one is left out, since a secret cut in two could not be masked.
	longestQuoted = 48
)

// walk is the judging of one message.
type walk struct {
	path   []step
	flaws  []wire.Flaw
	counts map[wire.FaultKind]int
}

// step leads to a member by its name or, with index 0 or more, to an item.
type step struct {
	name  string
	index int
}

func member(name string) step { return step{name, -1} }

func (w *walk) judge(s shape, raw string) {
	if !s.admits(raw) {
		w.mismatch(s.expected, typeOf(raw))
	} else if s.inside != nil {
		s.inside(w, raw)
	}
}

func (w *walk) judgeAt(at step, s shape, raw string) {
	w.path = append(w.path, at)
	w.judge(s, raw)
	w.path = w.path[:len(w.path)-1]
}

func (w *walk) mismatch(expected, got string) {
	w.report(wire.InvalidMessage, "expected "+expected+", got "+got)
}

func (w *walk) reportAt(name string, rule wire.FaultKind, what string) {
	w.path = append(w.path, member(name))
	w.report(rule, what)
	w.path = w.path[:len(w.path)-1]
}

func (w *walk) report(rule wire.FaultKind, what string) {
	if w.counts == nil {
		w.counts = map[wire.FaultKind]int{}
	}
	w.counts[rule]++
	switch count := w.counts[rule]; {
	case count <= mostFlaws:
		w.flaws = append(w.flaws, wire.Flaw{Rule: rule, Message: w.place() + what})
	case count == mostFlaws+1:
		w.flaws[w.lastOf(rule)].Message += " (and more after it)"
	}
}

func (w *walk) lastOf(rule wire.FaultKind) (last int) {
	for i, flaw := range w.flaws {
		if flaw.Rule == rule {
			last = i
		}
	}
	return last
}

// full reports whether reading on could add no error.
func (w *walk) full() bool { return w.counts[wire.InvalidMessage] > mostFlaws }

// place returns the path and a colon, or nothing for the message as a whole.
func (w *walk) place() string {
	if len(w.path) == 0 {
		return ""
	}
	var path strings.Builder
	for _, at := range w.path {
		switch {
		case at.index >= 0:
			path.WriteString("[" + strconv.Itoa(at.index) + "]")
		case len(at.name) > longestQuoted:
			path.WriteString("[…]")
		default:
			path.WriteString(wire.PathStep(wire.Quote(at.name)))
		}
	}
	return strings.TrimPrefix(path.String(), ".") + ": "
}

func typeOf(raw string) string {
	if raw == "" {
		return "nothing"
	}
	switch raw[0] {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case 't', 'f':
		return "a boolean"
	case 'n':
		return "null"
	}
	return "a number"
}

// quoted returns a short string or number as it is written, and else its type.
func quoted(raw string) string {
	if raw == "" || len(raw) > longestQuoted || raw[0] == '{' || raw[0] == '[' {
		return typeOf(raw)
	}
	return strings.ToValidUTF8(raw, "\uFFFD")
}

// children gives the members of an object, or the items of an array, as they are written.
func children(raw string) iter.Seq2[step, string] {
	const long = 64 << 10
	return func(yield func(step, string) bool) {
		if len(raw) > long {
			scanChildren(raw, yield)
			return
		}
		for key, value := range gjson.Parse(raw).ForEach {
			at := member(key.Str)
			if raw[0] == '[' {
				at = step{index: int(key.Num)}
			}
			if !yield(at, value.Raw) {
				return
			}
		}
	}
}

// scanChildren spares the copy that gjson makes of each string with an escape.
func scanChildren(raw string, yield func(step, string) bool) {
	scanner := wire.NewScanner(raw)
	_, _ = scanner.ReadToken() // the bracket
	for index := 0; scanner.PeekKind() != '}' && scanner.PeekKind() != ']'; index++ {
		at := step{index: index}
		if raw[0] == '{' {
			key, err := scanner.Raw()
			if err != nil {
				return
			}
			at = member(wire.Unquote(key))
		}
		value, err := scanner.Raw()
		if err != nil || !yield(at, value) {
			return
		}
	}
}

// has reports whether an object has a member, without reading its value.
func has(raw, name string) bool {
	for at := range children(raw) {
		if at.name == name {
			return true
		}
	}
	return false
}

// withoutLongTexts empties the long strings called "text" in valid JSON. No rule looks
// inside one, and the walk would pass over it again at each level on the way to it.
func withoutLongTexts(body string) string {
	const key, long = `"text":"`, 64 << 10
	var kept strings.Builder
	copied := 0
	for at := 0; len(body)-at > long; {
		found := strings.Index(body[at:], key)
		if found < 0 {
			break
		}
		start := at + found + len(key)
		for at = start; at < len(body) && body[at] != '"'; at++ {
			if body[at] == '\\' {
				at++
			}
		}
		if at-start > long && at < len(body) {
			kept.WriteString(body[copied:start])
			copied = at
		}
	}
	if copied == 0 {
		return body
	}
	return kept.String() + body[copied:]
}
