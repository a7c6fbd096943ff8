package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"patchbay/backend/check"
	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/platform"
	"patchbay/backend/servers"
	"patchbay/backend/testrun"
	"patchbay/backend/xslices"
)

// testPrinter puts what `test` adds to a run of flows in words.
type testPrinter struct {
	*runPrinter
	project *servers.Project
}

func (p testPrinter) environment() {
	if name := p.project.Current.Name; name != "" {
		p.printf("Environment: %s\n", name)
	}
}

func (p testPrinter) server(result testrun.ServerResult) {
	p.printf("%s", p.paint(bold, escapeLine(result.Name)))
	for _, step := range p.stepsOf(result) {
		kind, _, _ := strings.Cut(step.ID, " ")
		isCheck, remark := kind == "check", ""
		switch warnings := check.Count(result.Check.Findings, check.Warning); {
		case step.State == flow.Failed:
		case kind == "fuzz" && step.State == flow.Passed:
			remark = english.Plural(result.Fuzz.Calls, "call", "")
			if unreached := result.Fuzz.Unreached; len(unreached) > 0 {
				remark += "; none worked of " + strings.Join(unreached, ", ")
			}
		case kind == "fuzz":
			remark = result.Fuzz.Note
		case isCheck && warnings > 0:
			remark = fmt.Sprintf("%s, which 'patchbay check %s' shows", english.Plural(warnings, "warning", ""), config.JoinWords([]string{result.Name}))
		case !isCheck && result.Snapshot.Updated:
			remark = "wrote " + platform.Nearby(result.Snapshot.Path)
		case !isCheck && result.Snapshot.Problem != "":
			remark = result.Snapshot.Problem + "; --update writes it"
		}
		word := map[flow.State]string{flow.Passed: p.paint(green, "pass"), flow.Failed: p.paint(red, "FAIL")}[step.State]
		p.printf("%s", strings.TrimRight(fmt.Sprintf("  %s  %s  %s", cmp.Or(word, p.paint(dim, "skip")), kind, escapeLine(remark)), " "))
		if step.State == flow.Failed {
			p.printf("%s", stepFailure(platform.Nearby(p.project.Path), step))
		}
	}
	if result.Snapshot.Updated && len(result.Snapshot.Changes) > 0 && result.Snapshot.State == flow.Passed {
		p.printf("%s", withMargin("        Accepted:\n"+strings.Join(changeLines(result.Snapshot.Changes), "\n")))
	}
}

// asReport lets the tests of the servers share the JUnit file and the exit code with the flows.
func (p testPrinter) asReport(results []testrun.ServerResult) flowrun.Report {
	report := flowrun.Report{Path: platform.Nearby(p.project.Path)}
	for _, result := range results {
		report.Steps = append(report.Steps, p.stepsOf(result)...)
		for _, step := range p.stepsOf(result) {
			report.Ms += step.Ms
		}
	}
	return report
}

func (p testPrinter) stepsOf(result testrun.ServerResult) []flow.StepReport {
	lastFailed := "check" // which is the one that got no answer, if any did
	if result.Snapshot.State == flow.Failed {
		lastFailed = "snapshot"
	}
	if result.Fuzz != nil && result.Fuzz.State == flow.Failed {
		lastFailed = "fuzz"
	}
	step := func(kind string, state flow.State, lines []string) flow.StepReport {
		report := flow.StepReport{ID: kind + " " + result.Name, Line: result.Line, State: state}
		switch {
		case state == flow.Cancelled:
			report.State = flow.Skipped
		case state == flow.Failed && result.Failure != nil && kind == lastFailed:
			report.Failure = result.Failure
			lines = append([]string{result.Failure.Message}, lines[min(1, len(lines)):]...)
			fallthrough
		case state == flow.Failed:
			report.Problems = flow.Problems{{Line: result.Line, Message: strings.TrimRight(strings.Join(lines, "\n"), "\n")}}
		}
		return report
	}
	policy := testrun.PolicyOf(p.project)
	failing := xslices.Filter(result.Check.Findings, policy.Counts)
	checked := step("check", result.Check.State, append([]string{result.Name + " has " + english.Plural(len(failing), "problem", "")}, findingLines(failing)...))
	checked.Ms = result.Check.Ms

	snapshot := result.Snapshot
	differs := fmt.Sprintf("%s differs from %s in %s", result.Name, platform.Nearby(snapshot.Path), english.Plural(len(snapshot.Changes), "way", ""))
	headline := cmp.Or(snapshot.Problem, differs) + ". To accept the server as it is: patchbay test --update"
	steps := []flow.StepReport{checked, step("snapshot", snapshot.State, append([]string{headline}, changeLines(snapshot.Changes)...))}
	if result.Fuzz == nil {
		return steps
	}
	lines := []string{"the fuzzer has found " + english.Plural(len(result.Fuzz.Findings), "bug", "") + " in " + result.Name}
	for _, finding := range result.Fuzz.Findings {
		lines = append(lines, bugLines(finding)...)
	}
	fuzzed := step("fuzz", result.Fuzz.State, lines)
	fuzzed.Ms = result.Fuzz.Ms
	return append(steps, fuzzed)
}

func (p testPrinter) summary(result testrun.Result, isFiltered bool) {
	if len(result.Flows) > 0 {
		p.runPrinter.summary(result.Flows)
	} else {
		p.printf("")
	}
	count := map[flow.State]int{}
	for _, step := range p.asReport(result.Servers).Steps {
		count[step.State]++
	}
	if len(result.Servers) > 0 {
		p.printf("Server tests: %s", tallied(count))
	}
	coverage := result.Coverage
	if isFiltered || len(p.project.Refs()) == 0 { // a part of the tests says nothing of what is untested
		return
	}
	p.printf("Tools covered: %d of %d", coverage.Covered, coverage.Total)
	for _, ref := range p.project.Refs() {
		untested := xslices.Filter(coverage.Untested, func(tool testrun.UntestedTool) bool { return tool.Server == ref.Name })
		names := strings.Join(xslices.Map(untested, func(tool testrun.UntestedTool) string { return tool.Name }), ", ")
		if slices.Contains(coverage.Unknown, ref.Name) {
			p.printf("  Not counted: %s, which did not list its tools", escapeLine(ref.Name))
		} else if len(untested) > 0 {
			p.printf("  Untested in %s: %s", escapeLine(ref.Name), escapeLine(names))
		}
	}
}
