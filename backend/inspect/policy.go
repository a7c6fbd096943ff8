package inspect

import (
	"slices"

	"patchbay/backend/check"
	"patchbay/backend/contract"
)

// Report is what a check has found.
type Report struct {
	Findings []check.Finding
	Changes  []contract.Change
	Ignored  int // findings and changes that are left out
}

// Policy says what fails a check, besides an error or a breaking change, and what does not count.
type Policy struct {
	FailsOnWarning, FailsOnChange bool
	Ignore                        []string // ids of rules
}

// Apply returns the report without what is ignored.
func (p Policy) Apply(r Report) Report {
	all := len(r.Findings) + len(r.Changes)
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f check.Finding) bool { return slices.Contains(p.Ignore, f.Rule) })
	r.Changes = slices.DeleteFunc(slices.Clone(r.Changes), func(c contract.Change) bool { return slices.Contains(p.Ignore, c.Rule) })
	r.Ignored = all - len(r.Findings) - len(r.Changes)
	return r
}

// Counts reports whether a finding fails a check.
func (p Policy) Counts(finding check.Finding) bool {
	return finding.Level == check.Error || p.FailsOnWarning && finding.Level == check.Warning
}

// Fails judges a report that Apply has returned.
func (p Policy) Fails(r Report) bool {
	return slices.ContainsFunc(r.Findings, p.Counts) || contract.Count(r.Changes, contract.Breaking) > 0 || p.FailsOnChange && len(r.Changes) > 0
}
