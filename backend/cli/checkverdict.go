package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"patchbay/backend/check"
	"patchbay/backend/contract"
	"patchbay/backend/inspect"
	"patchbay/backend/project"
)

// The values of --fail-on.
const (
	onWarning = "warning"
	onChange  = "change"
)

// checkPolicy says what fails a check, besides an error or a breaking change, and what does not count.
type checkPolicy struct {
	failOn, ignore listFlag
	ofProject      inspect.Policy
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
			return errors.New("--fail-on change needs --against SNAPSHOT, or --versus")
		}
	}
	for _, id := range p.ignore {
		if !project.IsRule(id) {
			return fmt.Errorf("--ignore: there is no rule called %q", id)
		}
	}
	return nil
}

// rules returns what the flags say, on top of what the project says for a server of its own.
func (p *checkPolicy) rules() inspect.Policy {
	return inspect.Policy{
		FailsOnWarning: p.ofProject.FailsOnWarning || slices.Contains(p.failOn, onWarning), FailsOnChange: slices.Contains(p.failOn, onChange),
		Ignore: slices.Concat(p.ofProject.Ignore, p.ignore),
	}
}

// summary is the last line of the text, which starts with the verdict.
func (p *checkPolicy) summary(r checkReport) string {
	count := func(n int, noun string) string { return fmt.Sprintf("%d %s", n, english.PluralWord(n, noun, "")) }
	summary := "Passed: "
	if p.rules().Fails(r.Report) {
		summary = "Failed: "
	}
	summary += count(check.Count(r.Findings, check.Error), "error") + ", " + count(check.Count(r.Findings, check.Warning), "warning")
	if r.compared {
		summary += fmt.Sprintf(", %s (%d breaking)", count(len(r.Changes), "change"), contract.Count(r.Changes, contract.Breaking))
	}
	if len(p.rules().Ignore) > 0 {
		summary += fmt.Sprintf(", %d ignored", r.Ignored)
	}
	return summary
}
