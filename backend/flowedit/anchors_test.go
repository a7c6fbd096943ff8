package flowedit_test

import (
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flowedit"
)

func TestAnAnchorGoesWithItsLastAlias(t *testing.T) {
	const (
		anchored = "version: 1\nvars:\n  city: &c Tromsø # home\n  n: &n 1\n  m: !!str &x 2\nsteps:\n"
		bare     = "version: 1\nvars:\n  city: Tromsø # home\n  n: &n 1\n  m: !!str 2\nsteps:\n"
		kept     = "- {id: a, server: patchbay, tool: jq, args: {filter: .}}\n"
		aliasing = "- {id: b, server: patchbay, tool: jq, args: {filter: ., input: [*c, *n, *x]}}\n"
	)
	b, path := Open(t), WriteFlow(t, anchored+kept+aliasing)
	editFlow(b, path, flowedit.Edit{Op: "remove", Step: "b"})
	Equal(t, b.LoadFlow(path).Text, bare+kept)
	Equal(t, len(b.LoadFlow(path).Problems), 0)
}
