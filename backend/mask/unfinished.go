package mask

import "strings"

// longestPlainWord is the most of a last word that is shown. A longer one may be most of a token that has no form yet.
const longestPlainWord = 16

// Unfinished is Mask for a line whose rest is still to come. Half of a secret cannot
// be masked, so an end that may be one gives way to an ellipsis.
func (m *Masker) Unfinished(line string) string {
	end := m.begun(line)
	if word := strings.LastIndexAny(line, " \t\r") + 1; len(line)-word > longestPlainWord {
		end = min(end, word)
	}
	if end == len(line) {
		return m.Mask(line)
	}
	// The cut must not halve a secret that is whole.
	for _, span := range m.hunt(line, m.find(line, passing)) {
		if span.From < end && end < span.To {
			end = span.From
		}
	}
	return m.Mask(line[:end]) + "…"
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
