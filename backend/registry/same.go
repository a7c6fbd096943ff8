package registry

import "maps"

// SameAs leaves the order out, which some servers change at every start.
func (l *List) SameAs(other *List) bool { return l == other || maps.Equal(l.rawSet(), other.rawSet()) }

func (l *List) rawSet() map[string]bool {
	set := make(map[string]bool, len(l.Definitions))
	for _, definition := range l.Definitions {
		set[definition.Raw] = true
	}
	return set
}
