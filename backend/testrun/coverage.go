package testrun

import (
	"patchbay/backend/flowrun"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/xslices"
)

func calledIn(reports []flowrun.Report) map[flowrun.Tool]bool {
	called := map[flowrun.Tool]bool{}
	for _, report := range reports {
		for _, tool := range report.Called {
			called[tool] = true
		}
	}
	return called
}

// coverage counts the tools that the servers have listed, or else those of their snapshots.
func (t *Tester) coverage(refs []servers.Ref, called map[flowrun.Tool]bool) Coverage {
	coverage := Coverage{Untested: []UntestedTool{}, Unknown: []string{}}
	for _, ref := range refs {
		list, err := t.pool.Catalog(ref, registry.Tool)
		if err != nil || list.Partial || len(list.Definitions) == 0 && !t.pool.HasListed(ref, registry.Tool) {
			coverage.Unknown = append(coverage.Unknown, ref.Name)
			continue
		}
		for _, name := range xslices.Unique(xslices.Map(list.Definitions, func(tool *registry.Definition) string { return tool.Name })) {
			coverage.Total++
			if called[flowrun.Tool{Server: ref.String(), Name: name}] {
				coverage.Covered++
			} else {
				coverage.Untested = append(coverage.Untested, UntestedTool{Server: ref.Name, Label: ref.String(), Name: t.pool.Masks(ref).Mask(name)})
			}
		}
	}
	return coverage
}
