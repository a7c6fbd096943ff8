package flow

import (
	"fmt"
	"strings"

	"patchbay/backend/xslices"
)

// unknownUse is a step's mention of a variable that nothing gives it.
type unknownUse struct {
	place    int // of the step
	variable string
}

// dependents says which steps an edit would take a variable from. It is nil if their mentions are new.
func (e *Editor) dependents(unknown []unknownUse) error {
	lost := xslices.Filter(xslices.Unique(unknown), func(used unknownUse) bool {
		origin := e.steps[used.place].origin
		return origin >= 0 && e.original.Steps[origin].Uses(used.variable)
	})
	if len(lost) == 0 {
		return nil
	}
	variable := lost[0].variable
	var ids []string
	for _, used := range lost {
		if used.variable == variable {
			ids = append(ids, "“"+e.steps[used.place].id+"”")
		}
	}
	const mostNamed = 5
	if len(ids) > mostNamed+1 {
		ids = append(ids[:mostNamed], fmt.Sprintf("%d more", len(ids)-mostNamed))
	}
	if last := len(ids) - 1; last > 0 {
		return fmt.Errorf("steps %s and %s use $%s, which would have no value there: change them first", strings.Join(ids[:last], ", "), ids[last], variable)
	}
	return fmt.Errorf("step %s uses $%s, which would have no value there: change that step first", ids[0], variable)
}
