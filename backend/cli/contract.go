package cli

import (
	"fmt"
	"strings"

	"patchbay/backend/check"
	"patchbay/backend/contract"
)

// printChanges prints a line for each change, and under it what was and what is.
// Nothing is cut short: what was slipped into a description may be at its very end.
func (o *output) printChanges(changes []contract.Change) {
	for _, change := range changes {
		subject := strings.TrimSpace(change.Kind + " " + change.Name + " " + change.Path)
		o.text(visibleLine(fmt.Sprintf("%-11s  %s: %s [%s]", change.Class, subject, change.Message, change.Rule)))
		for at, value := range []string{change.Before, change.After} {
			if value == "" {
				continue
			}
			for line := range strings.SplitSeq(value, "\n") {
				o.text(fmt.Sprintf("%13s%c %s", "", "-+"[at], visibleLine(line)))
			}
		}
	}
}

// visibleLine is escapeLine that also names the characters that would not show.
func visibleLine(text string) string {
	hidden := map[rune]bool{}
	for _, r := range check.Invisible(text) {
		hidden[r] = true
	}
	var line strings.Builder
	for _, r := range text {
		if hidden[r] {
			fmt.Fprintf(&line, "<%U>", r)
		} else {
			line.WriteRune(r)
		}
	}
	return escapeLine(line.String())
}
