// Package suggest finds the names that a mistyped one may have meant.
package suggest

import (
	"slices"
	"strings"
	"unicode"
)

const (
	mostSuggestions = 3
	shortestPart    = 3   // fewer letters are part of too many names
	longestName     = 200 // bounds the work, since a server chooses its names
)

// DidYouMean asks `Did you mean "a" or "b"?` of the Closest names, and is empty if there are none.
func DidYouMean(typed string, names []string) string {
	closest := Closest(typed, names)
	if len(closest) == 0 {
		return ""
	}
	return `Did you mean "` + strings.Join(closest, `" or "`) + `"?`
}

// After is DidYouMean to follow a message that has no full stop.
func After(typed string, names []string) string {
	if question := DidYouMean(typed, names); question != "" {
		return ". " + question
	}
	return ""
}

// Closest returns the few names that are the fewest slips away from typed or, with none
// near, the shortest that contain it. Case and punctuation do not count.
func Closest(typed string, names []string) []string {
	wanted := letters(typed)
	if len(wanted) == 0 || len(wanted) > longestName || slices.Contains(names, typed) {
		return nil
	}
	var nearest, containing []string
	fewest := min(max(len(wanted)/3, 1), 3)
	for _, name := range names {
		candidate := letters(name)
		if len(candidate) == 0 || len(candidate) > longestName {
			continue
		}
		switch count := slips(wanted, candidate); {
		case count < fewest:
			nearest, fewest = []string{name}, count
		case count == fewest && count < len(wanted):
			nearest = append(nearest, name)
		case len(wanted) >= shortestPart && strings.Contains(string(candidate), string(wanted)):
			containing = append(containing, name)
		}
	}
	if nearest == nil {
		nearest = containing
	}
	slices.Sort(nearest)
	slices.SortStableFunc(nearest, func(a, b string) int { return len(a) - len(b) })
	nearest = slices.Compact(nearest)
	return nearest[:min(len(nearest), mostSuggestions)]
}

func letters(name string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// slips counts the letters to add, drop, change or swap with their neighbour to make b of a.
func slips(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			changed := previous[j]
			if a[i] != b[j] {
				changed++
			}
			row[j+1] = min(changed, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
