package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"patchbay/backend/check"
	"patchbay/backend/compat"
	"patchbay/backend/contract"
)

// The values of --fail-on.
const (
	onWarning = "warning"
	onChange  = "change"
)

// checkPolicy says what fails a check, besides an error or a breaking change, and what does not count.
type checkPolicy struct {
	failOn, ignore listFlag
}

func (p *checkPolicy) register(cmd *cobra.Command) {
	cmd.Flags().Var(&p.failOn, "fail-on", "also exit with 1 on any `warning|change`; repeat it for both")
	cmd.Flags().Var(&p.ignore, "ignore", "leave out the findings or changes of a `RULE`; may be repeated")
}

// validate refuses what would let a check pass without doing what was asked.
func (p *checkPolicy) validate(compares bool) error {
	for _, what := range p.failOn {
		if what != onWarning && what != onChange {
			return fmt.Errorf("--fail-on takes warning or change, not %q", what)
		}
		if what == onChange && !compares {
			return errors.New("--fail-on change needs --against SNAPSHOT")
		}
	}
	for _, id := range p.ignore {
		if !check.IsRule(id) && !contract.IsRule(id) && !compat.IsRule(id) {
			return fmt.Errorf("--ignore: there is no rule called %q", id)
		}
	}
	return nil
}

// apply returns the report without what is ignored.
func (p *checkPolicy) apply(r checkReport) checkReport {
	all := len(r.findings) + len(r.changes)
	r.findings = slices.DeleteFunc(slices.Clone(r.findings), func(f check.Finding) bool { return slices.Contains(p.ignore, f.Rule) })
	r.changes = slices.DeleteFunc(slices.Clone(r.changes), func(c contract.Change) bool { return slices.Contains(p.ignore, c.Rule) })
	r.ignored = all - len(r.findings) - len(r.changes)
	return r
}

func (p *checkPolicy) fails(r checkReport) bool {
	return check.Count(r.findings, check.Error) > 0 ||
		contract.Count(r.changes, contract.Breaking) > 0 ||
		slices.Contains(p.failOn, onWarning) && check.Count(r.findings, check.Warning) > 0 ||
		slices.Contains(p.failOn, onChange) && len(r.changes) > 0
}

// summary is the last line of the text, which starts with the verdict.
func (p *checkPolicy) summary(r checkReport) string {
	count := func(n int, noun string) string { return fmt.Sprintf("%d %s", n, english.PluralWord(n, noun, "")) }
	summary := "Passed: "
	if p.fails(r) {
		summary = "Failed: "
	}
	summary += count(check.Count(r.findings, check.Error), "error") + ", " + count(check.Count(r.findings, check.Warning), "warning")
	if r.compared {
		summary += fmt.Sprintf(", %s (%d breaking)", count(len(r.changes), "change"), contract.Count(r.changes, contract.Breaking))
	}
	if len(p.ignore) > 0 {
		summary += fmt.Sprintf(", %d ignored", r.ignored)
	}
	return summary
}
