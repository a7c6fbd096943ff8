package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"patchbay/backend/check"
	"patchbay/backend/fuzz"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// mostStderrShown is how many of a finding's last lines of stderr the text has.
const mostStderrShown = 3

// bugLines is a finding of the fuzzer, with what it takes to see it again.
func bugLines(finding fuzz.Finding) []string {
	lines := []string{
		fmt.Sprintf("%s %s in %s %s", finding.Level, finding.Rule, finding.Kind, wire.Clip(finding.Subject, 200)),
		"  " + finding.Message,
	}
	if finding.Kind != check.AboutServer {
		lines = append(lines, "  Arguments: "+wire.Clip(finding.Arguments, 300))
	}
	for _, line := range finding.Stderr[max(0, len(finding.Stderr)-mostStderrShown):] {
		lines = append(lines, "  stderr: "+wire.Clip(line, 200))
	}
	lines = append(lines, "  Fix: "+finding.Fix)
	if finding.CallID != 0 {
		lines = append(lines, fmt.Sprintf("  Call: patchbay history show %d", finding.CallID))
	}
	return xslices.Map(lines, escapeLine)
}

// bugsJSON has each finding's arguments as JSON, as they were sent.
func bugsJSON(findings []fuzz.Finding) string {
	return wire.Array(xslices.Map(findings, func(finding fuzz.Finding) string {
		encoded, _ := json.Marshal(finding) // plain fields
		return wire.Set(string(encoded), "arguments", finding.Arguments)
	}))
}

func (p *runPrinter) fuzzSummary(report fuzzrun.Report, isWhole bool) {
	for _, finding := range report.Findings {
		if len(finding.Also) > 0 {
			p.printf("%s", escapeLine(fmt.Sprintf("The %s of %s also shows with: %s", finding.Rule, finding.Subject, strings.Join(finding.Also, "; "))))
		}
	}
	findings := xslices.Map(report.Findings, func(finding fuzz.Finding) check.Finding { return finding.Finding })
	verdict := map[bool]string{true: "Passed", false: "Failed"}[len(findings) == 0]
	if !isWhole || report.TestedNothing() {
		verdict = "Unfinished"
	}
	p.printf("%s: %s, %s, in %s and %s", verdict, english.Plural(check.Count(findings, check.Error), "error", ""), english.Plural(check.Count(findings, check.Warning), "warning", ""),
		english.Plural(report.Calls, "call", ""), elapsed(report.Ms))
}

// fuzzNotes say what a run has not tried.
func fuzzNotes(report fuzzrun.Report) (notes []string) {
	if len(report.LeftOut) > 0 {
		notes = append(notes, fmt.Sprintf("Left out, as not marked read-only: %s. To call one, with made-up arguments and for real, name it with --allow.", strings.Join(report.LeftOut, ", ")))
	}
	if len(report.Unreached) > 0 {
		notes = append(notes, fmt.Sprintf("No call worked of: %s. Make one that does, and the next run starts from its values.", strings.Join(report.Unreached, ", ")))
	}
	if report.Cut != "" {
		notes = append(notes, fmt.Sprintf("Not every input was tried: raise --%s for the rest.", report.Cut))
	}
	return notes
}
