package cli

import (
	"fmt"
	"strings"

	"patchbay/backend/contract"
)

// printChanges prints a line for each change, and under it what was and what is.
// Nothing is cut short: what was slipped into a description may be at its very end.
func (a *app) printChanges(changes []contract.Change) {
	for _, change := range changes {
		subject := strings.TrimSpace(change.Kind + " " + change.Name + " " + change.Path)
		a.out.text(escapeLine(fmt.Sprintf("%-11s  %s: %s [%s]", change.Class, subject, change.Message, change.Rule)))
		for at, value := range []string{change.Before, change.After} {
			if value == "" {
				continue
			}
			for line := range strings.SplitSeq(value, "\n") {
				a.out.text(fmt.Sprintf("%13s%c %s", "", "-+"[at], escapeLine(line)))
			}
		}
	}
}
