package bridge

import (
	"errors"
	"slices"
	"strings"

	"patchbay/backend/check"
	"patchbay/backend/fuzz"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
)

// FuzzFinding is a bug that the fuzzer has found.
type FuzzFinding struct {
	Key       string           `json:"key"` // names it for SaveFindings
	Standing  fuzzrun.Standing `json:"standing"`
	Level     check.Level      `json:"level"`
	Rule      string           `json:"rule"`
	Kind      registry.Kind    `json:"kind"`
	Subject   string           `json:"subject"`
	Message   string           `json:"message"`
	Reason    string           `json:"reason"`
	Fix       string           `json:"fix"`
	Arguments string           `json:"arguments"`
	CallID    int64            `json:"callId"` // 0 if it was not recorded
	Stderr    []string         `json:"stderr"`
	Also      []string         `json:"also"`
}

// findingKey is not a place in a list, which would mean another finding after the next run.
func findingKey(finding fuzz.Finding) string {
	return checksum(strings.Join([]string{finding.Rule, finding.Kind, finding.Subject, finding.Arguments, finding.Message}, "\n"))
}

// fuzzFindings sorts findings, and counts those that are not gone. With no standings all are present.
func fuzzFindings(findings []fuzz.Finding, standings []fuzzrun.Standing) ([]FuzzFinding, ProblemCounts) {
	standingOf := map[string]fuzzrun.Standing{}
	for i, standing := range standings {
		standingOf[findingKey(findings[i])] = standing
	}
	rows := []FuzzFinding{}
	var left []check.Finding
	for _, finding := range fuzz.Sorted(findings) {
		row := FuzzFinding{
			Key: findingKey(finding), Standing: fuzzrun.Present, Level: finding.Level, Rule: finding.Rule, Kind: registry.Kind(finding.Kind),
			Subject: finding.Subject, Message: finding.Message, Reason: finding.Reason, Fix: finding.Fix,
			Arguments: finding.Arguments, CallID: finding.CallID, Stderr: notNil(finding.Stderr), Also: notNil(finding.Also),
		}
		if standing, isKnown := standingOf[row.Key]; isKnown {
			row.Standing = standing
		}
		if row.Standing != fuzzrun.Gone {
			left = append(left, finding.Finding)
		}
		rows = append(rows, row)
	}
	return rows, countProblems(left)
}

// SaveFindings writes a flow for each, in the folder of flows, and returns their paths.
func (a *API) SaveFindings(server string, keys []string) ([]string, error) {
	folder, err := a.core.FlowFiles.Folder()
	if err != nil {
		return nil, err
	}
	if folder == "" {
		return nil, reject.Invalid("choose a folder for flows first")
	}
	findings, paths := a.latestFindings(server), []string{}
	var unproven error // which must not keep the others from being saved
	for _, key := range keys {
		place := slices.IndexFunc(findings, func(finding fuzz.Finding) bool { return findingKey(finding) == key })
		if place < 0 {
			return nil, reject.NotFound("that finding is from an earlier run")
		}
		path, err := a.core.Fuzz.Save(a.server(server), findings[place], folder)
		if errors.Is(err, fuzzrun.ErrUnproven) {
			unproven = errors.Join(unproven, err)
			continue
		} else if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, unproven
}

// latestFindings returns those of a server's own run, and those of the project's tests.
func (a *API) latestFindings(server string) []fuzz.Finding {
	findings := a.core.FuzzRuns.State(a.server(server)).Findings
	if p := a.core.Servers.Project(); p != nil {
		result, _ := a.core.TestRuns.Result(p) // its error is of the flows' folder
		for _, tested := range result.Servers {
			if tested.Label == server && tested.Fuzz != nil {
				return slices.Concat(findings, tested.Fuzz.Findings)
			}
		}
	}
	return findings
}
