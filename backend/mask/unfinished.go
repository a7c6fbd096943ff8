package mask

import (
	"strings"

	"patchbay/backend/wire"
)

// longestPlainWord is the most of a last word that is shown. A longer one may be most of a token that has no form yet.
const longestPlainWord = 16

// Unfinished is Mask for a line whose rest is still to come. Half of a secret cannot
// be masked, so an end that may be one gives way to an ellipsis.
func (m *Masker) Unfinished(line string) string {
	end := m.begun(line)
	if word := strings.LastIndexAny(line, " \t\r") + 1; len(line)-word > longestPlainWord {
		end = min(end, word)
	}
	kept, ellipsis := m.upTo(line, end)
	return m.Mask(kept) + ellipsis
}

// leastBegun is the least of a known secret that is taken off a last line. Less is as likely an exit code or a word.
const leastBegun = 4

// The start of a token that has no form yet, and a URL's password before its @.
var (
	tokenBegun    = wire.Pattern(`[\w+=-]{17,}$`)
	passwordBegun = wire.Pattern(`://[^\s/@:\[]*:(\d*[^\s/@\d"',.)][^\s/@]*)$`)
)

// WithoutCutSecret readies a line whose rest will never come for masking: an end that may be part of a secret gives
// way to an ellipsis. It spares more than Unfinished does, since these are a server's last words, and often a path.
func (m *Masker) WithoutCutSecret(line string) string {
	end := m.begun(line)
	if len(line)-end < leastBegun {
		end = len(line)
	}
	if token := tokenBegun().FindString(line); strings.ContainsAny(token, "0123456789") {
		end = min(end, len(line)-len(token))
	}
	if at := passwordBegun().FindStringSubmatchIndex(line); at != nil {
		end = min(end, at[2])
	}
	// A secret that is whole gets its mask.
	for _, span := range m.hunt(line, m.find(line, passing)) {
		if span.From <= end && span.To == len(line) {
			return line
		}
	}
	kept, ellipsis := m.upTo(line, end)
	return kept + ellipsis
}

// upTo returns the start of a line, and an ellipsis if that leaves anything out.
func (m *Masker) upTo(line string, end int) (kept, ellipsis string) {
	if end == len(line) {
		return line, ""
	}
	// The cut must not halve a secret that is whole.
	for _, span := range m.hunt(line, m.find(line, passing)) {
		if span.From < end && end < span.To {
			end = span.From
		}
	}
	return line[:end], "…"
}

// begun returns where the start of a known secret ends a line, or the line's length.
func (m *Masker) begun(line string) int {
	settings := m.server.current()
	first := min(settings.pins.Begun(line), settings.words.Begun(line))

	keeper := m.server.keeper
	keeper.mu.RLock()
	first = min(first, keeper.recent.index.Begun(line), keeper.older.index.Begun(line))
	keeper.mu.RUnlock()

	logged := &m.server.logged
	logged.mu.Lock()
	first = min(first, logged.recent.Begun(line), logged.older.Begun(line))
	logged.mu.Unlock()

	m.mu.Lock()
	defer m.mu.Unlock()
	return min(first, m.own.Begun(line))
}
