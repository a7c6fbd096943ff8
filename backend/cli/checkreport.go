package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/check"
	"patchbay/backend/contract"
	"patchbay/backend/inspect"
	"patchbay/backend/wire"
)

// mostSubjects is how many findings of one rule the text shows.
const mostSubjects = 20

type checkReport struct {
	inspect.Report
	compared bool
}

// checkEntry is a finding, or a change in the shape of one.
type checkEntry struct {
	check.Finding
	Class  string `json:"class,omitempty"`
	Path   string `json:"path,omitempty"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

func (r checkReport) json() string {
	entries := []checkEntry{}
	problems, revisions := check.SplitRevisions(r.Findings)
	for _, finding := range slices.Concat(append(check.Grouped(problems), revisions)...) {
		entries = append(entries, checkEntry{Finding: finding, Path: finding.Path})
	}
	for _, change := range r.Changes {
		finding := check.Finding{Level: check.Info, Rule: change.Rule, Kind: change.Kind, Subject: change.Name, Message: change.Message}
		if change.Class == contract.Breaking {
			finding.Level = check.Error
		}
		if change.Path != "" {
			finding.Message = change.Path + ": " + change.Message
		}
		entries = append(entries, checkEntry{finding, string(change.Class), change.Path, change.Before, change.After})
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(entries) // strings always encode
	return encoded.String()
}

// findingLines has a paragraph for each rule.
func findingLines(findings []check.Finding) (lines []string) {
	line := func(format string, args ...any) { lines = append(lines, escapeLine(fmt.Sprintf(format, args...))) }
	problems, revisions := check.SplitRevisions(findings)
	for _, group := range check.Grouped(problems) {
		line("%s %s", group[0].Level, group[0].Rule)
		for _, finding := range group[:min(len(group), mostSubjects)] {
			line("  %s: %s", wire.Clip(finding.Subject, 200), finding.Message)
		}
		if len(group) > mostSubjects {
			line("  and %d more, which --json lists", len(group)-mostSubjects)
		}
		if group[0].Fix == "" {
			line("  %s", group[0].Reason)
		} else {
			line("  Why: %s", group[0].Reason)
			line("  Fix: %s", group[0].Fix)
		}
		printHostRule(line, group[0])
		line("")
	}
	for _, tried := range revisions {
		line("%s  %s", tried.Subject, tried.Message)
	}
	if revisions != nil {
		line("")
	}
	return lines
}

func (a *app) printCheck(report checkReport) {
	for _, line := range findingLines(report.Findings) {
		a.out.text(line)
	}
	a.out.printChanges(report.Changes)
	if len(report.Changes) > 0 {
		a.out.text("")
	}
}
