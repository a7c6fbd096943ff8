package inspect

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"patchbay/backend/check"
	"patchbay/backend/conform"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// flawsOfSavedList judges a list from a file as a reply. Its revision is not known, so a flaw counts
// only if it is one in both eras. An entry that has an error already is passed over.
func flawsOfSavedList(list *registry.List, known []check.Finding) (findings []check.Finding) {
	method := session.ListMethod(list.Kind)
	reply := wire.Peek(wire.Object("jsonrpc", `"2.0"`, "id", "1", "result", wire.Object(list.Kind.Member(), list.JSON())))
	judge := func(revision string) []wire.Flaw {
		return conform.Judge(reply, conform.Context{Revision: revision, Method: method})
	}
	modern := sync.OnceValue(func() []wire.Flaw { return judge(wire.Revision20260728) })
	for _, flaw := range judge(wire.Revision20251125) {
		repeats := func(finding check.Finding) bool {
			return finding.Level == check.Error && finding.List == list.Kind &&
				strings.HasPrefix(flaw.Message, fmt.Sprintf("result.%s[%d]", list.Kind.Member(), finding.Positions[0]))
		}
		if slices.Contains(modern(), flaw) && !slices.ContainsFunc(known, repeats) {
			findings = append(findings, check.OfFlaw(flaw, method))
		}
	}
	return findings
}
