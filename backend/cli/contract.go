package cli

import (
	"fmt"
	"strings"

	"patchbay/backend/check"
	"patchbay/backend/contract"
	"patchbay/backend/xslices"
)

func (o *output) printChanges(changes []contract.Change) {
	for _, line := range changeLines(changes) {
		o.text(line)
	}
}

// changeLines has a line for each change, and under it what was and what is.
// Nothing is cut short: what was slipped into a description may be at its very end.
func changeLines(changes []contract.Change) (lines []string) {
	for _, change := range changes {
		subject := strings.TrimSpace(change.Kind + " " + change.Name + " " + change.Path)
		lines = append(lines, visibleLine(fmt.Sprintf("%-11s  %s: %s [%s]", change.Class, subject, change.Message, change.Rule)))
		for at, value := range []string{change.Before, change.After} {
			if value == "" {
				continue
			}
			for line := range strings.SplitSeq(value, "\n") {
				lines = append(lines, fmt.Sprintf("%13s%c %s", "", "-+"[at], visibleLine(line)))
			}
		}
	}
	return lines
}

// visibleLine is escapeLine that also names the characters that would not show.
func visibleLine(text string) string {
	var names []string
	for _, r := range xslices.Unique(check.Invisible(text)) {
		names = append(names, string(r), fmt.Sprintf("<%U>", r))
	}
	return escapeLine(strings.NewReplacer(names...).Replace(text))
}
