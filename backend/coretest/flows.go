package coretest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/flowrun"
)

// WriteFlow writes a flow file in a folder of its own, and returns its path.
func WriteFlow(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "a"+flow.Suffix)
	Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// LoadFlow reads a flow file as it is now.
func (b *Bench) LoadFlow(path string) *flowfile.File { return Must(b.FlowFiles.Load(path, nil))(b.T) }

// FlowReport runs a flow to its end, and leaves its servers connected.
func (b *Bench) FlowReport(path string, variables map[string]string) flowrun.Report {
	job := flowrun.Job{Path: path, File: b.LoadFlow(path), Variables: variables, Changed: func(flowrun.Report) {}, LeavesServers: true}
	return b.Flows.RunAll(b.T.Context(), slices.Values([]flowrun.Job{job}), func(flowrun.Report) {})[0]
}

// RunFlow is FlowReport cut down to the state, and the problems of the flow and its steps.
func (b *Bench) RunFlow(path string, variables map[string]string) (flow.State, string) {
	report := b.FlowReport(path, variables)
	problems := report.Problems
	for _, step := range report.Tests() {
		problems = append(problems, step.Problems...)
	}
	return report.State, problems.Error()
}
